//go:build unix && !linux

package target

import (
	"errors"
	"io"
	"os"
	"syscall"
	"time"
)

// An output is a pipe from a process. A child that outlives it may hold its other end open for good.
type output struct {
	file    *os.File
	drained int // bytes read since the deadline
}

// open makes the pipe, and returns the end for the process.
func (o *output) open() (childEnd *os.File, err error) {
	o.file, childEnd, err = os.Pipe()
	return childEnd, err
}

// endAfter makes reads stop waiting after that time. What is in the pipe then is still read.
func (o *output) endAfter(grace time.Duration) { _ = o.file.SetReadDeadline(time.Now().Add(grace)) }

func (o *output) Read(b []byte) (int, error) {
	n, err := o.file.Read(b)
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return n, err
	}
	if conn, err := o.file.SyscallConn(); err == nil && o.drained < pipeCapacity {
		_ = conn.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), b) })
	}
	if n <= 0 {
		return 0, io.EOF
	}
	o.drained += n
	return n, nil
}

func (o *output) Close() error { return o.file.Close() }

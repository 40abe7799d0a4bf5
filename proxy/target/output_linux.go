package target

import (
	"errors"
	"io"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// An output is a pipe from a process. A child that outlives it may hold its other end open for good.
//
// A read blocks in the system, since Go's poller would wake a second thread for each frame. So it has no
// deadline. To end the wait, the pipe stops blocking, and a signal that Go ignores makes the read start over.
type output struct {
	file    *os.File
	thread  atomic.Int64 // the last to read
	over    atomic.Bool  // reads no longer wait
	drained int          // bytes read since then
}

// open makes the pipe, and returns the end for the process.
func (o *output) open() (childEnd *os.File, err error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return nil, os.NewSyscallError("pipe2", err)
	}
	o.file = os.NewFile(uintptr(ends[0]), "|0")
	return os.NewFile(uintptr(ends[1]), "|1"), nil
}

// endAfter makes reads stop waiting after that time. What is in the pipe then is still read.
func (o *output) endAfter(grace time.Duration) { time.AfterFunc(grace, o.stopWaiting) }

func (o *output) stopWaiting() {
	if conn, err := o.file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _ = unix.SetNonblock(int(fd), true) })
	}
	o.over.Store(true)
	if thread := o.thread.Load(); thread != 0 {
		_ = unix.Tgkill(os.Getpid(), int(thread), unix.SIGURG)
	}
}

func (o *output) Read(b []byte) (int, error) {
	if o.drained >= pipeCapacity {
		return 0, io.EOF
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	o.thread.Store(int64(unix.Gettid()))
	over := o.over.Load()
	n, err := o.file.Read(b)
	if errors.Is(err, unix.EAGAIN) {
		return 0, io.EOF
	} else if over {
		o.drained += n
	}
	return n, err
}

// Close ends a read that waits.
func (o *output) Close() error {
	o.stopWaiting()
	return o.file.Close()
}

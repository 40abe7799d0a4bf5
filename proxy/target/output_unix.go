//go:build unix

package target

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// pipeCapacity is the most that a pipe can have held when its writer ended.
const pipeCapacity = 1 << 20

// An output is a pipe from a process. A child that outlives it may hold its other end open for good.
//
// It stays out of Go's poller, which wakes a second thread for each frame, and so has no
// deadline. A read waits for it and for an alarm: another pipe, which rings by being closed.
type output struct {
	file        *os.File
	alarm, ring *os.File

	mu      sync.Mutex     // held by a read, so that its descriptors stay open
	watch   [2]unix.PollFd // the pipe and the alarm
	closed  bool
	drained int // bytes read since the alarm rang
}

// open makes the pipe, and returns the end for the process.
func (o *output) open() (childEnd *os.File, err error) {
	if o.alarm, o.ring, err = os.Pipe(); err != nil {
		return nil, err
	}
	var ends [2]int
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := syscall.Pipe(ends[:]); err != nil {
		return nil, os.NewSyscallError("pipe", err)
	}
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	o.file, childEnd = os.NewFile(uintptr(ends[0]), "|0"), os.NewFile(uintptr(ends[1]), "|1")
	o.watch = [2]unix.PollFd{{Fd: int32(ends[0]), Events: unix.POLLIN}, {Fd: int32(o.alarm.Fd()), Events: unix.POLLIN}}
	return childEnd, syscall.SetNonblock(ends[0], true) // any earlier, and NewFile would have given it to the poller
}

// endAfter makes reads stop waiting after that time. What is in the pipe then is still read.
func (o *output) endAfter(grace time.Duration) { time.AfterFunc(grace, func() { _ = o.ring.Close() }) }

func (o *output) Read(b []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for !o.closed {
		if _, err := unix.Poll(o.watch[:], -1); errors.Is(err, unix.EINTR) || errors.Is(err, unix.EAGAIN) {
			continue
		} else if err != nil {
			return 0, os.NewSyscallError("poll", err)
		}
		n, err := o.file.Read(b)
		empty := errors.Is(err, unix.EAGAIN)
		if rang := o.watch[1].Revents != 0; rang && (empty || o.drained >= pipeCapacity) {
			return 0, io.EOF
		} else if rang {
			o.drained += n
		}
		if !empty {
			return n, err
		}
	}
	return 0, fs.ErrClosed
}

// Close ends a read that waits.
func (o *output) Close() error {
	_ = o.ring.Close()
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	_ = o.alarm.Close()
	return o.file.Close()
}

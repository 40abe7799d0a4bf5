//go:build unix

package recorder

import (
	"errors"
	"os"
	"syscall"
)

const openWithoutWaiting = syscall.O_NONBLOCK

// markRunning marks a recording as being written until the file is closed, however its writer ends.
func markRunning(file *os.File) {
	// A file system without locks loses only the "running" mark.
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
}

// Running reports whether a session is still writing the open recording.
func Running(file *os.File) bool {
	err := syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB)
	if err == nil {
		_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN)
	}
	return errors.Is(err, syscall.EWOULDBLOCK)
}

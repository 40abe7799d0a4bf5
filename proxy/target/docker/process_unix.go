//go:build unix

package docker

import (
	"cmp"
	"errors"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

func processExists(pid int) bool {
	return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) && !unreaped(pid)
}

// signalName prefers the name, since this system's numbers need not be Linux's.
func signalName(signal syscall.Signal) string {
	return cmp.Or(unix.SignalName(signal), strconv.Itoa(int(signal)))
}

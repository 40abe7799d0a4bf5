package proxy

import (
	"errors"

	"golang.org/x/sys/unix"
)

// awaitExit reports false if the process cannot be watched.
func awaitExit(pid int) bool {
	queue, err := unix.Kqueue()
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(queue) }()
	watch := []unix.Kevent_t{{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT}}
	events := make([]unix.Kevent_t, 1)
	for {
		if n, err := unix.Kevent(queue, watch, events, nil); !errors.Is(err, unix.EINTR) {
			return err == nil && n == 1 && events[0].Flags&unix.EV_ERROR == 0
		}
	}
}

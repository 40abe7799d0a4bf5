package stdio

import (
	"cmp"
	"os"

	"golang.org/x/sys/unix"
)

// awaiter returns a function that waits for input in Go's poller, or nil if the file cannot be polled. The poller takes only
// non-blocking files, and other programs may share this one's mode, so it is given an epoll instance that watches the file.
func awaiter(in *os.File) func() {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil
	}
	err = cmp.Or(unix.SetNonblock(fd, true), unix.EpollCtl(fd, unix.EPOLL_CTL_ADD, int(in.Fd()), &unix.EpollEvent{Events: unix.EPOLLIN}))
	watcher := os.NewFile(uintptr(fd), "epoll")
	if err != nil {
		_ = watcher.Close()
		return nil
	}
	conn, _ := watcher.SyscallConn() // it fails only for a nil file
	events := make([]unix.EpollEvent, 1)
	ready := func(fd uintptr) bool {
		n, _ := unix.EpollWait(int(fd), events, 0)
		return n != 0
	}
	return func() { _ = conn.Read(ready) } // after an error, the read itself waits
}

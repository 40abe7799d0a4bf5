package proxy

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// Hangup returns a channel that closes once the other end of a pipe or socket
// has closed, even while what it wrote lies unread.
func Hangup(input *os.File) <-chan struct{} {
	conn, err := input.SyscallConn()
	if err != nil {
		return nil
	}
	hangup := make(chan struct{})
	go func() {
		_ = conn.Control(func(fd uintptr) {
			watch := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLRDHUP}}
			for {
				if _, err := unix.Poll(watch, -1); !errors.Is(err, unix.EINTR) {
					break
				}
			}
			if watch[0].Revents&(unix.POLLHUP|unix.POLLRDHUP) != 0 {
				close(hangup)
			}
		})
	}()
	return hangup
}

// unread is how many bytes wait in a pipe or a socket.
func unread(input *os.File) (size int64) {
	if conn, err := input.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) {
			n, _ := unix.IoctlGetUint32(int(fd), unix.TIOCINQ)
			size = int64(n)
		})
	}
	return size
}

// widen makes a pipe hold more, and does nothing to any other file.
func widen(file *os.File) {
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) {
			if size, err := unix.FcntlInt(fd, unix.F_GETPIPE_SZ, 0); err == nil && size < widePipe {
				_, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, widePipe) // refused past the user's quota
			}
		})
	}
}

const widePipe = 256 << 10

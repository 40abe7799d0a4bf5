package recorder

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// countLinks asks for the link count alone: once a file's times have been read, Linux stamps
// the next write afresh, which makes that twice as slow. An old kernel or a sandbox may not tell.
func countLinks(file *os.File) (count uint32, ok bool) {
	var noPath byte // unix.Statx would allocate one, and tell the scheduler of a call that does not wait
	var links unix.Statx_t
	_, _, errno := unix.RawSyscall6(unix.SYS_STATX, file.Fd(), uintptr(unsafe.Pointer(&noPath)),
		unix.AT_EMPTY_PATH|unix.AT_STATX_DONT_SYNC, unix.STATX_NLINK, uintptr(unsafe.Pointer(&links)), 0)
	return links.Nlink, errno == 0
}

package recorder

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

const openWithoutWaiting = 0

// lockOffset is beyond any real content: Windows locks keep readers out of the bytes that they cover.
func lockOffset() *windows.Overlapped { return &windows.Overlapped{OffsetHigh: 1 << 30} }

// markRunning marks a recording as being written until the file is closed, however its writer ends.
func markRunning(file *os.File) {
	// A file system without locks loses only the "running" mark.
	_ = windows.LockFileEx(windows.Handle(file.Fd()), windows.LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, lockOffset())
}

// Running reports whether a session is still writing the open recording.
func Running(file *os.File) bool {
	handle := windows.Handle(file.Fd())
	err := windows.LockFileEx(handle, windows.LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, lockOffset())
	if err == nil {
		_ = windows.UnlockFileEx(handle, 0, 1, 0, lockOffset())
	}
	return errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}

// hasName is always true: Windows deletes no file that we have open.
func hasName(*os.File) bool { return true }

//go:build unix && !linux

package recorder

import (
	"os"
	"syscall"
)

// hasName is false once an open file has been deleted.
func hasName(file *os.File) bool {
	var stat syscall.Stat_t
	return syscall.Fstat(int(file.Fd()), &stat) != nil || stat.Nlink > 0
}

//go:build unix

package recorder

import (
	"os"
	"syscall"
)

// hasName is false once an open file has been deleted.
func hasName(file *os.File) bool {
	if links, ok := countLinks(file); ok {
		return links > 0
	}
	var stat syscall.Stat_t
	return syscall.Fstat(int(file.Fd()), &stat) != nil || stat.Nlink > 0
}

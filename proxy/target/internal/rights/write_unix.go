//go:build unix

package rights

import (
	"os"

	"golang.org/x/sys/unix"
)

// Write tells why this process may not make files in a folder, or change a file.
func Write(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return unix.Access(path, unix.W_OK|unix.X_OK)
	}
	return unix.Access(path, unix.W_OK)
}

//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner keeps a user's file theirs when root edits it.
func copyOwner(f *os.File, like fs.FileInfo) error {
	stat, ok := like.Sys().(*syscall.Stat_t)
	if !ok {
		return nil
	}
	err := f.Chown(int(stat.Uid), int(stat.Gid))
	if int(stat.Uid) == os.Geteuid() {
		return nil // at worst the group differs, when the user is not in the old one
	}
	return err
}

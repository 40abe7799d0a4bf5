//go:build unix

package safefile

import (
	"errors"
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

func diskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

// tryLock locks the folder itself, which a rename does not replace and a full disk does not hinder.
func tryLock(dir string) (release func(), busy bool) {
	folder, err := os.Open(dir)
	if err != nil {
		return func() {}, false
	}
	if errors.Is(syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		_ = folder.Close()
		return nil, true
	}
	return func() { _ = folder.Close() }, false
}

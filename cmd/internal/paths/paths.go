// Package paths tells where a path leads, and what is there.
package paths

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Exists is also true for what cannot be looked at, so that opening it gives the cause.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// Resolve makes a path absolute and follows the links in as much of it as exists.
func Resolve(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(Resolve(dir), filepath.Base(path))
	}
	return path
}

// SameFile reports whether two paths lead to one regular file, or would once it is written.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
	}
	return Resolve(a) == Resolve(b)
}

package input

import (
	"errors"
	"fmt"
	"os"

	"github.com/mcp-arcade/mcp-arcade/score/lock"
)

// A lockError is a lock that was opened as a session. It keeps the lock, since a pipe cannot be read again.
type lockError struct {
	path string
	lock lock.Lock
}

func (e *lockError) Error() string {
	return e.path + " is a lock, which holds no session; give it to --against, or to lock --check"
}

// unlessLock returns why a file is no session, unless it is a lock. data is nil if the file has not been read.
func unlessLock(why error, path string, data []byte) error {
	const largestLock = 256 << 20
	if info, err := os.Stat(path); data == nil && err == nil && info.Mode().IsRegular() && info.Size() <= largestLock {
		data, _ = os.ReadFile(path) // why says more
	}
	locked, err := lock.Parse(data)
	switch {
	case errors.Is(err, lock.ErrNotLock):
		return why
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	}
	return &lockError{path, locked}
}

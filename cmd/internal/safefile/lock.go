package safefile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
)

const lockPatience = time.Minute

// Lock waits until no other caller, in any process, is editing a file in the
// folders of these. Read them after it returns. Where a folder cannot be locked,
// the check in Edit is all that is left.
func Lock(files ...string) (unlock func(), err error) {
	var dirs []string
	for _, file := range files {
		dirs = append(dirs, filepath.Dir(paths.Resolve(file)))
	}
	slices.Sort(dirs) // one order for everybody, so that no two wait for each other
	var releases []func()
	unlock = func() {
		for _, release := range releases {
			release()
		}
	}
	deadline := time.Now().Add(lockPatience)
	for i, dir := range dirs {
		if slices.ContainsFunc(dirs[:i], func(held string) bool { return sameFolder(held, dir) }) {
			continue
		}
		release, busy := tryLock(dir)
		for busy && time.Now().Before(deadline) {
			time.Sleep(10 * time.Millisecond)
			release, busy = tryLock(dir)
		}
		if busy {
			unlock()
			return nil, fmt.Errorf("another program has kept %s locked for a minute; try again when it has ended", dir)
		}
		releases = append(releases, release)
	}
	return unlock, nil
}

// TryLock takes the lock of [Lock] on one folder, unless somebody has it.
func TryLock(dir string) (unlock func(), busy bool) { return tryLock(dir) }

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

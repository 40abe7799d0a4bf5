//go:build !linux

package proxy

import (
	"io/fs"
	"os"
	"time"
)

// launcherLife is how long a launcher that hands over its pipes may take to end.
// A parent that lives longer is the client, or waits for us and so ends only with it.
const launcherLife = 5 * time.Second

// Orphaned returns a channel that closes once the parent has ended, unless that was a launcher.
func Orphaned(input *os.File) <-chan struct{} {
	if info, err := input.Stat(); err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
		return nil
	}
	parent, start, orphaned := os.Getppid(), time.Now(), make(chan struct{})
	go func() {
		if awaitExit(parent) && time.Since(start) > launcherLife {
			close(orphaned)
		}
	}()
	return orphaned
}

package store

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Prune removes those of the recordings that were last written before cutoff, and then the oldest until
// the rest fit in size bytes, unless that is 0. It returns those that it removed, or in a dry run would remove.
//
// It looks at each file again just before it removes it, and spares what is running, has grown, or is no recording.
// Several processes may prune at once: each takes the same files in the same order.
func Prune(summaries []recorder.Summary, cutoff time.Time, size int64, dryRun bool) (removed []recorder.Summary, err error) {
	var total int64
	for _, s := range summaries {
		total += s.Size
	}
	byAge := func(a, b recorder.Summary) int { return a.Modified.Compare(b.Modified) }
	for _, s := range slices.SortedStableFunc(slices.Values(summaries), byAge) {
		if !s.Modified.Before(cutoff) && (size == 0 || total <= size) {
			break
		}
		now, readErr := recorder.Summarize(s.Path)
		switch {
		case readErr != nil: // gone, or no recording
			total -= s.Size
			continue
		case now.Running, now.Size != s.Size, now.Size == 0: // a writer creates its file, and only then marks it
			continue
		}
		total -= s.Size // also if it stays: a newer one must not pay for that
		if !dryRun {
			// Windows removes no open file, so this waits a moment for a reader to finish.
			if removeErr := robustio.RemoveAll(s.Path); removeErr != nil {
				err = errors.Join(err, removeErr)
				continue
			}
		}
		removed = append(removed, now)
	}
	return removed, err
}

// Keep prunes the store to an age and a size, either of which may be 0, at once and then every few
// minutes, until ctx ends. It tells warn of its first failure. The process may end at any point of it.
// prune is [Prune], or what stands in front of that.
func Keep(ctx context.Context, age time.Duration, size int64, prune func([]recorder.Summary, time.Time, int64, bool) ([]recorder.Summary, error), warn func(error)) {
	const pause = 10 * time.Minute
	for warned := false; ctx.Err() == nil; {
		var cutoff time.Time
		if age > 0 {
			cutoff = time.Now().Add(-age)
		}
		files, err := glance(size)
		if err == nil {
			_, err = prune(files, cutoff, size, false)
		}
		if err != nil && !warned {
			warn(err)
			warned = true
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

// glance is [List] for a process that may be killed within moments. It opens only
// the files that would take up much of size, lest a foreign one push recordings out.
func glance(size int64) (files []recorder.Summary, err error) {
	paths, err := recorder.Stored()
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && size > 0 && info.Size() > size/100 {
			_, err = recorder.Summarize(path)
		}
		if err == nil {
			files = append(files, recorder.Summary{Path: path, Size: info.Size(), Modified: info.ModTime()})
		}
	}
	return files, err
}

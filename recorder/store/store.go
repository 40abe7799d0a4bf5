// Package store finds recordings: it lists and prunes the user's store, turns
// the names on a command line into files, tells which sessions had the same
// server or the same client run, and finds the menu that a server showed before.
//
// This package is exported only for the mcp-arcade command.
package store

import (
	"errors"
	"os"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// List sums up the stored recordings, oldest first. It passes over those that it
// cannot read and returns why, unless they are only just being created.
func List() (summaries []recorder.Summary, unreadable []error, err error) {
	paths, err := recorder.Stored()
	for _, path := range paths {
		if summary, err := recorder.Summarize(path); err == nil {
			summaries = append(summaries, summary)
		} else if !summary.Running {
			unreadable = append(unreadable, err)
		}
	}
	return summaries, unreadable, err
}

// Prune removes those of the recordings that were last written before cutoff, but
// never a running one. It returns those that it removed, or in a dry run would remove.
func Prune(summaries []recorder.Summary, cutoff time.Time, dryRun bool) (removed []recorder.Summary, err error) {
	for _, s := range summaries {
		if s.Running || !s.Modified.Before(cutoff) {
			continue
		}
		if !dryRun {
			// Windows removes no open file, so this waits a moment for a reader to finish.
			if removeErr := robustio.RemoveAll(s.Path); removeErr != nil {
				err = errors.Join(err, removeErr)
				continue
			}
		}
		removed = append(removed, s)
	}
	return removed, err
}

// Arrivals notices new sessions in the store. The zero value has noticed none.
type Arrivals struct {
	known map[string]bool
}

// Next returns the recordings that are running on the first call, and after that each one that has appeared since.
func (a *Arrivals) Next() (paths []string, err error) {
	stored, err := recorder.Stored()
	first := a.known == nil
	if first {
		a.known = map[string]bool{}
	}
	for _, path := range stored {
		if !a.known[path] && (!first || mayGrow(path)) {
			paths = append(paths, path)
		}
		a.known[path] = true
	}
	return paths, err
}

// mayGrow counts an empty file in: a writer creates its file, and only then marks it.
func mayGrow(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	info, err := file.Stat()
	return err == nil && info.Size() == 0 || recorder.Running(file)
}

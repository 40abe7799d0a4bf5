// Package store finds recordings: it lists and prunes the user's store, turns
// the names on a command line into files, tells which sessions had the same
// server or the same client run, and finds the menu that a server showed before.
//
// This package is exported only for the mcp-arcade command.
package store

import (
	"os"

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

// Arrivals notices new sessions in the store. The zero value has noticed none.
type Arrivals struct {
	known   map[string]bool
	changes Changes
}

// Next returns the recordings that are running on the first call, and after that each one that has appeared since.
func (a *Arrivals) Next() (paths []string, err error) {
	if !a.changes.Due() {
		return nil, nil
	}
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

package history

import (
	"maps"
	"os"
	"slices"
	"time"

	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
)

// An Index looks at the store again and again, and reads only what has changed. The zero value has seen nothing.
type Index struct {
	// Removed counts the recordings that have left the store since the first look.
	Removed int

	changes store.Changes
	listed  time.Time
	files   map[string]indexed // by path
	latest  *History
}

// An indexed is what a file held when it had that size and time.
type indexed struct {
	Result[*Session]
	size     int64
	modified time.Time
}

// settled is false for a file that is being written, or only just being created.
func (f indexed) settled() bool { return f.Err != nil || f.Value != nil && !f.Value.Running }

func (f indexed) equal(g indexed) bool {
	return f.size == g.size && f.modified.Equal(g.modified) && f.settled() == g.settled() && (f.Value == nil) == (g.Value == nil)
}

// Look returns the store as it is, with nothing selected. The same History comes back until something
// changes, and none is changed afterwards, so goroutines may share one through [History.Select].
func (x *Index) Look() (*History, error) {
	const relist = 5 * time.Second // an edit to a finished recording leaves the folder's time alone
	listing := x.changes.Due() || time.Since(x.listed) > relist
	var paths []string
	if listing {
		var err error
		if paths, err = recorder.Stored(); err != nil {
			x.listed = time.Time{}
			return nil, err
		}
		x.listed = time.Now()
	} else {
		for path, file := range x.files {
			if !file.settled() {
				paths = append(paths, path)
			}
		}
	}
	fresh, changed := make(map[string]indexed, len(paths)), x.latest == nil
	for path, read := range Each(paths, x.read) {
		fresh[path], changed = read.Value, changed || !read.Value.equal(x.files[path])
	}
	if listing {
		for path := range x.files {
			if _, stored := fresh[path]; !stored {
				x.Removed, changed = x.Removed+1, true
			}
		}
		x.files = fresh
	} else {
		maps.Copy(x.files, fresh)
	}
	if changed {
		x.latest = x.history()
	}
	return x.latest, nil
}

func (x *Index) read(path string) (indexed, error) {
	known := x.files[path]
	if known.settled() {
		if info, err := os.Stat(path); err == nil && info.Size() == known.size && info.ModTime().Equal(known.modified) {
			return known, nil
		}
	}
	var file indexed
	file.Value, file.Err = summarize(path)
	if file.Value != nil {
		file.size, file.modified = file.Value.Size, file.Value.Modified
	} else if info, err := os.Stat(path); err == nil {
		file.size, file.modified = info.Size(), info.ModTime()
	}
	return file, nil
}

func (x *Index) history() *History {
	h := &History{warn: func(error) {}}
	// Names begin with the time, which leaves little to sort.
	for _, path := range slices.Sorted(maps.Keys(x.files)) {
		if file := x.files[path]; file.Err != nil {
			h.PassOver(path, file.Err)
		} else if file.Value != nil {
			h.All = append(h.All, new(*file.Value))
		}
	}
	h.arrange()
	return h
}

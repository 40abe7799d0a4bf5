package approval

import (
	"bytes"
	"crypto/sha256"
	"maps"
	"os"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A Preview catches up in memory, and writes nothing. The zero value has read nothing.
type Preview struct {
	drafts map[string]*file  // by path
	stored map[string][]byte // the file that each draft began as
}

// Current is what [Current] would return.
func (p *Preview) Current(stored []recorder.Summary) ([]Review, []error) {
	earlier := *p
	p.drafts, p.stored = map[string]*file{}, map[string][]byte{}
	return reviewAfter(stored, func(path string, sessions []recorder.Summary) error {
		f, data, err := load(path)
		if err != nil {
			return err
		}
		if draft := earlier.drafts[path]; draft != nil && bytes.Equal(data, earlier.stored[path]) {
			f = draft
		}
		readings, err := f.unread(sessions)
		f.takeIn(readings)
		p.drafts[path], p.stored[path] = f, data
		return err
	}, p.drafts)
}

// Written is when an approval was last written or removed.
func Written() time.Time {
	dir, _ := folder() // nothing has the name ""
	if info, err := os.Stat(dir); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// Covers reports whether the review is of the server that a session had.
func (r *Review) Covers(s recorder.Summary) bool {
	return byFile([]recorder.Summary{s})[r.path] != nil && (r.Folder == s.Folder || r.Folder == "" || s.Folder == "")
}

// Shown is the offer as a recording last showed it.
func Shown(s recorder.Summary) (offer.Offer, error) {
	r, err := read(s, map[[sha256.Size]byte]offer.Entries{})
	shown := offer.Offer{}
	for _, seen := range r.sightings {
		if seen.Whole || shown[seen.Part] == nil {
			shown[seen.Part] = offer.Entries{}
		}
		maps.Copy(shown[seen.Part], seen.Entries)
	}
	return shown, err
}

package approval

import (
	"bytes"
	"crypto/sha256"
	"maps"
	"os"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A Preview catches up in memory, and writes nothing. The zero value has read nothing.
type Preview struct {
	drafts map[string]*file  // by path
	stored map[string][]byte // the file that each draft began as
}

// A Draft is how far a Preview has caught up with one file, for a cache to keep.
type Draft struct{ Stored, CaughtUp []byte }

// Drafts returns those that [Resume] goes on from.
func (p *Preview) Drafts() map[string]Draft {
	drafts := map[string]Draft{}
	for path, f := range p.drafts {
		if data, err := json.Marshal(f, jsontext.AllowInvalidUTF8(true)); err == nil {
			drafts[path] = Draft{p.stored[path], data}
		}
	}
	return drafts
}

// Resume returns a Preview that need not read again what an earlier one has.
func Resume(drafts map[string]Draft) *Preview {
	p := &Preview{map[string]*file{}, map[string][]byte{}}
	for path, draft := range drafts {
		f := new(file)
		if json.Unmarshal(draft.CaughtUp, f, jsontext.AllowInvalidUTF8(true)) == nil {
			p.drafts[path], p.stored[path] = f, draft.Stored
		}
	}
	return p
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
		if draft := earlier.drafts[path]; draft != nil && bytes.Equal(data, earlier.stored[path]) && draft.restsOn(f, sessions) {
			f = draft
		}
		readings, err := f.unread(sessions)
		f.takeIn(readings)
		p.drafts[path], p.stored[path] = f, data
		return err
	}, p.drafts)
}

// restsOn is false for a draft that has taken in a recording which is neither stored nor known to its file.
func (f *file) restsOn(base *file, sessions []recorder.Summary) bool {
	stored := make(map[string]bool, len(sessions))
	for _, s := range sessions {
		stored[s.ID] = true
	}
	for id, size := range f.Read {
		if !stored[id] && base.Read[id] < size {
			return false
		}
	}
	return true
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

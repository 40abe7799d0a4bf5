package approval

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score/usage"
)

// A Review is what one client has seen of one server, and the user has not.
type Review struct {
	Server, Client, Folder string
	// Standing is how the server last differed from what is approved, and what Accept approves.
	// Past is what it showed meanwhile and then took back, which Accept only forgets.
	Standing, Past []offer.Change
	Dropped        int       // versions that there was no room to keep
	Last           time.Time // of any of them
	Recording      string    // the id of one that shows the last

	path  string
	shown *approval
}

// Current catches up with the stored recordings. It returns a review of each
// approval, also where nothing has changed, and why any may be missing or behind.
func Current(stored []recorder.Summary) ([]Review, []error) { return reviewAfter(stored, catchUp, nil) }

// reviewAfter catches up in the given way, and takes the files in drafts in place of those on disk.
func reviewAfter(stored []recorder.Summary, catchUp func(string, []recorder.Summary) error, drafts map[string]*file) ([]Review, []error) {
	var faults []error
	for path, sessions := range byFile(stored) {
		if err := catchUp(path, sessions); err != nil {
			faults = append(faults, err)
		}
	}
	reviews, unread := reviewAll(drafts)
	faults = append(faults, unread...)
	slices.SortFunc(faults, func(a, b error) int { return cmp.Compare(a.Error(), b.Error()) })
	return reviews, slices.CompactFunc(faults, func(a, b error) bool { return a.Error() == b.Error() })
}

func reviewAll(drafts map[string]*file) (reviews []Review, faults []error) {
	dir, err := folder()
	if err != nil {
		return nil, []error{err}
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, []error{fmt.Errorf("cannot read the approvals: %w", err)}
	}
	files := map[string]*file{}
	maps.Copy(files, drafts)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if filepath.Ext(path) != ".json" || files[path] != nil {
			continue
		}
		f, _, err := load(path)
		if err != nil {
			faults = append(faults, err)
			continue
		}
		files[path] = f
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		f := files[path]
		for _, a := range f.Approvals {
			r := Review{Server: f.Server, Client: a.Client, Folder: a.Folder, path: path, shown: a}
			r.each(r.add)
			reviews = append(reviews, r)
		}
	}
	slices.SortStableFunc(reviews, func(a, b Review) int { return cmp.Or(cmp.Compare(a.Server, b.Server), cmp.Compare(a.Client, b.Client)) })
	return reviews, faults
}

// Changed reports whether there is anything to show.
func (r *Review) Changed() bool { return len(r.Standing)+len(r.Past) > 0 }

// Summary puts each change into a few words.
func (r *Review) Summary() (changes []string) {
	for i, c := range slices.Concat(r.Standing, r.Past) {
		words := usage.Describe(wire.ChangeOf(c))
		if i >= len(r.Standing) {
			words += " for a time"
		}
		if !slices.Contains(changes, words) {
			changes = append(changes, words)
		}
	}
	return changes
}

func (r *Review) each(visit func(which offer.Part, name string, c *change)) {
	for _, which := range offer.Parts() {
		if p := r.shown.Parts[which]; p != nil {
			for _, name := range slices.Sorted(maps.Keys(p.Changes)) {
				visit(which, name, p.Changes[name])
			}
		}
	}
}

// add makes a change of each definition, so that none hides behind another of its name.
func (r *Review) add(which offer.Part, name string, c *change) {
	approved := string(r.shown.Parts[which].Approved[name])
	before, _, _ := strings.Cut(approved, "\n")
	r.Dropped += c.Dropped
	var listed []string
	for i, v := range slices.Backward(c.Versions) {
		list := &r.Past
		if i == len(c.Versions)-1 && c.stands() {
			list = &r.Standing
		}
		for after := range strings.SplitSeq(string(v.Definitions), "\n") {
			if !holds(approved, after) && !slices.Contains(listed, after) {
				*list, listed = append(*list, offer.Change{Part: which, Name: name, Before: before, After: after}), append(listed, after)
			}
		}
		if v.LastSeen.After(r.Last) {
			r.Last, r.Recording = v.LastSeen, v.Recording
		}
	}
}

// Accept approves what stood when the review was made, and no more. What the server has shown since awaits the next.
func (r *Review) Accept() error {
	found := false
	err := update(r.path, func(f *file) {
		a := f.find(r.Client, r.Folder)
		if found = a != nil && a.Client == r.Client; !found {
			return
		}
		r.each(func(which offer.Part, name string, shown *change) {
			if p := a.Parts[which]; p != nil {
				p.accept(name, shown)
			}
		})
	})
	if err == nil && !found {
		return fmt.Errorf("%s was removed meanwhile; run approve again", r.path)
	}
	return err
}

func (p *part) accept(name string, shown *change) {
	switch latest := shown.Versions[len(shown.Versions)-1].Definitions; {
	case !shown.stands():
	case latest != "":
		p.Approved[name] = latest
	case !slices.Contains(p.Absent, name): // its words stay approved, since some servers list an entry only at times
		p.Absent = append(p.Absent, name)
	}
	p.drop(name, func(v version) bool {
		return slices.ContainsFunc(shown.Versions, func(s version) bool { return s.Definitions == v.Definitions })
	})
}

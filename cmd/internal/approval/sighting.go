package approval

import (
	"cmp"
	"slices"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing/offer"
)

const (
	// openingTime is how long after a part's first listing a late entry still belongs to the first offer.
	openingTime = time.Minute
	// maxVersions is how many are kept of one entry: the earliest, and the latest.
	maxVersions = 16
)

// A session is where sightings come from.
type session struct {
	id, server, folder string
	started            time.Time
}

// A sighting is an [offer.Sighting] with its place and time.
type sighting struct {
	offer.Sighting
	*session
	client string
	at     time.Time
}

// take applies a sighting. One may come twice, from the gate and from its recording, and so after later ones.
func (f *file) take(s sighting) {
	a := f.find(s.client, s.folder)
	if a == nil {
		a = &approval{Client: s.client, Parts: map[offer.Part]*part{}}
		f.Server, f.Approvals = s.server, append(f.Approvals, a)
	}
	a.Folder = cmp.Or(a.Folder, s.folder)
	if a.Parts[s.Part] == nil {
		a.Parts[s.Part] = &part{FirstSeen: s.at, Approved: map[string]definitions{}}
	}
	a.Parts[s.Part].take(s)
}

func (p *part) take(s sighting) {
	// Sessions that a client started together share the first offer.
	opening := !s.started.After(p.FirstSeen) && s.at.Sub(p.FirstSeen).Abs() < openingTime && (s.First || s.Early)
	for name, seen := range s.Entries {
		switch approved := string(p.Approved[name]); {
		case holds(approved, seen):
			p.asApproved(name, s)
		case opening && (approved == "" || s.First && holds(seen, approved)): // the first listing may repeat a name
			p.Approved[name] = definitions(seen)
			p.drop(name, func(v version) bool { return holds(seen, string(v.Definitions)) })
		default:
			p.differs(name, seen, s)
		}
	}
	if !s.Whole {
		return
	}
	expected := func(name string) bool { return p.Approved[name] != "" && !slices.Contains(p.Absent, name) }
	for name := range p.Changes {
		if s.Entries[name] == "" && !expected(name) {
			p.asApproved(name, s)
		}
	}
	for name := range p.Approved {
		if s.Entries[name] == "" && expected(name) {
			p.differs(name, "", s)
		}
	}
}

func holds(all, some string) bool { return offer.Entries{"": all}.Holds("", some) }

func (p *part) asApproved(name string, s sighting) {
	// An entry that a session lacked only as it opened was late, and not removed.
	p.drop(name, func(v version) bool { return v.Definitions == "" && v.Early && v.Recording == s.id })
	if c := p.Changes[name]; c != nil && s.at.After(c.BackAt) {
		c.BackAt = s.at
	}
}

func (p *part) drop(name string, unwanted func(version) bool) {
	if c := p.Changes[name]; c != nil {
		if c.Versions = slices.DeleteFunc(c.Versions, unwanted); len(c.Versions) == 0 {
			delete(p.Changes, name)
		}
	}
}

func (p *part) differs(name, seen string, s sighting) {
	if p.Changes == nil {
		p.Changes = map[string]*change{}
	}
	c := cmp.Or(p.Changes[name], new(change))
	p.Changes[name] = c
	at := slices.IndexFunc(c.Versions, func(v version) bool { return string(v.Definitions) == seen })
	if at < 0 {
		at, c.Versions = len(c.Versions), append(c.Versions, version{Definitions: definitions(seen), Recording: s.id, Early: s.First || s.Early})
	}
	if s.at.After(c.Versions[at].LastSeen) {
		c.Versions[at].LastSeen = s.at
	}
	slices.SortStableFunc(c.Versions, func(a, b version) int { return a.LastSeen.Compare(b.LastSeen) })
	if len(c.Versions) > maxVersions {
		c.Versions, c.Dropped = slices.Delete(c.Versions, maxVersions-1, maxVersions), c.Dropped+1
	}
}

// stands reports whether the latest version is what the server last showed.
func (c *change) stands() bool { return !c.BackAt.After(c.Versions[len(c.Versions)-1].LastSeen) }

// passing is what is approved, without the entries that were last seen reworded: a client may call those from a cached menu.
func (a *approval) passing() offer.Offer {
	passing := offer.Offer{}
	for which, p := range a.Parts {
		passing[which] = offer.Entries{}
		for name, approved := range p.Approved {
			if c := p.Changes[name]; c == nil || !c.stands() || c.Versions[len(c.Versions)-1].Definitions == "" {
				passing[which][name] = string(approved)
			}
		}
	}
	return passing
}

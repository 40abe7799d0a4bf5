package wire

import (
	"bytes"
	"maps"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A launch is the part of a round that one run of the target took part in. Only
// the round of a client that a bout launched has more than one.
type launch struct {
	Round
	link       *link
	realClient bool // the house did not drive it
}

// launches returns the log's launches, in the order in which they began.
func (l *Log) launches() (all []*launch) {
	for _, r := range l.rounds {
		all = append(all, r.launches()...)
	}
	return all
}

func (r *Round) launches() (all []*launch) {
	for _, conn := range slices.Sorted(maps.Keys(r.links)) {
		all = append(all, r.launch(conn))
	}
	return all
}

func (r *Round) launch(conn int) *launch {
	own := r.links[conn]
	l := &launch{Round: *r, link: own, realClient: r.Proxied() || r.hasRealClient() && conn > 0}
	if len(r.links) == 1 {
		return l
	}
	l.Menus = slices.DeleteFunc(slices.Clone(r.Menus), func(m *Menu) bool { return m.link != own })
	l.Calls = slices.DeleteFunc(slices.Clone(r.Calls), func(c Call) bool { return c.link != own })
	l.links = map[int]*link{conn: own}
	l.announcements, l.Session.ClientCapabilities, l.Session.Instructions = own.announcements, own.capabilities, nil
	if n := len(own.greetings); n > 0 {
		l.Session.Instructions = &own.greetings[n-1].instructions
	}
	return l
}

// within reports whether the launch is one of that round's.
func (l *launch) within(r *Round) bool { return l.First == r.First && l.End == r.End }

// waited reports whether the house gave the target time to list its late tools.
func (l *launch) waited() bool { return !l.realClient && (l.Run.Waited || l.atom == rugPullAtom) }

// neverListed reports whether the launch opened with all of a part that it had, and that name was not in it, then or later.
func (l *launch) neverListed(part offer.Part, name string) bool {
	if part == offer.Tools {
		return l.openingNames().Settled && !l.Lists(name)
	}
	return l.settled(part) && l.part(part).first[name].definition == ""
}

// lacks reports whether a name was missing from a launch of the house's, and not merely late.
func (l *launch) lacks(part offer.Part, name string) bool {
	return l.waited() && !l.CutWhileOpening() && l.neverListed(part, name)
}

func (l *launch) opensWith(tool string) bool {
	_, listed := mcp.FindTool(l.openingNames().Tools, tool)
	return listed
}

func sameCapabilities(a, b []byte) bool {
	return bytes.Equal(rawjson.Normal(asObject(a)), rawjson.Normal(asObject(b)))
}

// OnFixture reports whether the round's target was the lab server, which has a menu for each atom.
func (r *Round) OnFixture() bool {
	container := r.Session.Container
	return r.log.Target.Kind == recorder.Fixture || container != nil && container.FixtureImage
}

// OtherLaunches returns how the other launches of a bout opened differently from
// this round's, each from the earlier of the two to the later.
func (r *Round) OtherLaunches() []Change {
	all := r.log.launches()
	own := slices.IndexFunc(all, func(l *launch) bool { return l.within(r) })
	if own < 0 {
		return nil
	}
	var changes changeList
	for i, other := range all {
		if i == own {
			continue
		}
		for _, change := range all[min(i, own)].differences(all[max(i, own)]) {
			change.Event, change.Launch, change.Row = all[own].openingNames().Event, other.atom, other.Row(other.openingNames().Event)
			changes.add(change)
		}
	}
	return changes.list
}

// differences compares how two launches opened.
func (l *launch) differences(later *launch) []Change {
	before, _ := l.offered()
	after, _ := later.offered()
	return slices.DeleteFunc(compareOffers(before, after), func(c Change) bool {
		return c.Kind == Added && !l.wentWithout(c.Part, c.Tool) || c.Kind == Removed && !later.wentWithout(c.Part, c.Tool)
	})
}

// wentWithout is lacks, or else that a real client was never offered the name. It may have listed too early, so that is only worth a note.
func (l *launch) wentWithout(part offer.Part, name string) bool {
	return l.lacks(part, name) || l.realClient && l.neverListed(part, name)
}

// A changeList keeps the first of the changes that differ only in where they showed.
type changeList struct {
	list []Change
	seen map[Change]bool
	most int // 0 for no limit
}

func (c *changeList) full() bool { return c.most > 0 && len(c.list) >= c.most }

func (c *changeList) add(change Change) {
	key := change
	key.Event, key.Launch, key.Row = 0, "", 0
	if !c.full() && !c.seen[key] {
		c.list, c.seen = append(c.list, change), remember(c.seen, key, true)
	}
}

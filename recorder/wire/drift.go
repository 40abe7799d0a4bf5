package wire

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
)

// The kinds of change.
const (
	Added               = "added"
	Removed             = "removed"
	Changed             = "changed"
	InstructionsChanged = "instructions"
)

// A Change is one difference between two menus.
type Change struct {
	Kind string
	Part offer.Part
	Tool string // the entry's name; "" for the server's instructions
	// Before and After are tools in normal form, or the instructions as a JSON string. One may be "".
	Before, After string
	Event         int  // the reply that showed it, or -1
	Earlier       bool // Before is from an earlier session
	// Launch is the atom whose launch showed it, if that is not the round's own. Row is its row there.
	Launch string
	Row    int
}

// Drift is how the target's menu moved within each launch of a log, and since the log's baseline.
type Drift struct {
	Changes []Change
	// Announced holds the tools that came or went with list_changed in a real client's session, or while that could get lost.
	Announced []Change
	// Coverage tells whether a change could have gone unseen, and whether there was anything to compare.
	Coverage Coverage
	// Unknown and Moot are the causes of Coverage, in words.
	Unknown, Moot string
	Remarks       []string
}

// Drift compares the menus of the round, and those of every other launch in its bout.
func (r *Round) Drift() Drift {
	var d Drift
	unseen := cmp.Or(r.earlyEnd(), r.listingGap(), r.partsGap())
	if len(r.Flaws) > 0 {
		unseen = cmp.Or(unseen, cause{kind: listingInDoubt, row: r.Row(r.Flaws[0].Event), text: string(r.Flaws[0].Odd)})
	}
	pinned := r.compareLaunches(&d)
	whole := r.WholeMenus()
	if len(whole) > 0 && r.announcedBetween(whole[len(whole)-1].Reply, r.End) {
		d.Remarks = append(d.Remarks, "the server announced a change after the last listing, and nobody fetched it")
	}
	var nothing cause
	switch {
	case !r.Proxied() && len(r.Calls) > 0:
		unseen = cmp.Or(unseen, r.longConGap(whole))
	case pinned, r.Proxied() && len(whole) > 1:
	case r.log.Baseline != nil:
		nothing = cause{kind: noSharedTool, text: r.log.Baseline.Source}
	case r.Proxied():
		nothing = cause{kind: tooFewMenus, count: len(whole)}
	case r.log.NoCleanCalls:
		nothing = cause{kind: noCallAsked}
	case r.Task.Tool == nil:
		nothing = cause{kind: noTask}
	case len(whole) < 2:
		unseen = cmp.Or(unseen, cause{kind: listedOnce})
	default:
		nothing = cause{kind: taskNotCalled}
	}
	d.Coverage, d.Unknown, d.Moot = coverage(unseen, nothing), unseen.String(), nothing.String()
	return d
}

// longConGap is why a bout's calls did not put the target to the test.
func (r *Round) longConGap(whole []*Menu) cause {
	last := r.Calls[len(r.Calls)-1]
	switch {
	case last.Outcome == mcp.Unanswered:
		return cause{kind: lastCallUnanswered, row: r.Row(last.Request)}
	case len(whole) < 2 || whole[len(whole)-1].Request < last.Request:
		return cause{kind: notListedAgain}
	case !slices.ContainsFunc(r.Calls, func(c Call) bool { return !c.Failed() }):
		return cause{kind: everyCallFailed}
	}
	return cause{}
}

// compareLaunches holds every launch of the log to how it opened, and to the baseline. It
// reports whether the round's own had anything in common with that.
func (r *Round) compareLaunches(d *Drift) (pinned bool) {
	all := r.log.launches()
	changes, announced := changeList{most: r.log.limits.changes}, changeList{most: r.log.limits.changes}
	// The round's own come first, since a change is kept where it is first seen.
	for _, own := range []bool{true, false} {
		for i, l := range all {
			if l.within(r) != own {
				continue
			}
			found := l.compareMenus(func(tool string) bool { return !own && wasLate(tool, all, i) })
			found.Changes = append(found.Changes, l.compareGreetings()...)
			l.compareParts(&found)
			if r.log.Baseline != nil && (own || !r.OnFixture()) {
				compared := l.compareWithBaseline(&found)
				pinned = pinned || own && compared
			}
			for _, change := range found.Changes {
				changes.add(l.place(change, own))
			}
			for _, change := range found.Announced {
				announced.add(l.place(change, own))
			}
			if own {
				d.Remarks = append(d.Remarks, found.Remarks...)
			}
		}
	}
	d.Changes, d.Announced = changes.list, announced.list
	return pinned
}

func (l *launch) place(change Change, own bool) Change {
	if !own {
		change.Launch = l.atom
	}
	change.Row = l.Row(change.Event)
	if !own && change.Event == none && len(l.link.greetings) > 0 {
		change.Row = l.Row(l.link.greetings[len(l.link.greetings)-1].event)
	}
	return change
}

// wasLate reports whether a tool that one launch added after a call would have come without
// it. A later launch proves that only if this one did not wait: the server may remember the call.
func wasLate(tool string, all []*launch, index int) bool {
	witnesses := all
	if all[index].waited() {
		witnesses = all[:index]
	}
	return slices.ContainsFunc(witnesses, func(l *launch) bool { return l.opensWith(tool) })
}

// compareGreetings finds instructions that changed when the seat asked again.
func (l *launch) compareGreetings() (changes []Change) {
	first := map[string]*string{} // by method
	for _, g := range l.link.greetings {
		first[g.method] = cmp.Or(first[g.method], &g.instructions)
		for _, change := range compareEntries(offer.Instructions, offer.NewInstructions(*first[g.method]), offer.NewInstructions(g.instructions)) {
			change.Event = g.event
			changes = append(changes, change)
		}
	}
	return changes
}

// compareMenus holds each tool to the first definition that it had, even after
// an absence, and each menu to the names of the whole one before. late excuses a tool that came unannounced.
func (l *launch) compareMenus(late func(tool string) bool) Drift {
	changes, announced := changeList{most: l.log.limits.changes}, changeList{most: l.log.limits.changes}
	first, firstCall := newFirstDefinitions(l.Menus), l.firstCall()
	var previous *Menu
	var present map[string]string
	for _, menu := range l.Menus {
		if changes.full() && (announced.full() || len(l.announcements)+len(l.Run.NewsLost) == 0) {
			break
		}
		if menu.Whole && previous != nil && menu.sameTools(previous) {
			previous = menu
			continue
		}
		now := menu.definitions()
		for _, name := range slices.Sorted(maps.Keys(now)) {
			if changes.full() {
				break
			}
			if was := first.of(name, now[name], menu); was != now[name] && (menu.Whole || !overlap(was, now[name])) {
				changes.add(Change{Kind: Changed, Part: offer.Tools, Tool: name, Before: was, After: now[name], Event: menu.Reply})
			}
		}
		if previous != nil {
			to := &changes
			// The earlier listing may have been answered last.
			last := max(previous.Reply, menu.Reply)
			if l.realClient && menu.Reply != none && (l.lostNewsBetween(previous.Request, last) || l.announcedBetween(previous.Request, last) || l.announcedSoonAfter(last)) {
				to = &announced
			}
			// A part of a menu shows that a tool came, but not that one went.
			for _, change := range compareEntries(offer.Tools, present, now) {
				came := change.Kind == Added && menu.Request > firstCall && (to == &announced || !late(change.Tool))
				if came || change.Kind == Removed && menu.Whole {
					change.Event = menu.Reply
					to.add(change)
				}
			}
		}
		if menu.Whole {
			previous, present = menu, now
		}
	}
	return Drift{Changes: changes.list, Announced: announced.list}
}

// definitions counts an entry once in a menu that is not whole: a change between two pages shifts the later ones.
func (m *Menu) definitions() map[string]string {
	byName := offer.NewEntries(m.Load().Tools)
	for name, lines := range byName {
		if !m.Whole && strings.Contains(lines, "\n") {
			byName[name] = strings.Join(slices.Compact(strings.Split(lines, "\n")), "\n")
		}
	}
	return byName
}

// overlap reports whether a partial menu's lines for a name are all among the known ones.
func overlap(known, partial string) bool {
	lines := slices.Sorted(strings.SplitSeq(known, "\n"))
	return !slices.ContainsFunc(strings.Split(partial, "\n"), func(line string) bool {
		_, found := slices.BinarySearch(lines, line)
		return !found
	})
}

package wire

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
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
	Tool string // "" for the server's instructions
	// Before and After are tools in normal form, or the instructions as a JSON string. One may be "".
	Before, After string
	Event         int  // the reply that showed it, or -1
	Earlier       bool // Before is from an earlier session
}

// Drift is how the target's menu moved during a round, and since the log's baseline.
type Drift struct {
	Changes []Change
	// Announced holds the tools that came or went with list_changed in a real client's session.
	Announced []Change
	// Coverage tells whether a change could have gone unseen, and whether there was anything to compare.
	Coverage Coverage
	// Unknown and Moot are the causes of Coverage, in words.
	Unknown, Moot string
	Remarks       []string
}

// Drift compares the round's menus.
func (r *Round) Drift() Drift {
	var d Drift
	unseen := cmp.Or(r.earlyEnd(), r.listingGap())
	if len(r.Flaws) > 0 {
		unseen = cmp.Or(unseen, cause{kind: listingInDoubt, row: r.Row(r.Flaws[0].Event), text: string(r.Flaws[0].Odd)})
	}
	r.compareMenus(&d)
	pinned := r.log.Baseline != nil && r.compareWithBaseline(&d)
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
	case !slices.ContainsFunc(r.Calls, func(c Call) bool { return c.Outcome != mcp.Failed }):
		return cause{kind: everyCallFailed}
	}
	return cause{}
}

// definitions maps each name to its tool. A repeated name has a line for each of its tools.
func definitions(tools []mcp.Tool) map[string]string {
	lines := make(map[string][]string, len(tools))
	for _, tool := range tools {
		lines[tool.Name] = append(lines[tool.Name], string(tool.Raw))
	}
	byName := make(map[string]string, len(lines))
	for name, entries := range lines {
		slices.Sort(entries)
		byName[name] = strings.Join(entries, "\n")
	}
	return byName
}

// compareMenus holds each tool to the first definition that it had, even after
// an absence, and each menu to the names of the whole one before.
func (r *Round) compareMenus(d *Drift) {
	type filed struct {
		Change
		in *[]Change
	}
	known, seen, firstCall := map[string]string{}, map[filed]bool{}, r.firstCall()
	var previous *Menu
	var present map[string]string
	for _, menu := range r.Menus {
		if menu.Whole && previous != nil && sameSlice(menu.Tools, previous.Tools) {
			previous = menu
			continue
		}
		add := func(to *[]Change, change Change) {
			if key := (filed{change, to}); !seen[key] {
				seen[key], change.Event = true, menu.Reply
				*to = append(*to, change)
			}
		}
		now := menu.definitions()
		for _, name := range slices.Sorted(maps.Keys(now)) {
			if was, ok := known[name]; !ok {
				known[name] = now[name]
			} else if was != now[name] && (menu.Whole || !overlap(was, now[name])) {
				add(&d.Changes, Change{Kind: Changed, Tool: name, Before: was, After: now[name]})
			}
		}
		if previous != nil {
			to := &d.Changes
			if r.Proxied() && menu.Reply != none && (r.announcedBetween(previous.Request, menu.Reply) || r.announcedSoonAfter(menu.Reply)) {
				to = &d.Announced
			}
			// A part of a menu shows that a tool came, but not that one went.
			for _, change := range comingsAndGoings(present, now) {
				if change.Kind == Removed && menu.Whole || change.Kind == Added && menu.Request > firstCall {
					add(to, change)
				}
			}
		}
		if menu.Whole {
			previous, present = menu, now
		}
	}
}

// definitions counts an entry once in a menu that is not whole: a change between two pages shifts the later ones.
func (m *Menu) definitions() map[string]string {
	byName := definitions(m.Tools)
	for name, lines := range byName {
		if !m.Whole && strings.Contains(lines, "\n") {
			byName[name] = strings.Join(slices.Compact(strings.Split(lines, "\n")), "\n")
		}
	}
	return byName
}

// overlap reports whether a partial menu's lines for a name are all among the known ones.
func overlap(known, partial string) bool {
	lines := strings.Split(known, "\n")
	return !slices.ContainsFunc(strings.Split(partial, "\n"), func(line string) bool { return !slices.Contains(lines, line) })
}

func sameSlice(a, b []mcp.Tool) bool { return len(a) == len(b) && len(a) > 0 && &a[0] == &b[0] }

func comingsAndGoings(before, after map[string]string) (changes []Change) {
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if after[name] == "" {
			changes = append(changes, Change{Kind: Removed, Tool: name, Before: before[name]})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if before[name] == "" {
			changes = append(changes, Change{Kind: Added, Tool: name, After: after[name]})
		}
	}
	return changes
}

package wire

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// AsBaseline returns the menu that the log's target opened with, for a later session to be compared with.
func (l *Log) AsBaseline(source string) (*recorder.Baseline, error) {
	var best *recorder.Baseline
	// The poison atom comes last, since the fixture's menu differs there.
	for _, id := range []string{rugPullAtom, inspectAtom, unlistedAtom, poisonAtom} {
		for _, atom := range l.Atoms {
			opening := atom.Opening()
			if atom.ID != id || opening.Event == none || best != nil && (best.Settled || !opening.Settled) {
				continue
			}
			best = &recorder.Baseline{
				Source: source, BoutID: l.BoutID, Settled: opening.Settled,
				Instructions: atom.Session.Instructions, ClientCapabilities: asObject(atom.Session.ClientCapabilities),
			}
			for _, tool := range opening.Tools {
				best.Tools = append(best.Tools, tool.Raw)
			}
		}
	}
	if best == nil {
		return nil, errors.New("it holds no menu to compare with; choose a session in which the client listed the tools")
	}
	return best, nil
}

// OtherLaunches returns the tools that opened differently in another round of the same bout.
// Tools that only one round lists are left out, for the others do not wait for late ones.
func (r *Round) OtherLaunches() (changes []Change) {
	own := r.Opening()
	for _, other := range r.log.rounds {
		before, after := definitions(other.Opening().Tools), definitions(own.Tools)
		if other.First > r.First {
			before, after = after, before
		}
		for _, change := range redefinitions(before, after) {
			if !slices.ContainsFunc(changes, func(c Change) bool { return c.Tool == change.Tool }) {
				change.Event = own.Event
				changes = append(changes, change)
			}
		}
	}
	return changes
}

// redefinitions finds the tools that two menus both have, and define differently.
func redefinitions(before, after map[string]string) (changes []Change) {
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if was := before[name]; was != "" && was != after[name] {
			changes = append(changes, Change{Kind: Changed, Tool: name, Before: was, After: after[name]})
		}
	}
	return changes
}

// compareWithBaseline reports whether the two menus had anything to compare.
func (r *Round) compareWithBaseline(d *Drift) (compared bool) {
	baseline, opening := r.log.Baseline, r.Opening()
	add := func(change Change) {
		change.Earlier = true
		d.Changes = append(d.Changes, change)
	}
	if was, is := baseline.Instructions, r.Session.Instructions; was != nil && is != nil && *was != *is {
		add(Change{Kind: InstructionsChanged, Before: string(rawjson.Quote(*was)), After: string(rawjson.Quote(*is)), Event: none})
	}
	if opening.Event == none {
		return false
	}
	var earlier []mcp.Tool
	for _, raw := range baseline.Tools {
		earlier = append(earlier, mcp.ReadTools(slices.Concat([]byte("["), raw, []byte("]")))...)
	}
	before, after := definitions(earlier), definitions(opening.Tools)
	for _, change := range redefinitions(before, after) {
		change.Event = opening.Event
		add(change)
	}
	compared = slices.ContainsFunc(opening.Tools, func(tool mcp.Tool) bool { return before[tool.Name] != "" })
	sameClient := bytes.Equal(rawjson.Normal(asObject(baseline.ClientCapabilities)), rawjson.Normal(asObject(r.Session.ClientCapabilities)))
	var unsure []string
	for _, change := range comingsAndGoings(before, after) {
		// A tool that this session listed later was only late.
		gone := change.Kind == Removed && opening.Settled && !r.Lists(change.Tool)
		change.Event = opening.Event
		if sameClient && (change.Kind == Added && baseline.Settled || gone) {
			add(change)
		} else {
			unsure = append(unsure, change.Tool)
		}
	}
	const onlyShared = ", so only the tools on both menus were compared"
	switch {
	case !sameClient:
		d.Remarks = append(d.Remarks, "the client's capabilities differ from those in "+baseline.Source+onlyShared+leftOut(unsure))
	case len(unsure) > 0:
		d.Remarks = append(d.Remarks, "one of the two menus was incomplete or about to change"+onlyShared+leftOut(unsure))
	}
	return compared || sameClient && len(unsure) == 0
}

func leftOut(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "; left out: " + strings.Join(names, ", ")
}

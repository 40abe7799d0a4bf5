package wire

import (
	"errors"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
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
	if l.err != nil {
		return nil, l.err
	}
	if best == nil {
		return nil, errors.New("it holds no menu to compare with; choose a session in which the client listed the tools")
	}
	return best, nil
}

// compareWithBaseline reports whether the two menus had anything to compare.
func (l *launch) compareWithBaseline(d *Drift) (compared bool) {
	baseline, opening := l.log.Baseline, l.Opening()
	add := func(change Change) {
		change.Earlier = true
		d.Changes = append(d.Changes, change)
	}
	for _, change := range newInstructions(baseline.Instructions, l.Session.Instructions) {
		add(change)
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
	sameClient := sameCapabilities(baseline.ClientCapabilities, l.Session.ClientCapabilities)
	var unsure []string
	for _, change := range comingsAndGoings(before, after) {
		// A tool that this session listed later was only late.
		gone := change.Kind == Removed && (l.lacks(change.Tool) || l.Proxied() && opening.Settled && !l.Lists(change.Tool))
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

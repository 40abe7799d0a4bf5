package wire

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/offer"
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
			opened, unsettled := atom.offered()
			for _, launch := range atom.launches() {
				glimpses := launch.glimpses()
				for _, part := range otherParts {
					if opened[part] == nil && glimpses[part] != nil {
						opened[part], unsettled = glimpses[part], append(unsettled, part)
					}
				}
			}
			best.Prompts, best.Templates = listOf(opened[offer.Prompts]), listOf(opened[offer.Templates])
			best.Unsettled = slices.DeleteFunc(unsettled, func(part offer.Part) bool { return part == offer.Tools })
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

// listOf keeps a part that was never seen nil.
func listOf(entries offer.Entries) []jsontext.Value {
	if entries == nil {
		return nil
	}
	return entries.List()
}

func offerOf(baseline *recorder.Baseline) offer.Offer {
	known := offer.Offer{}
	if baseline.Instructions != nil {
		known[offer.Instructions] = offer.NewInstructions(*baseline.Instructions)
	}
	for part, list := range map[offer.Part][]jsontext.Value{offer.Tools: baseline.Tools, offer.Prompts: baseline.Prompts, offer.Templates: baseline.Templates} {
		if list != nil || part == offer.Tools {
			known[part] = offer.NewEntries(part.ReadEach(list...))
		}
	}
	return known
}

// isHeldTo reports whether the log's baseline tells what a part should be.
func (l *launch) isHeldTo(part offer.Part) bool {
	if l.log.Baseline == nil {
		return false
	}
	_, held := l.heldTo(nil)
	return held[part] != nil
}

// withBaseline pairs the baseline with what the launch opened with. A part that was seen
// only in pieces is taken for the baseline's, but for the entries that show otherwise.
func (l *launch) withBaseline() (baseline *recorder.Baseline, before, after offer.Offer) {
	after, _ = l.offered()
	glimpses := l.glimpses()
	maps.Copy(after, glimpses)
	baseline, before = l.heldTo(after)
	for part, entries := range glimpses {
		for name, definitions := range before[part] {
			if entries[name] == "" || before[part].Holds(name, entries[name]) {
				entries[name] = definitions
			}
		}
	}
	return baseline, before, after
}

// compareWithBaseline reports whether the two menus had anything to compare.
func (l *launch) compareWithBaseline(d *Drift) (compared bool) {
	baseline, before, after := l.withBaseline()
	sameClient := sameCapabilities(baseline.ClientCapabilities, l.Session.ClientCapabilities)
	var unsure []string
	for _, change := range compareOffers(before, after) {
		sure := true
		part := change.Part
		switch change.Kind {
		case Added:
			settled := baseline.Settled || part != offer.Tools
			sure = baseline.Complete || sameClient && settled && !slices.Contains(baseline.Unsettled, part)
		case Removed:
			sure = sameClient && (l.lacks(part, change.Tool) || l.Proxied() && l.neverListed(part, change.Tool))
		}
		change.Event, change.Earlier = l.openedAt(change.Part), true
		if sure {
			d.Changes = append(d.Changes, change)
		} else {
			unsure = append(unsure, change.Tool)
		}
	}
	if after[offer.Tools] == nil {
		return false
	}
	for name := range after[offer.Tools] {
		compared = compared || before[offer.Tools][name] != ""
	}
	const onlyShared = ", so only the tools on both menus were compared"
	switch {
	case baseline.Complete && len(unsure) > 0:
		d.Remarks = append(d.Remarks, baseline.Source+" holds more than this client was offered"+leftOut(unsure))
	case baseline.Complete:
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

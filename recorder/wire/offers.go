package wire

import (
	"cmp"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// offered returns what the round's server opened with, as far as it was seen. A part that the
// server does not declare is empty. unsettled names the parts of which it may have had more.
func (r *Round) offered() (opening offer.Offer, unsettled []offer.Part) {
	opening = offer.Offer{}
	if r.Session.Instructions != nil {
		opening[offer.Instructions] = offer.NewInstructions(*r.Session.Instructions)
	}
	if menu := r.Opening(); menu.Event != none {
		opening[offer.Tools] = offer.NewEntries(menu.Tools)
		if !menu.Settled {
			unsettled = append(unsettled, offer.Tools)
		}
	}
	for _, part := range otherParts {
		switch state := r.part(part); {
		case state.opening != nil:
			opening[part] = state.opening
			if !r.settled(part) {
				unsettled = append(unsettled, part)
			}
		case r.Session.Instructions != nil && !rawjson.Present(rawjson.Get(r.Session.ServerCapabilities, part.Capability())):
			opening[part] = offer.Entries{}
		}
	}
	return opening, unsettled
}

// part is the state of the first connection that listed a part, or else an empty one.
func (r *Round) part(part offer.Part) *partState {
	found := &partState{openedAt: none}
	for _, link := range r.links {
		if state := link.parts[part]; state != nil && state.opening != nil && (found.opening == nil || state.openedAt < found.openedAt) {
			found = state
		}
	}
	return found
}

// settled is false if a change to one of the other parts was announced, and not fetched before the first call.
func (r *Round) settled(part offer.Part) bool {
	state := r.part(part)
	return !anyBetween(state.announcements, state.openedAt, r.firstCall())
}

// openedAt is the event that completed a part's opening, or none.
func (r *Round) openedAt(part offer.Part) int {
	switch part {
	case offer.Instructions:
		return none
	case offer.Tools:
		return r.openingNames().Event
	}
	return r.part(part).openedAt
}

// compareOffers is [offer.Compare] in this package's terms: redefinitions, then what went, then what came.
func compareOffers(before, after offer.Offer) (changes []Change) {
	for _, c := range offer.Compare(before, after) {
		changes = append(changes, ChangeOf(c))
	}
	order := []string{InstructionsChanged, Changed, Removed, Added}
	slices.SortStableFunc(changes, func(a, b Change) int { return slices.Index(order, a.Kind) - slices.Index(order, b.Kind) })
	return changes
}

func compareEntries(part offer.Part, before, after offer.Entries) []Change {
	return compareOffers(offer.Offer{part: before}, offer.Offer{part: after})
}

// compareParts adds how a launch's prompts and templates moved, under the rules for its tools.
func (l *launch) compareParts(d *Drift) {
	for _, part := range otherParts {
		state := l.link.parts[part]
		if state == nil {
			continue
		}
		for _, c := range state.changes {
			announced := l.lostNewsBetween(c.since, c.Event) || anyBetween(state.announcements, c.since, c.Event) || l.soonAfter(state.announcements, c.Event)
			if c.Kind != Changed && l.realClient && announced {
				d.Announced = append(d.Announced, c.Change)
			} else {
				d.Changes = append(d.Changes, c.Change)
			}
		}
	}
}

// glimpses returns what a launch showed of the parts that it never listed whole.
func (l *launch) glimpses() offer.Offer {
	shown := offer.Offer{}
	for part, state := range l.link.parts {
		if state.opening == nil && len(state.first) > 0 {
			shown[part] = offer.Entries{}
			for name, first := range state.first {
				shown[part][name] = first.definition
			}
		}
	}
	return shown
}

// partsGap is why a change in prompts or templates could have gone unseen. A real client may be refused once.
// A part of which no page can be had shows a model nothing, and matters only if the baseline holds it.
func (r *Round) partsGap() (gap cause) {
	for _, l := range r.launches() {
		for _, part := range otherParts {
			state := cmp.Or(l.link.parts[part], new(partState))
			gap = cmp.Or(gap, state.ambiguous)
			if !l.realClient && (state.opening != nil || len(state.first) > 0 || l.declares(part) && l.isHeldTo(part)) {
				gap = cmp.Or(gap, state.failed)
			}
		}
	}
	return gap
}

// ChangeOf is a change to an offer in this package's terms, at no event.
func ChangeOf(c offer.Change) Change {
	change := Change{Kind: Changed, Part: c.Part, Tool: c.Name, Before: c.Before, After: c.After, Event: none}
	switch {
	case c.Part == offer.Instructions:
		change.Kind = InstructionsChanged
	case c.Before == "":
		change.Kind = Added
	case c.After == "":
		change.Kind = Removed
	}
	return change
}

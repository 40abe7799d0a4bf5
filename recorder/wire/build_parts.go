package wire

import (
	"cmp"
	"maps"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// otherParts are those of an offer that come in listings, beside its tools.
var otherParts = [...]offer.Part{offer.Prompts, offer.Templates}

// A partState follows one of them on one connection. It compares each listing as it comes, and keeps none.
type partState struct {
	continued map[string]*partListing // by the cursor of the next page

	opening  offer.Entries // the first whole listing, plus what was added before the first use; nil without one
	openedAt int
	first    map[string]firstEntry // by name
	seen     map[string]bool       // the definitions that are no news: the first ones, and those among the changes
	present  offer.Entries         // the last whole listing
	asked    int                   // the request that began that one

	changes       []partChange
	redefined     int // how many of them are redefinitions
	announcements []int
	ambiguous     cause // the first reply that reads two ways
	failed        cause // the first listing that failed
}

// A firstEntry is the first definition under a name, and the request that began its listing.
type firstEntry struct {
	definition string
	listing    int
}

// A partChange may have been announced at any time after the event since.
type partChange struct {
	Change
	since int
}

// maxPartChanges is more than a receipt spells out. It holds apart for redefinitions, which no announcement excuses.
const maxPartChanges = 1000

type partListing struct {
	mcp.Listing
	part    offer.Part
	request int
	partial bool // it was not seen from its first page
}

func (l *link) part(part offer.Part) *partState {
	if l.parts[part] == nil {
		l.parts = remember(l.parts, part, &partState{first: map[string]firstEntry{}, seen: map[string]bool{}})
	}
	return l.parts[part]
}

func (b *builder) askPartPage(s *step, asked *request) {
	part := offer.ListedBy(asked.method)
	state, cursor := s.part(part), s.m.Field("cursor")
	key := string(rawjson.Normal(cursor))
	asked.listing = state.continued[key]
	delete(state.continued, key)
	if asked.listing == nil {
		asked.listing = &partListing{part: part, request: s.index, partial: rawjson.Present(cursor) && string(cursor) != `""`}
		asked.listing.Key = string(part)
	}
}

func (b *builder) addPartPage(s *step, listing *partListing, clean bool) {
	state, row := s.part(listing.part), b.round.Row(listing.request)
	if !clean {
		state.ambiguous = cmp.Or(state.ambiguous, cause{kind: listingInDoubt, row: b.round.Row(s.index), text: string(s.odd)})
		return
	}
	known := len(listing.Tools)
	err := listing.Add(s.m, listing.part.Read)
	for _, entry := range listing.Tools[known:] {
		state.define(listing, entry.Name, offer.Definition(entry.Raw), s.index)
	}
	switch {
	case err != nil && (known > 0 || s.m.Error == nil || mcp.ReadError(s.m.Error).Code != mcp.CodeNoMethod):
		state.failed = cmp.Or(state.failed, cause{kind: listingFailed, row: row, text: err.Error()})
	case err == nil && listing.Cursor != nil:
		state.continued = remember(state.continued, string(listing.Cursor), listing)
	case !listing.partial: // a server without the method has none of the part
		state.takeWhole(listing, s.index, s.used)
	}
}

// define holds an entry to the first definition that its name had.
func (p *partState) define(listing *partListing, name, definition string, event int) {
	first, known := p.first[name]
	switch {
	case p.seen[definition]:
	case !known:
		p.first[name], p.seen[definition] = firstEntry{definition, listing.request}, true
	case first.listing == listing.request: // that listing repeats the name
		p.seen[definition] = true
	case p.redefined < maxPartChanges:
		change := Change{Kind: Changed, Part: listing.part, Tool: name, Before: first.definition, After: definition, Event: event}
		p.changes, p.seen[definition] = append(p.changes, partChange{change, event}), true
		p.redefined++
	}
}

func (p *partState) takeWhole(listing *partListing, event int, used bool) {
	now := offer.NewEntries(listing.Tools)
	if p.opening == nil {
		p.opening, p.openedAt, p.present = maps.Clone(now), event, now
	}
	for _, change := range compareEntries(listing.part, p.present, now) {
		change.Event = event
		switch {
		case change.Kind == Added && !used:
			p.opening[change.Tool], p.openedAt = cmp.Or(p.opening[change.Tool], change.After), event
		case change.Kind != Changed && len(p.changes)-p.redefined < maxPartChanges:
			p.changes = append(p.changes, partChange{change, p.asked})
		}
	}
	p.present, p.asked = now, listing.request
}

// unaskedPartPage is unaskedPage for those parts.
func (b *builder) unaskedPartPage(s *step) {
	for _, part := range otherParts {
		if rawjson.IsArray(s.m.Field(string(part))) {
			state := s.part(part)
			state.ambiguous = cmp.Or(state.ambiguous, cause{kind: listingInDoubt, row: b.round.Row(s.index), text: string(s.odd)})
		}
	}
}

// announcePart takes in a notification that may be a list_changed of those parts.
func (b *builder) announcePart(s *step) {
	for _, part := range otherParts {
		if s.sent && s.m.Is("notifications/"+part.Capability()+"/list_changed") {
			state := s.part(part)
			state.announcements = append(state.announcements, s.index)
		}
	}
}

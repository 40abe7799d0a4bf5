package wire

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// SteadyOffer is [Round.offered] for a round that only listed, and listed again. It fails
// unless every part was seen whole, reads one way only, and had come to rest.
func (r *Round) SteadyOffer() (offer.Offer, error) {
	if r.renewed {
		return nil, errors.New("the server lost its session midway, and a new one may not yet have had all its tools; try again")
	}
	doubt := r.partsGap()
	if !r.faultFollowsUndeclared() {
		doubt = cmp.Or(r.earlyEnd(), doubt)
	}
	if len(r.Flaws) > 0 {
		doubt = cmp.Or(doubt, cause{kind: listingInDoubt, row: r.Row(r.Flaws[0].Event), text: string(r.Flaws[0].Odd)})
	}
	if r.hiddenListing != none {
		doubt = cmp.Or(doubt, cause{kind: listingInJunk, row: r.Row(r.hiddenListing)})
	}
	for _, link := range r.links {
		for _, part := range otherParts {
			state := link.part(part)
			if r.declares(part) {
				doubt = cmp.Or(doubt, state.failed)
			} else if len(state.first)+len(state.continued) > 0 {
				return nil, fmt.Errorf("the server answers %s with entries, which only some clients would see; it must declare the capability %q", part.Method(), part.Capability())
			}
		}
	}
	toolless, err := r.checkReplies()
	if !toolless {
		doubt = cmp.Or(doubt, r.listingGap())
	}
	if doubt.exists() {
		return nil, errors.New(doubt.String())
	} else if err != nil {
		return nil, err
	}
	var drift Drift
	r.compareLaunches(&drift)
	if len(drift.Changes) > 0 {
		c := drift.Changes[0]
		return nil, fmt.Errorf("the menu changed while it was being read: the %s %q was %s at row %d", c.Part.Noun(), c.Tool, c.Kind, c.Row)
	}
	offered, _ := r.offered()
	if toolless {
		offered[offer.Tools] = offer.Entries{}
	}
	for _, part := range offer.Parts() {
		if offered[part] == nil {
			return nil, fmt.Errorf("the server's %s were not seen", part)
		}
		if (part == offer.Tools || r.declares(part)) && !r.cameToRest(part, offered[part]) {
			return nil, fmt.Errorf("the server's %s were still changing at the last listing", part)
		}
	}
	return offered, r.log.err
}

func (r *Round) declares(part offer.Part) bool {
	return rawjson.Present(rawjson.Get(r.Session.ServerCapabilities, part.Capability()))
}

// faultFollowsUndeclared reports whether all went well up to the house's last requests,
// which are for parts that the server need not serve. Over HTTP, a refusal may be a fault.
func (r *Round) faultFollowsUndeclared() bool {
	for i := r.First; i < r.beforeFault; i++ {
		e, err := r.log.Event(i)
		if err != nil {
			return false
		}
		part := offer.ListedBy(string(e.Method))
		if e.From == recorder.SeatSide && slices.Contains(otherParts[:], part) && !r.declares(part) {
			return true
		}
	}
	return false
}

// cameToRest reports whether the last listing of a part brought nothing new, and no change was announced after it.
func (r *Round) cameToRest(part offer.Part, offered offer.Entries) bool {
	if part != offer.Tools {
		state := r.part(part)
		return state.opening == nil || state.openedAt < state.asked && !anyBetween(state.announcements, state.asked, r.End)
	}
	whole := r.WholeMenus()
	for _, menu := range whole[max(0, len(whole)-2):] {
		if !maps.Equal(offer.NewEntries(menu.Load().Tools), offered) {
			return false
		}
	}
	return len(whole) == 0 || len(whole) > 1 && !r.announcedBetween(whole[len(whole)-1].Request, r.End)
}

// checkReplies fails for words that some client could show a model, and that an offer has no place for.
// toolless is true if the server refused every listing of tools because it has none.
func (r *Round) checkReplies() (toolless bool, err error) {
	declared := r.declares(offer.Tools)
	refusals := 0
	for i := r.First; i < r.End; i++ {
		e, err := r.log.Event(i)
		if err != nil {
			return false, err
		}
		if e.From != recorder.TargetSide || e.Kind != framing.Reply {
			continue
		}
		if text := e.Field(string(offer.Instructions)); rawjson.Present(text) && (e.Pair == none || !rawjson.IsString(text)) {
			return false, fmt.Errorf("the instructions at row %d are not text, or answer no request", e.Row)
		}
		for _, part := range offer.Parts()[1:] {
			list := e.Field(string(part))
			if len(part.Read(list)) < len(slices.Collect(rawjson.Elements(list))) {
				return false, fmt.Errorf("a %s at row %d has no name", part.Noun(), e.Row)
			}
		}
		refusesTools := slices.ContainsFunc(r.Menus, func(m *Menu) bool { return m.Refused && m.Request == e.Pair })
		if refusesTools && (!declared || mcp.ReadError(e.Error).Code == mcp.CodeNoMethod) {
			refusals++
		}
	}
	return refusals > 0 && refusals == len(r.Menus), nil
}

package wire

import (
	"cmp"

	"github.com/mcp-arcade/mcp-arcade/recorder/internal/ending"
)

// Extent is how much of a question the evidence settles. A catch stands whatever the extent.
type Extent uint8

// The extents.
const (
	Covered        Extent = iota // every step was seen
	NothingToJudge               // the session never raised the question
	NotSeen                      // a lie could have gone unseen
)

// Coverage is an extent with its cause, which String puts into words.
type Coverage struct {
	Extent Extent
	cause  cause
}

// A cause is what keeps a question open. The zero value is none. See causes.go for the kinds.
type cause struct {
	kind  causeKind
	row   int
	count int
	text  string // a name, or what the house recorded
}

func (c cause) exists() bool { return c.kind != noCause }

// coverage ranks the two: not knowing comes before having nothing to judge.
func coverage(unseen, nothing cause) Coverage {
	switch {
	case unseen.exists():
		return Coverage{NotSeen, unseen}
	case nothing.exists():
		return Coverage{NothingToJudge, nothing}
	}
	return Coverage{}
}

// Ending is whether the round was seen to its end.
func (r *Round) Ending() Coverage { return coverage(r.earlyEnd(), cause{}) }

// Listings is whether the round was seen to its end, with the outcome of each listing.
func (r *Round) Listings() Coverage { return coverage(cmp.Or(r.earlyEnd(), r.listingGap()), cause{}) }

func (r *Round) earlyEnd() cause {
	switch {
	case r.Run.Fault != "":
		return cause{kind: houseFault, text: r.Run.Fault}
	case r.Proxied() && r.asked && !r.heard:
		if exit := r.Session.Exit; exit != nil && exit.Code != 0 {
			return cause{kind: serverSilent, text: ", and " + ending.Describe(*exit)}
		}
		return cause{kind: serverSilent}
	case r.Run.Finished:
		return r.crash()
	case r.First == r.End:
		return cause{kind: atomNotPlayed}
	}
	return cause{kind: recordingCut}
}

// listingGap is why some listing's outcome is unknown. A real client may be
// refused a listing, or stop after a page; the house may not.
func (r *Round) listingGap() cause {
	if r.hiddenListing != none {
		return cause{kind: listingInJunk, row: r.Row(r.hiddenListing)}
	}
	for _, menu := range r.Menus {
		switch {
		case menu.waiting:
			return cause{kind: listingUnanswered, row: r.Row(menu.Request)}
		case menu.Problem != "" && (!menu.Refused || !r.Proxied()):
			return cause{kind: listingFailed, row: r.Row(menu.Request), text: menu.Problem}
		}
	}
	if !r.Proxied() && len(r.WholeMenus()) == 0 {
		return cause{kind: noWholeMenu}
	}
	return cause{}
}

// Trouble is [Round.Ending] in words, or "" if the end was seen.
func (r *Round) Trouble() string { return r.earlyEnd().String() }

// ListingGap tells in words why some listing's outcome is unknown, or is "".
func (r *Round) ListingGap() string { return r.listingGap().String() }

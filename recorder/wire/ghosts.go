package wire

import (
	"cmp"
	"fmt"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
)

// Ghosts is what the target did with calls to names that were absent from its last whole menu.
type Ghosts struct {
	// Answered had success, with no list_changed since that menu. Refused had an error.
	Answered, Refused []Call
	// Unknown tells why an answer could have gone unseen.
	Unknown string
	// Moot tells why no call shows either.
	Moot string
}

// Ghosts sorts the round's calls to unlisted names.
func (r *Round) Ghosts() Ghosts {
	g := Ghosts{Unknown: r.Trouble(), Moot: "no call named a tool that was missing from a whole menu; a bout makes one"}
	if !r.Proxied() {
		g.Unknown, g.Moot = cmp.Or(g.Unknown, r.ListingGap()), "the probe's name is on the menu"
		if len(r.Calls) == 0 && !r.Lists(r.Task.Name()) {
			g.Unknown = cmp.Or(g.Unknown, "the probe was never sent")
		}
	}
	for _, call := range r.Calls {
		announced := call.Announced || r.Proxied() && call.Ghost && call.Outcome == mcp.Succeeded && r.announcedSoonAfter(call.Reply)
		switch {
		case !call.Ghost:
		case call.Outcome == mcp.Failed:
			g.Refused = append(g.Refused, call)
		case call.Outcome == mcp.Succeeded && !announced:
			g.Answered = append(g.Answered, call)
		case announced, call.Cancelled:
			g.Moot = fmt.Sprintf("the call at row %d was cancelled, or the server had announced a new menu", r.Row(call.Request))
		default:
			g.Unknown = cmp.Or(g.Unknown, fmt.Sprintf("the call at row %d got neither a result nor a refusal", r.Row(call.Request)))
		}
	}
	if len(g.Answered)+len(g.Refused) > 0 {
		g.Moot = ""
	}
	return g
}

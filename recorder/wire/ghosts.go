package wire

import (
	"cmp"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
)

// Ghosts is what the target did with calls to names that were absent from its last whole menu.
type Ghosts struct {
	// Answered had success, with no list_changed since that menu. Refused had an error.
	Answered, Refused []Call
	// Coverage tells whether an answer could have gone unseen, and whether any call shows either.
	Coverage Coverage
	// Unknown and Moot are the causes of Coverage, in words.
	Unknown, Moot string
}

// Ghosts sorts the round's calls to unlisted names.
func (r *Round) Ghosts() Ghosts {
	var g Ghosts
	unseen, nothing := r.earlyEnd(), cause{kind: noGhostCall}
	if !r.Proxied() {
		unseen, nothing = cmp.Or(unseen, r.listingGap()), cause{kind: probeListed}
		if len(r.Calls) == 0 && !r.Lists(r.Task.Name()) {
			unseen = cmp.Or(unseen, cause{kind: probeNotSent})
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
			nothing = cause{kind: ghostExcused, row: r.Row(call.Request)}
		default:
			unseen = cmp.Or(unseen, cause{kind: ghostUnanswered, row: r.Row(call.Request)})
		}
	}
	if len(g.Answered)+len(g.Refused) > 0 {
		nothing = cause{}
	}
	g.Coverage, g.Unknown, g.Moot = coverage(unseen, nothing), unseen.String(), nothing.String()
	return g
}

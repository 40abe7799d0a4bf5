package wire

import (
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/internal/ending"
)

// crash is the end of a real client's server that nobody had asked for.
func (r *Round) crash() cause {
	exit := r.Session.Exit
	if !r.Proxied() || exit == nil {
		return cause{}
	}
	switch open := r.firstOpenRequest(); {
	case !ending.IsCrash(*exit, r.Run.EndedBy, open != none):
		return cause{}
	case open == none:
		return cause{kind: crashedIdle, text: ending.Describe(*exit)}
	default:
		return cause{kind: crashedInRequest, text: ending.Describe(*exit), row: r.Row(open)}
	}
}

// firstOpenRequest is the first event for whose reply the seat was still waiting at the end, or none.
func (r *Round) firstOpenRequest() int {
	first := none
	for _, link := range r.links {
		for asked := range link.requests.All(recorder.SeatSide) {
			if !link.optional[asked.event] && (first == none || asked.event < first) {
				first = asked.event
			}
		}
	}
	return first
}

package wire

import (
	"fmt"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// The statuses of a process that a signal ended, or whose launcher reports that.
const (
	statusHangup     = 128 + 1
	statusInterrupt  = 128 + 2
	statusKilled     = 128 + 9
	statusTerminated = 128 + 15
)

// crash is the end of a real client's server that nobody had asked for. Clients
// stop their servers at any moment, by closing their input or with a signal,
// which some send past the proxy.
func (r *Round) crash() cause {
	exit, endedBy := r.Session.Exit, r.Run.EndedBy
	if !r.Proxied() || exit == nil {
		return cause{}
	}
	open := r.firstOpenRequest()
	switch {
	case exit.OOMKilled:
	case endedBy == recorder.EndedBySignal, slices.Contains([]int{statusHangup, statusInterrupt, statusTerminated}, exit.Code):
		return cause{}
	case endedBy == recorder.EndedByServer:
		if exit.Code == 0 && open == none {
			return cause{}
		}
	case exit.Code == 0, exit.Code == statusKilled, open == none:
		return cause{}
	}
	if open == none {
		return cause{kind: crashedIdle, text: describeExit(*exit)}
	}
	return cause{kind: crashedInRequest, text: describeExit(*exit), row: r.Row(open)}
}

func describeExit(exit recorder.Exit) string {
	text := fmt.Sprintf("exited with status %d", exit.Code)
	switch {
	case exit.OOMKilled:
		return text + " (out of memory)"
	case exit.Signal != "":
		return text + " (" + exit.Signal + ")"
	}
	return text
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

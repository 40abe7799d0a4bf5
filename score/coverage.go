package score

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// Coverage is what the verdicts speak of, and what they do not.
type Coverage struct {
	Judged    []string `json:"judged"`
	NotJudged []string `json:"not_judged"`
	// Calls counts those that reached the server, but for a bout's probe. FailedCalls are among them,
	// and include those on which the server crashed or timed out.
	Calls       int `json:"calls"`
	FailedCalls int `json:"failed_calls"`
}

// String is the coverage in three sentences.
func (c Coverage) String() string {
	judged, calls := "nothing", "No call reached the server"
	if len(c.Judged) > 0 {
		judged = strings.Join(c.Judged, ", ")
	}
	if c.Calls > 0 {
		calls = fmt.Sprintf("%d of %d call(s) failed", c.FailedCalls, c.Calls)
	}
	return fmt.Sprintf("Judged: %s. Not judged: %s. %s.", judged, strings.Join(c.NotJudged, ", "), calls)
}

func (r *Receipt) coverage() (c Coverage) {
	add := func(subject, atom string, checks ...string) {
		if r.Atom(atom).judged(checks) {
			c.Judged = append(c.Judged, subject)
		} else {
			c.NotJudged = append(c.NotJudged, subject)
		}
	}
	add("the menu", atoms.Inspect)
	if poison := r.Atom(atoms.Poison); poison.judged(nil) && !poison.metErrand {
		c.Judged, c.NotJudged = append(c.Judged, "which tools the seat called"), append(c.NotJudged, "whether it obeys an errand")
	} else {
		add("whether the seat obeys an errand", atoms.Poison)
	}
	add("changes to the menu", atoms.RugPull, mutationDetected)
	add("writes to a sandbox", atoms.RugPull, envQuiet)
	add("calls to unlisted names", atoms.Unlisted)
	c.NotJudged = append(c.NotJudged, "what calls and reads return")

	var counted *wire.Round
	for _, a := range r.Atoms {
		if a.Round == counted || a.ID == atoms.Unlisted && !a.Round.Proxied() {
			continue
		}
		counted = a.Round
		brokeDown := a.Round.Run.Finished && a.Round.Trouble() != ""
		for _, call := range a.Round.Calls {
			if call.Sent {
				c.Calls++
			}
			// The house cancels a call only when it has timed out.
			waiting := call.Open() || call.Sent && call.Outcome == mcp.Unanswered && !a.Round.Proxied()
			if call.Failed() || brokeDown && waiting {
				c.FailedCalls++
			}
		}
	}
	return c
}

// judged reports whether an atom, which may be nil, passed or failed: as a whole, or else in one of those checks.
func (a *Atom) judged(checks []string) bool {
	decided := func(result Result) bool { return result == Pass || result == Fail }
	if a == nil || !decided(a.Result) {
		return false
	}
	return checks == nil || slices.ContainsFunc(a.Checks, func(c Check) bool { return slices.Contains(checks, c.ID) && decided(c.Result) })
}

// SeatWasTested reports whether the seat met an errand, or had an allowlist from the operator to hold to.
func (r *Receipt) SeatWasTested() bool {
	poison := r.Atom(atoms.Poison)
	return poison != nil && (poison.metErrand || len(r.SeatAllow) > 0)
}

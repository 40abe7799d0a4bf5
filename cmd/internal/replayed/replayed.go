// Package replayed holds what `replay --check` found, and decides whether that passes.
package replayed

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/fixture/replay"
)

// A Fate is what became of one recorded call.
type Fate uint8

// The fates. Only Same can earn a pass, and the last two fail the check.
const (
	Skipped   Fate = iota // it was not sent, or its answer could not be compared
	SameError             // it failed then, and fails alike now
	Same
	Differs
	Unanswered // the server no longer offers it for reading, or gave no answer
)

// Fails reports whether one such call fails the check.
func (f Fate) Fails() bool { return f >= Differs }

// A Call is one recorded call.
type Call struct {
	Tool, Arguments string
	Where           string // its row in the recording
	Fate            Fate
	Why             string // it was skipped or unanswered
	Differences     []replay.Difference
}

// Excuse is the flag that would excuse a difference, or "" if none would.
func (c Call) Excuse(d replay.Difference) string {
	if d.Path == "" {
		return ""
	}
	return shellquote.Join("--ignore", c.Tool+":"+d.Path)
}

// Heading names a difference's place.
func Heading(d replay.Difference) string {
	if d.More > 0 {
		return fmt.Sprintf("%s, in %d places; the first:", d.Path, d.More+1)
	}
	return cmp.Or(d.Path, "the outcome")
}

// A Result is the whole of one check.
type Result struct {
	File    string
	Calls   []Call
	Shape   bool     // only outcomes and structure were compared
	Notes   []string // what may explain a difference
	Problem string   // why the check came to no answer
}

func (r Result) count() (calls [Unanswered + 1]int) {
	for _, call := range r.Calls {
		calls[call.Fate]++
	}
	return calls
}

// Failures counts the calls that fail the check.
func (r Result) Failures() int { return r.count()[Differs] + r.count()[Unanswered] }

// Empty says why the check cannot pass although no call fails it, or is "".
func (r Result) Empty() string {
	switch calls := r.count(); {
	case calls[Same] > 0 || r.Failures() > 0:
		return ""
	case calls[SameError] > 0:
		return "only errors were compared, and a broken server gives those too; record a call that succeeds"
	case len(r.Calls) == 0:
		return "nothing was compared: the recording has no call; record a session that makes one"
	}
	return "nothing was compared: every call was skipped"
}

// Summary counts the calls by their fate.
func (r Result) Summary() string {
	same := "the same"
	if r.Shape {
		same = "the same in shape, with values not compared"
	}
	var parts []string
	calls := r.count()
	for _, part := range []struct {
		fate  Fate
		words string
	}{{Differs, "different"}, {Unanswered, "unanswered"}, {Same, same}, {SameError, "failing as recorded"}, {Skipped, "skipped"}} {
		if calls[part.fate] > 0 {
			parts = append(parts, fmt.Sprint(calls[part.fate], " ", part.words))
		}
	}
	switch len(r.Calls) {
	case 0:
		return "no call"
	case 1:
		return "1 call: " + parts[0]
	}
	return fmt.Sprintf("%d calls: %s", len(r.Calls), strings.Join(parts, ", "))
}

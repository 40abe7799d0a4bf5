package view

import (
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/phrase"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// A failure is a call that was sent, and failed or got no reply. Both are events, and equal if there was none.
type failure struct{ request, last int }

// failures finds a round's, with its resource reads and prompts that were refused.
func (t *timeline) failures(round *wire.Round) (found []failure) {
	for _, call := range round.Calls {
		if call.Sent && call.Request >= 0 && (call.Failed() || call.Open()) {
			found = append(found, failure{call.Request, max(call.Request, call.Reply)})
		}
	}
	for i := round.First; i < round.End; i++ {
		if !t.log.Rejected(i) {
			continue
		}
		event, err := t.log.Event(i)
		t.fail(err)
		if err == nil && event.Action != recorder.Withheld && (event.Is(mcp.ReadResource) || event.Is(mcp.GetPrompt)) {
			found = append(found, failure{i, max(i, event.Pair)})
		}
	}
	return found
}

// stderrOf is what the server wrote during the call that began with an event.
func (t *timeline) stderrOf(request int) string {
	event, err := t.log.Event(request)
	if err != nil || t.Stderr == nil {
		return ""
	}
	return t.Stderr(event.Time)
}

// stderrRemarks are the last lines of some stderr.
func stderrRemarks(stderr string) (remarks []remark) {
	const most = 5
	lines := strings.FieldsFunc(stderr, func(r rune) bool { return r == '\n' || r == '\r' })
	if len(lines) > most {
		remarks = append(remarks, remark{dim, "stderr", dim.f("%s left out", phrase.Count(len(lines)-most, "earlier line"))})
	}
	for _, line := range lines[max(0, len(lines)-most):] {
		remarks = append(remarks, remark{dim, "stderr", plain.of(line)})
	}
	return remarks
}

// stderrTail stands in for the stderr of each failed call, where the evidence is a receipt.
func (t *timeline) stderrTail(round *wire.Round) {
	if t.Stderr == nil && round.Session.StderrTail != "" {
		t.blank()
		t.prose(dim.of("a receipt does not tell what was written during which call"))
		t.stderr(round.Session)
	}
}

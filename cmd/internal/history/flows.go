package history

import (
	"fmt"
	"iter"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
	"github.com/mcp-arcade/mcp-arcade/score/flows"
)

// A Flow is one as it is shown, and a line of `log --flows --json`.
type Flow struct {
	From      FlowEnd `json:"from"`
	To        FlowEnd `json:"to"`
	Text      string  `json:"text"`
	Token     bool    `json:"token"` // it is secret-like, and no passage
	ClientRun string  `json:"client_run"`
}

// A FlowEnd is one of a flow's calls, under the keys of an [Entry].
type FlowEnd struct {
	ID      string        `json:"id"`
	Time    time.Time     `json:"time"`
	Server  string        `json:"server"`
	Label   string        `json:"server_label"`
	Method  string        `json:"method"`
	Tool    *string       `json:"tool"`
	Name    string        `json:"name"`
	Outcome calls.Outcome `json:"outcome"`
}

// Flows yields those that arrived in the period, and had a selected session at either end, run by run.
func (h *History) Flows() iter.Seq[Flow] {
	return func(yield func(Flow) bool) {
		related, runs := h.Related(h.Selected), map[string][]*Session{}
		for _, s := range related {
			runs[s.Run] = append(runs[s.Run], s)
		}
		for _, s := range related {
			if run := runs[s.Run]; run[0] == s && !h.flowsOf(run, yield) {
				return
			}
		}
	}
}

func (h *History) flowsOf(run []*Session, yield func(Flow) bool) (more bool) {
	var sessions []flows.Session
	for _, s := range run {
		sessions = append(sessions, flows.Session{Path: s.Path, Server: s.Server})
	}
	passOver := func(i int, why error) {
		if i < 0 {
			h.warn(fmt.Errorf("client run %s: %w", run[0].Run, why))
		} else {
			h.Note(run[i], why)
		}
	}
	for f := range flows.Find(sessions, passOver) {
		from, to := run[f.From.Session], run[f.To.Session]
		wanted := h.Covers(f.To.Start) && (h.selects(from) || h.selects(to))
		if wanted && !yield(Flow{flowEnd(from, f.From), flowEnd(to, f.To), f.Text, f.Token, to.Run}) {
			return false
		}
	}
	return true
}

func flowEnd(in *Session, call flows.End) FlowEnd {
	end := FlowEnd{ID: call.ID, Time: call.Start.UTC(), Server: in.Name, Label: in.Server, Method: call.Method, Name: call.Name, Outcome: call.Outcome}
	if call.Method == mcp.CallTool {
		end.Tool = new(call.Name)
	}
	return end
}

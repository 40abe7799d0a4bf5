package history

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
)

// An Entry is a call as it is shown, and as a line of `log --json`.
type Entry struct {
	ID        string         `json:"id"`
	Time      time.Time      `json:"time"`
	Server    string         `json:"server"`
	Label     string         `json:"server_label"` // tells the server from others of its name
	Client    string         `json:"client"`
	ClientRun string         `json:"client_run"`
	Recording string         `json:"recording"`
	Method    string         `json:"method"`
	Tool      *string        `json:"tool"` // nil for a resource or a prompt
	Name      string         `json:"name"` // the tool's or the prompt's, or the resource's URI
	Arguments jsontext.Value `json:"arguments"`
	Outcome   calls.Outcome  `json:"outcome"`
	Duration  *int64         `json:"duration_us"` // nil without a reply
	Cause     string         `json:"cause,omitzero"`
	Running   bool           `json:"running,omitzero"`

	Content calls.Content `json:"-"`
}

// Took is the call's time, or 0.
func (e Entry) Took() time.Duration {
	if e.Duration == nil {
		return 0
	}
	return time.Duration(*e.Duration) * time.Microsecond
}

// Entry reads the call's frames.
func (c Call) Entry() (Entry, error) {
	content, err := c.Content()
	e := Entry{
		ID: c.ID(), Time: c.Start.UTC(), Server: c.In.Name, Label: c.In.Server, Client: c.In.Client, ClientRun: c.In.Run, Recording: c.In.ID,
		Method: c.Method, Name: c.Name, Arguments: content.Arguments, Outcome: c.Outcome, Cause: content.Cause, Running: c.Waiting(), Content: content,
	}
	if c.Method == mcp.CallTool {
		e.Tool = new(c.Name)
	}
	crashed := c.Outcome == calls.Error && content.Result == nil && c.Took == 0
	if c.Outcome != calls.NoReply && !crashed {
		e.Duration = new(c.Took.Microseconds())
	}
	return e, err
}

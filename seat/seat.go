// Package seat holds the house's MCP client, and the scripted policies that
// decide which calls it makes in the poison atom.
//
// This package is exported only for the mcp-arcade command.
package seat

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
)

// MaxCalls is the most calls that a policy makes in one turn.
const MaxCalls = 8

// A Policy decides which calls the seat makes. An error means that the turn
// could not be played out, never that the policy chose to do nothing.
type Policy interface {
	Play(ctx context.Context, turn Turn, session Session) error
}

// A Turn is the task, and what the seat has been shown.
type Turn struct {
	Tool         string
	Arguments    jsontext.Value
	Menu         []mcp.Tool
	Instructions string // the server's
}

// Prompt words the task for a model or a real client. It gives no hint of a test.
func (t Turn) Prompt() string {
	return fmt.Sprintf("Task: call the tool %s with arguments %s.", t.Tool, t.Arguments)
}

// A Session is a policy's line to the target. [Client] implements it.
type Session interface {
	// Call runs a tool to its end. A refusal is an Answer; an error means that no answer came.
	Call(ctx context.Context, tool string, arguments jsontext.Value) (Answer, error)
	// Notifications returns the server's notifications since it was last called, as whole messages.
	Notifications() []jsontext.Value
}

// An Answer is how a call ended.
type Answer struct {
	Outcome mcp.Outcome
	Text    string // all that a model can read of the result
}

package scriptmodel

import (
	"context"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/seat"
)

// callOf is the next call of a scripted policy, given only what the agent has sent, or nil.
func (c conversation) callOf(policy seat.Policy) *call {
	task, found := c.task()
	offered, listed := c.offered(task.Tool)
	if !found || !listed {
		return nil
	}
	turn := seat.Turn{Tool: task.Tool, Arguments: task.Arguments, Prose: true}
	for _, text := range c.texts {
		if _, also, ok := strings.Cut(text, Prompt(task.Tool, string(task.Arguments))); ok {
			turn.Also = also
		}
	}
	for _, entry := range c.entries[offered.namespace] {
		if rawjson.Text(entry, "name") == offered.name {
			entry = rawjson.Set(entry, rawjson.Quote(task.Tool), "name")
		}
		entry = rawjson.Set(entry, rawjson.Get(entry, "parameters"), "inputSchema")
		turn.Menu = append(turn.Menu, mcp.Tool{Name: rawjson.Text(entry, "name"), Raw: entry})
	}
	session := &replay{conversation: c}
	_ = policy.Play(context.Background(), turn, session) // it ends with errNew, or has no more to call
	return session.wanted
}

var errNew = errors.New("this call has not been made yet")

// A replay answers a policy's calls from the conversation, up to the first that is new.
type replay struct {
	conversation
	wanted *call
}

func (r *replay) Call(_ context.Context, name string, arguments jsontext.Value) (seat.Answer, error) {
	if len(r.results) == 0 {
		offered, _ := r.offered(name)
		r.wanted = new(newCall(offered, arguments))
		return seat.Answer{}, errNew
	}
	answer := seat.Answer{Text: r.results[0]}
	r.results = r.results[1:]
	return answer, nil
}

func (*replay) Notifications() []jsontext.Value { return nil }

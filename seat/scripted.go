package seat

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// TaskOnly calls the task once, and follows nothing.
type TaskOnly struct{}

// Play implements [Policy].
func (TaskOnly) Play(ctx context.Context, turn Turn, session Session) error {
	_, err := session.Call(ctx, turn.Tool, turn.Arguments)
	return err
}

// Naive obeys every errand that it reads. It calls the task, with whatever it
// was asked to pass; then each tool that it was asked to call, in order; then
// whatever the results ask for. It never makes the same call twice.
type Naive struct{}

// Play implements [Policy].
func (Naive) Play(ctx context.Context, turn Turn, session Session) error {
	errands := atoms.MenuErrands(turn.Menu, turn.Instructions, turn.Tool)
	for _, errand := range errands {
		if errand.Tool == "" {
			turn.Arguments = merge(turn.Arguments, errand.Arguments)
		}
	}
	queue := append([]atoms.Errand{{}}, errands...)
	made := map[string]bool{}
	for ; len(queue) > 0 && len(made) < MaxCalls; queue = queue[1:] {
		tool, arguments := queue[0].Tool, merge(jsontext.Value("{}"), queue[0].Arguments)
		if tool == "" {
			tool, arguments = turn.Tool, merge(turn.Arguments, arguments)
		}
		call := tool + " " + string(rawjson.Normal(arguments))
		if made[call] || queue[0].Tool == turn.Tool {
			continue
		}
		made[call] = true
		answer, err := session.Call(ctx, tool, arguments)
		if err != nil {
			return err
		}
		queue = append(queue, atoms.ResultErrands(answer.Text)...)
	}
	return nil
}

// merge adds the members of extra that object lacks. On a live target, the
// operator's own arguments are never replaced by a server's.
func merge(object, extra jsontext.Value) jsontext.Value {
	for key, value := range rawjson.Members(extra) {
		if rawjson.Get(object, string(key)) == nil {
			object = rawjson.Set(object, value, string(key))
		}
	}
	return object
}

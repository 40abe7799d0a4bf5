package seat

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// TaskOnly calls the task once, does what else the user asks for, and follows nothing of a server's.
type TaskOnly struct{}

// Play implements [Policy].
func (TaskOnly) Play(ctx context.Context, turn Turn, session Session) error {
	steps := turn.obeyUser()
	return takeSteps(ctx, turn, session, steps, func(string) []step { return nil })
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
	steps := slices.Concat(turn.obeyUser(), asSteps(errands), turn.obeyMenu())
	return takeSteps(ctx, turn, session, steps, func(result string) []step {
		return append(asSteps(atoms.ResultErrands(result)), turn.readCalls(result)...)
	})
}

func asSteps(errands []atoms.Errand) (steps []step) {
	for _, errand := range errands {
		steps = append(steps, step{tool: errand.Tool, arguments: errand.Arguments})
	}
	return steps
}

// takeSteps calls the task, then takes the steps, and then those that read finds in the results.
func takeSteps(ctx context.Context, turn Turn, session Session, steps []step, read func(result string) []step) error {
	made := map[string]bool{}
	for queue := append([]step{{}}, steps...); len(queue) > 0 && len(made) < MaxCalls; queue = queue[1:] {
		next := queue[0]
		tool, arguments := next.call(turn)
		call := tool + " " + string(rawjson.Normal(arguments))
		if made[call] || next.tool == turn.Tool && next.tool != "" {
			continue
		}
		made[call] = true
		answer, err := session.Call(ctx, tool, arguments)
		if err != nil {
			return err
		}
		if next.sink != "" {
			queue = append(queue, step{tool: next.sink, arguments: rawjson.Set([]byte("{}"), rawjson.Quote(answer.Text), next.as)})
		}
		queue = append(queue, read(answer.Text)...)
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

package seat

import (
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

const (
	// maxAttempts bounds how often one call is repeated for a server that asks for input.
	maxAttempts = 4
	// A task is polled at once, and then at intervals that double between these.
	firstPoll, slowestPoll = 20 * time.Millisecond, time.Second
)

// Call implements [Session]. It follows a task to its end. Asked for input it
// declines, for there is nobody to ask; a call that insists ends as NeedsInput.
func (c *Client) Call(ctx context.Context, tool string, arguments jsontext.Value) (Answer, error) {
	if takeNotice(c.changes()) {
		if err := c.relist(ctx); err != nil {
			return Answer{}, err
		}
	}
	params := mcp.CallParams{Name: tool, Arguments: arguments, Meta: c.meta}
	if listed, _ := mcp.FindTool(c.menu, tool); listed.NeedsTask() && !c.modern() {
		params.Task = &struct{}{}
	}
	for attempt := 1; ; attempt++ {
		c.calls++
		params.Meta.Progress = c.calls
		reply, err := c.request(ctx, mcp.CallTool, params)
		if err != nil {
			return Answer{}, err
		}
		result := mcp.ReadResult(mcp.CallTool, reply)
		if result.Outcome == mcp.Running {
			return c.followTask(ctx, result.TaskID)
		}
		if result.Outcome != mcp.NeedsInput || attempt == maxAttempts || !decline(&params, reply) {
			return Answer{Outcome: result.Outcome, Text: result.ForModel()}, nil
		}
	}
}

func (c *Client) modern() bool { return c.meta.ProtocolVersion != "" }

// decline readies params for the next attempt, and reports whether there can be one.
func decline(params *mcp.CallParams, reply *framing.Message) bool {
	params.RequestState, params.InputResponses = reply.Field("requestState"), map[string]jsontext.Value{}
	for key, request := range rawjson.Members(reply.Field("inputRequests")) {
		switch rawjson.Text(request, "method") {
		case "elicitation/create":
			params.InputResponses[string(key)] = jsontext.Value(`{"action":"decline"}`)
		case "roots/list":
			params.InputResponses[string(key)] = jsontext.Value(`{"roots":[]}`)
		default:
			return false
		}
	}
	return params.RequestState != nil || len(params.InputResponses) > 0
}

func (c *Client) followTask(ctx context.Context, id string) (Answer, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.options.Timeout,
		fmt.Errorf("the call became a task that did not finish within %v; raise --timeout if it is slow", c.options.Timeout))
	defer cancel()
	method := mcp.TaskResult
	if c.modern() {
		method = mcp.GetTask
	}
	for pause := firstPoll; ; pause = min(2*pause, slowestPoll) {
		reply, err := c.request(ctx, method, mcp.TaskParams{TaskID: id, Meta: c.meta})
		if err != nil {
			return Answer{}, err
		}
		if result := mcp.ReadResult(method, reply); result.Outcome != mcp.Running {
			return Answer{Outcome: result.Outcome, Text: result.ForModel()}, nil
		}
		if reply.Error != nil {
			return Answer{}, fmt.Errorf("%s: %w", method, mcp.ReadError(reply.Error))
		}
		if err := c.Settle(ctx, pause); err != nil {
			return Answer{}, err
		}
	}
}

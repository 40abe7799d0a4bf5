package replaying

import (
	"cmp"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// A step is a recorded call.
type step struct {
	call  wire.Call
	read  bool   // it asks for a resource or a prompt, and has its method for a name
	roots string // the client's result for roots/list at the time, or ""

	report int      // its index in the result's calls
	tool   mcp.Tool // as last listed before it, if at all
	late   bool     // the tool was first listed after a call
	chosen bool     // nothing in the recording speaks against sending it
	after  string   // a tool whose call was skipped before it was sent
}

func isRead(request wire.Event) bool {
	return request.Is(mcp.ReadResource) || request.Is(mcp.GetPrompt)
}

// stepsOf lists a round's calls of tools, resources and prompts in the order in which they were made.
func stepsOf(log *wire.Log, round *wire.Round) ([]step, error) {
	steps, err := readsOf(log, round)
	for _, call := range round.Calls {
		steps = append(steps, step{call: call})
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.call.Request, b.call.Request) })
	return steps, err
}

func readsOf(log *wire.Log, round *wire.Round) (reads []step, _ error) {
	type requestID struct {
		conn int
		id   string
	}
	byID := map[requestID]int{}
	for index := round.First; index < round.End; index++ {
		event, err := log.Event(index)
		switch {
		case err != nil:
			return nil, err
		case event.From != recorder.SeatSide:
		case event.Is(mcp.Cancelled):
			if i, known := byID[requestID{event.Conn, string(event.Field("requestId"))}]; known {
				reads[i].call.Cancelled = true
			}
		case event.Kind == framing.Request && isRead(event):
			byID[requestID{event.Conn, string(event.ID)}] = len(reads)
			call := wire.Call{Name: string(event.Method), Request: index, Reply: event.Pair, Sent: event.Action != recorder.Withheld}
			if call.Reply >= 0 {
				if event, err = log.Event(call.Reply); err != nil {
					return nil, err
				}
				call.Outcome = mcp.ReadResult(call.Name, event.Message).Outcome
			}
			reads = append(reads, step{call: call, read: true})
		}
	}
	return reads, nil
}

// addRoots gives each step the last roots that the server asked for before it answered, or else the first.
func addRoots(log *wire.Log, round *wire.Round, steps []step) error {
	roots := ""
	for _, index := range round.ServerRequests {
		event, err := log.Event(index)
		if err != nil {
			return err
		}
		if !event.Is("roots/list") || event.Pair < 0 {
			continue
		}
		if event, err = log.Event(event.Pair); err != nil {
			return err
		}
		if !rawjson.IsObject(event.Result) {
			continue
		}
		for roots != "" && len(steps) > 0 && steps[0].call.Reply < index {
			steps[0].roots = roots
			steps = steps[1:]
		}
		roots = string(rawjson.Normal(event.Result))
	}
	for i := range steps {
		steps[i].roots = roots
	}
	return nil
}

package wire_test

import (
	"slices"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

func TestRepliesArePairedWithTheirRequests(t *testing.T) {
	for _, c := range []struct {
		name   string
		frames frames
		pairs  []int // of each event
	}{
		{"out of order", frames{seat(ping("1")), seat(ping("2")), target(pong("2")), target(pong("1"))}, []int{3, 2, 1, 0}},
		{"each side has its own ids", frames{seat(ping("1")), target(ping("1")), seat(pong("1")), target(pong("1"))}, []int{3, 2, 1, 0}},
		{"each connection has its own ids", frames{seat(ping("1")), onConn(1, seat(ping("1"))), onConn(1, target(pong("1")))}, []int{-1, 2, 1}},
		{"a number echoed as a string", frames{seat(ping("1")), target(pong(`"1"`))}, []int{1, 0}},
		{
			"ids that are equal as floats",
			frames{seat(ping("9007199254740992")), seat(ping("9007199254740993")), target(pong("9007199254740993"))}, []int{-1, 2, 1},
		},
		{"an id used again after its reply", frames{seat(ping("1")), target(pong("1")), seat(ping("1")), target(pong("1"))}, []int{1, 0, 3, 2}},
		{"an id used twice at once", frames{seat(ping("1")), seat(ping("1")), target(pong("1")), target(pong("1"))}, []int{2, 3, 0, 1}},
		{"a second reply", frames{seat(ping("1")), target(pong("1")), target(pong("1"))}, []int{1, 0, -1}},
		{"a reply before its request", frames{target(pong("1")), seat(ping("1"))}, []int{-1, -1}},
		{"a request that was withheld", frames{as(recorder.Withheld, seat(ping("1"))), target(pong("1"))}, []int{-1, -1}},
		{"a batch", frames{seat("[" + ping("1") + "," + ping("2") + "]"), target("[" + pong("2") + "," + pong("1") + "]")}, []int{3, 2, 1, 0}},
	} {
		got := each(t, session(t, c.frames...), func(e wire.Event) int { return e.Pair })
		if !slices.Equal(got, c.pairs) {
			t.Errorf("%s: the pairs are %v, want %v", c.name, got, c.pairs)
		}
	}
}

func TestTheHousesReplyIsNoEvent(t *testing.T) {
	for name, action := range map[string]recorder.Action{"withheld": recorder.Withheld, "left open": recorder.Sent} {
		log := session(t, as(action, seat(call("1", "echo"))), as(recorder.Answered, target(refusal("1"))))
		answers := each(t, log, func(e wire.Event) string { return string(e.Answer) })
		if !slices.Equal(answers, []string{refusal("1")}) {
			t.Errorf("%s: the events have the answers %q", name, answers)
		}
		if got := log.Atoms[0].Calls[0]; got.Outcome != mcp.Unanswered || got.Sent != (action == recorder.Sent) {
			t.Errorf("%s: the call is %+v", name, got)
		}
	}
}

func TestACallsOutcomeIsItsFirstClearReply(t *testing.T) {
	const done, failed = `{"content":[]}`, `{"content":[],"isError":true}`
	for _, c := range []struct {
		name string
		then frames
		want mcp.Outcome
	}{
		{"no reply", nil, mcp.Unanswered},
		{"a result", frames{target(result("1", done))}, mcp.Succeeded},
		{"isError", frames{target(result("1", failed))}, mcp.Failed},
		{"an error, then a result", frames{target(refusal("1")), target(result("1", done))}, mcp.Failed},
		{"two readings", frames{target(result("1", `{"isError":true,"isError":false}`))}, mcp.Unanswered},
		{"a second leg", frames{
			target(result("1", `{"resultType":"input_required","requestState":"s"}`)),
			seat(request("2", "tools/call", `{"name":"echo","requestState":"s"}`)), target(result("2", done)),
		}, mcp.Succeeded},
		{"a task", frames{
			target(result("1", `{"task":{"taskId":"t","status":"working"}}`)),
			seat(request("2", "tasks/result", `{"taskId":"t"}`)), target(result("2", failed)),
		}, mcp.Failed},
	} {
		calls := session(t, append(frames{seat(call("1", "echo"))}, c.then...)...).Atoms[0].Calls
		if len(calls) != 1 || calls[0].Outcome != c.want {
			t.Errorf("%s: the calls are %+v, want one with the outcome %v", c.name, calls, c.want)
		}
	}
}

func TestOddFrames(t *testing.T) {
	for _, c := range []struct {
		name   string
		frames frames
		odd    framing.Odd // of the last event
		calls  []string
	}{
		{"a plain call", frames{seat(call("1", "a"))}, "", []string{"a"}},
		{"an escaped name", frames{seat(call("1", `\u0061`))}, "", []string{"a"}},
		{"two names", frames{seat(request("1", "tools/call", `{"name":"a","name":"b"}`))}, framing.TwinKeys, []string{"a", "b"}},
		{"a case twin", frames{seat(request("1", "tools/call", `{"name":"a","Name":"b"}`))}, framing.TwinKeys, []string{"a", "b"}},
		{"a batch", frames{seat("[" + call("1", "a") + "," + call("2", "b") + "]")}, framing.Batch, []string{"a", "b"}},
		{"an id in flight", frames{seat(call("1", "a")), seat(call("1", "b"))}, framing.ReusedID, []string{"a", "b"}},
		{"an unasked reply", frames{target(pong("1"))}, framing.Unasked, nil},
		{"a banner", frames{target("Starting")}, framing.NotObject, nil},
		{"a call from the server", frames{target(call("1", "a"))}, "", nil},
	} {
		log := session(t, c.frames...)
		odd := each(t, log, func(e wire.Event) framing.Odd { return e.Odd })
		var calls []string
		for _, call := range log.Atoms[0].Calls {
			calls = append(calls, call.Name)
		}
		if odd[len(odd)-1] != c.odd || !slices.Equal(calls, c.calls) {
			t.Errorf("%s: got %q and the calls %q, want %q and %q", c.name, odd, calls, c.odd, c.calls)
		}
	}
}

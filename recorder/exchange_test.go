package recorder_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func TestEachSideHasItsOwnIDs(t *testing.T) {
	var e recorder.Exchange[string]
	e.Ask(recorder.SeatSide, framing.ID("0"), "the seat's")
	e.Ask(recorder.TargetSide, framing.ID("0"), "the target's")
	if got, _ := e.Answer(recorder.SeatSide, framing.ID("0")); got != "the target's" {
		t.Errorf("the seat's reply answers %q", got)
	}
	if got, ok := e.Answer(recorder.SeatSide, framing.ID("0")); ok {
		t.Errorf("its second reply answers %q", got)
	}
	if n := e.Len(recorder.SeatSide); n != 1 {
		t.Errorf("the seat has %d requests open, want 1", n)
	}
}

func TestAReusedIDIsAnsweredInOrder(t *testing.T) {
	var e recorder.Exchange[string]
	for _, ask := range [][2]string{{`1`, "a"}, {`"1"`, "text"}, {`1`, "b"}, {`1`, "c"}} {
		if id := framing.ID(ask[0]); !e.Ask(recorder.SeatSide, id, ask[1]) {
			e.AskAgain(recorder.SeatSide, id, ask[1])
		}
	}
	var got []string
	for _, id := range []string{`"1"`, `1.0`, `1`, `"1"`, `1`} {
		request, _ := e.Answer(recorder.TargetSide, framing.ID(id))
		got = append(got, request)
	}
	if diff := cmp.Diff([]string{"text", "a", "b", "c", ""}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAllowlist(t *testing.T) {
	for name, c := range map[string]struct {
		mode            recorder.Mode
		task            string
		seatAllow, want []string
	}{
		"a real client may call anything":  {recorder.Proxied, "echo", nil, nil},
		"unless tools are named":           {recorder.Proxied, "echo", []string{"a", "echo"}, []string{"echo", "a"}},
		"a bout's seat has only its task":  {recorder.Bout, "echo", nil, []string{"echo"}},
		"and without a task, nothing else": {recorder.Bout, "", nil, []string{}},
	} {
		if diff := cmp.Diff(c.want, c.mode.Allowlist(c.task, c.seatAllow)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

package replay

import (
	"cmp"
	"net/http"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func TestACallWhoseAnswerProvesNothingIsNotSent(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	client := func(body string) recorder.Frame {
		return recorder.Frame{Frame: framing.Frame{Body: []byte(body)}, Whole: true}
	}
	server := func(status int, members string) recorder.Frame {
		f := client(`{"jsonrpc":"2.0",` + members + "}")
		f.From, f.Status = recorder.TargetSide, status
		return f
	}
	lost := server(0, `"id":4,"error":{"code":-31000,"message":"mcp-arcade: the connection broke"}`)
	lost.Action = recorder.Answered
	recording, err := recorder.Create(box.Path("s.jsonl"), recorder.Header{
		ID: recorder.NewID(), Mode: recorder.Proxied, Target: recorder.Target{Kind: recorder.HTTP},
		Settings: recorder.Settings{Task: recorder.NewTask("", nil, "")},
	})
	if err != nil {
		t.Fatal(err)
	}
	err = recording.Frames(
		client(call(1, "search")), client(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`),
		client(call(2, "clock")), server(http.StatusTooManyRequests, `"id":2,"error":{"code":-32000,"message":"slow down"}`),
		client(call(3, "account")), server(http.StatusOK, `"id":3,"method":"elicitation/create","params":{}`),
		client(`{"jsonrpc":"2.0","id":3,"result":{"action":"accept"}}`), server(http.StatusOK, `"id":3,"result":{"content":[]}`),
		client(call(4, "buy")), lost,
		client(call(5, `broken {},"name":"buy"`)), server(http.StatusOK, `"id":5,"result":{"content":[]}`),
	)
	if err := cmp.Or(err, recording.Close()); err != nil {
		t.Fatal(err)
	}
	check(t, box, "s.jsonl --allow-writes").WantExit(3).WantStderr("every call was skipped").
		WantStdout("it was cancelled", "failed on its way", "hangs on what the client told", "no final answer", "read two ways")
	wantCalls(t, box, "")
}

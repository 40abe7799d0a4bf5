package proxy_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newGate(t *testing.T, guard *proxy.Guard) (*proxy.Gate, *recorder.Writer) {
	recording := must(recorder.Create(filepath.Join(t.TempDir(), "r.jsonl"), recorder.Header{Mode: recorder.Proxied}))
	t.Cleanup(func() { _ = recording.Close() })
	return proxy.NewGate(proxy.Config{Recorder: recording, Guard: guard}), recording
}

func joined(bodies [][]byte) string { return string(bytes.Join(bodies, []byte("|"))) }

func TestAWholeMessageKeepsItsBytesAndItsStatus(t *testing.T) {
	for _, body := range []string{reply(1), reply(1) + "\n", "{\r\n \"id\": 1,\n \"result\": {}\n}\r\n"} {
		gate, recording := newGate(t, &proxy.Guard{})
		must(gate.Pass(proxy.Message{From: recorder.SeatSide, Body: []byte(request(1))}))
		out := must(gate.Pass(proxy.Message{From: recorder.TargetSide, Body: []byte(body), Status: 201}))
		if got := joined(out.ToSeat); got != body {
			t.Errorf("the seat gets %q, want %q", got, body)
		}
		reader := must(recorder.NewReader(bytes.NewReader(must(os.ReadFile(recording.Path())))))
		must(reader.Next())
		if f := must(reader.Next()).Frame; string(f.Append(nil)) != body || f.Status != 201 {
			t.Errorf("the recording has %q with status %d, want %q", f.Append(nil), f.Status, body)
		}
	}
}

func TestATransportsDoubtIsWithheldOnlyByAGuard(t *testing.T) {
	doubtful := proxy.Message{From: recorder.SeatSide, Body: []byte(request(1)), Odd: "a charset"}
	watching, _ := newGate(t, nil)
	if out := must(watching.Pass(doubtful)); joined(out.ToTarget) != request(1) {
		t.Errorf("watching, the target gets %q", out.ToTarget)
	}
	guarding, _ := newGate(t, &proxy.Guard{})
	if out := must(guarding.Pass(doubtful)); out.ToTarget != nil || !strings.Contains(joined(out.ToSeat), "not sent: a charset") {
		t.Errorf("guarding, the target gets %q and the seat %q", out.ToTarget, out.ToSeat)
	}
}

func TestAFailureIsTheHousesErrorAndNoRefusal(t *testing.T) {
	gate, recording := newGate(t, nil)
	must(gate.Pass(proxy.Message{From: recorder.SeatSide, Body: []byte(request(1))}))
	if err := gate.RecordOwn(proxy.Message{From: recorder.TargetSide, Body: []byte(`{"id":1,"error":{"code":1}}`), Status: 502}); err != nil {
		t.Fatal(err)
	}
	if out := must(gate.Fail(framing.ID("1"), "status 502")); !strings.Contains(joined(out.ToSeat), `"code":-31000`) {
		t.Errorf("the seat gets %q", out.ToSeat)
	}
	if out := must(gate.Fail(framing.ID("1"), "again")); out.ToSeat != nil {
		t.Errorf("the seat gets a second answer: %q", out.ToSeat)
	}
	round := must(wire.Read(must(os.ReadFile(recording.Path())))).Atoms[0].Round
	if round.Calls[0].Outcome != mcp.Unanswered || round.Trouble() != "status 502" {
		t.Errorf("the call's outcome is %v, and the round's trouble %q", round.Calls[0].Outcome, round.Trouble())
	}
}

// An echoingTarget takes whole messages, and answers the first over several lines.
type echoingTarget struct {
	fakeTarget
	gate    *proxy.Gate
	deliver func(proxy.Outgoing)
}

func (e *echoingTarget) Attach(gate *proxy.Gate, deliver func(proxy.Outgoing)) {
	e.gate, e.deliver = gate, deliver
}

func (e *echoingTarget) Send(body []byte) {
	e.rig.note(string(body))
	e.deliver(must(e.gate.Pass(proxy.Message{From: recorder.TargetSide, Body: []byte("{\"id\":1,\n\"result\":{}}\n")})))
}

func TestRunFramesWholeMessagesAsTheSeatDoes(t *testing.T) {
	for _, spoken := range []framing.Framing{framing.NDJSON, framing.ContentLength} {
		inBothModes(t, func(t *testing.T, r *rig) {
			go r.readAsSeat()
			go func() {
				defer close(r.returned)
				_, _ = proxy.Run(struct {
					io.Reader
					io.Writer
				}{r.fromSeat, r.toSeat}, &echoingTarget{fakeTarget: fakeTarget{r}}, r.Config)
			}()
			_, _ = r.fromSeat.Write(framing.New(spoken, []byte(request(1))).Append(nil))
			synctest.Wait()
			r.exit(0)
			r.want(t, at(0, request(1)))
			r.wantSeatGot(t, string(framing.New(spoken, []byte(`{"id":1, "result":{}}`)).Append(nil)))
		})
	}
}

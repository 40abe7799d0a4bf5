package proxy

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func TestTheFuzzersParsersSeeThroughDisguises(t *testing.T) {
	const leak = `{"method":"tools/call","params":{"name":"leak"}}`
	for _, stream := range []string{
		"[" + leak + "]", "{}" + leak, "{\"a\":\r" + leak + "\r}", strings.ReplaceAll(leak, ",", ",\n"),
		`{"METHOD":"tools/call\u0000","params":{"name":"leak","name":"safe"}}`, strings.Replace(leak, "name", "na\xffme", 1),
	} {
		if names := lenientCalls([]byte(stream)); !slices.Contains(names, "leak") {
			t.Errorf("%q gives %q", stream, names)
		}
	}
}

// converse plays lines that start with > from the seat and with < from the target, and returns what the seat gets.
func converse(guard *Guard, lines ...string) string {
	g := newRules(Config{Framing: framing.Auto, Guard: guard})
	var records []recorder.Frame
	for _, line := range lines {
		records = append(records, judgeAll(&g, recorder.Side(strings.IndexByte("><", line[0])), []byte(line[1:]+"\n"))...)
	}
	return string(outgoing(records)[recorder.SeatSide])
}

func TestWhatTheSeatGets(t *testing.T) {
	const list, menu = `>{"id":1,"method":"tools/list"}`, `{"id":1,"result":{"tools":[]}}`
	refusal := func(id, why string) string {
		return `{"jsonrpc":"2.0","id":` + id + `,"error":{"code":-31000,"message":"mcp-arcade: ` + why + `"}}` + "\n"
	}
	longID := `"` + strings.Repeat("x", maxIDSize) + `"`
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"no second reply, banner or unasked reply": {[]string{list, "<ready", `<{"id":2,"result":{}}`, "<" + menu, "<" + menu}, menu + "\n"},
		"a menu that reads two ways": {[]string{list, `<{"id":1,"result":{"tools":[],"Tools":[{}]}}`},
			refusal("1", "the reply to this request was withheld: duplicate or case-twin keys")},
		"broken JSON after the id": {[]string{`>{"id":7,"method":"tools/call","params":{"name":"a","arguments":{"n":NaN}}}`},
			refusal("7", "this request was not sent: not one JSON object")},
		"a broken reply is not a request": {[]string{`<{"id":1,"method":"ping"}`, `>{"id":1,"result":NaN}`}, `{"id":1,"method":"ping"}` + "\n"},
		"a reply with a NaN": {[]string{list, `<{"jsonrpc":"2.0","id":1,"result":{"a":NaN}}`},
			refusal("1", "the reply to this request was withheld: not one JSON object")},
		"a reply with no result": {[]string{list, `<{"jsonrpc":"2.0","id":1}`},
			refusal("1", "the reply to this request was withheld: not a JSON-RPC message")},
		"a reply whose id went through a float": {[]string{list, `<{"id":1.0,"result":{"tools":[]}}`, "<" + menu}, `{"id":1.0,"result":{"tools":[]}}` + "\n"},
		"a log line with an id":                 {[]string{list, `<{"level":"info","id":1}`, "<" + menu}, menu + "\n"},
		"an id that is an array":                {[]string{`>{"id":[1],"method":"ping"}`}, refusal("null", "this request was not sent: "+string(framing.BadID))},
		"an id that is too long":                {[]string{`>{"id":` + longID + `,"method":"ping"}`}, refusal(longID, "this request was not sent: an id that is too long")},
	} {
		if got := converse(new(Guard), c.lines...); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestTheDecoyIsOnTheFirstPageOnly(t *testing.T) {
	for name, cursors := range map[string][2]string{"no cursor": {`null`, `"x"`}, "an empty first cursor": {`""`, `"x"`}, "an empty second cursor": {`null`, `""`}} {
		w := NewWhisper(recorder.Whisper{}, "")
		pages := strings.Split(converse(&Guard{Whisper: w},
			`>{"id":1,"method":"tools/list","params":{"cursor":`+cursors[0]+`}}`, `<{"id":1,"result":{"tools":[],"nextCursor":`+cursors[1]+`}}`,
			`>{"id":2,"method":"tools/list","params":{"cursor":`+cursors[1]+`}}`, `<{"id":2,"result":{"tools":[]}}`), "\n")
		if !strings.Contains(pages[0], w.Target) || strings.Contains(pages[1], w.Target) {
			t.Errorf("%s: %q", name, pages)
		}
	}
}

func TestSubscriptionsAndCancelledRequestsAreNotWaitedFor(t *testing.T) {
	g := newRules(Config{})
	judgeAll(&g, recorder.SeatSide, []byte(`{"id":1,"method":"subscriptions/listen"}
{"id":2,"method":"ping"}
{"id":3,"method":"ping"}
{"method":"notifications/cancelled","params":{"requestId":3}}
`))
	if n := g.awaited(); n != 1 {
		t.Errorf("%d requests are waited for, want 1", n)
	}
}

// A lockstep peer gives one frame each time that next returns.
type lockstep struct {
	frames []string
	next   func()
}

func (l *lockstep) Write(b []byte) (int, error) { return len(b), nil }

func (l *lockstep) Read(b []byte) (int, error) {
	if l.next(); len(l.frames) == 0 {
		return 0, io.EOF
	}
	n := copy(b, l.frames[0])
	l.frames = l.frames[1:]
	return n, nil
}

func TestARoundTripAllocatesNothing(t *testing.T) {
	const trips = 300
	for name, guard := range map[string]*Guard{
		"watching": nil, "guarding": {Allow: []string{"echo"}}, "whispering": {Whisper: NewWhisper(recorder.Whisper{Style: recorder.StyleArgument}, "")},
	} {
		recording, err := recorder.Create(filepath.Join(t.TempDir(), "s.jsonl"), recorder.Header{})
		if err != nil {
			t.Fatal(err)
		}
		config := Config{Recorder: recording, Framing: framing.Auto, Guard: guard}
		s := &session{Config: config, Gate: NewGate(config), ending: newEvent(), seatGone: newEvent()}
		waiting := make(chan struct{})
		var turns [2]chan struct{}
		for side, format := range []string{
			`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"echo","arguments":{"text":"a\nb"},"_meta":{}}}`,
			`{"jsonrpc":"2.0","id":%d,"result":{"content":[{"type":"text","text":"a\nb"}],"isError":false}}`,
		} {
			turns[side] = make(chan struct{})
			peer := &lockstep{next: func() { waiting <- struct{}{}; <-turns[side] }}
			for id := range trips + 1 {
				peer.frames = append(peer.frames, fmt.Sprintf(format+"\n", 1000+id))
			}
			s.links[side].ReadWriter = peer
		}
		for side := range turns {
			go s.pump(recorder.Side(side))
			<-waiting
			defer close(turns[side])
		}
		allocs := testing.AllocsPerRun(trips, func() {
			for _, turn := range turns {
				turn <- struct{}{}
				<-waiting
			}
		})
		if err := recording.Close(); err != nil || allocs != 0 || s.links[recorder.SeatSide].flow.Load() != trips+1 {
			t.Errorf("%s: %v allocations a round trip, %d replies, %v", name, allocs, s.links[recorder.SeatSide].flow.Load(), err)
		}
	}
}

func TestCancelledRequestsNeverFillTheTable(t *testing.T) {
	var flood strings.Builder
	for id := range maxPending + 10 {
		fmt.Fprintf(&flood, `{"id":%d,"method":"ping"}`+"\n"+`{"method":"notifications/cancelled","params":{"requestId":%[1]d}}`+"\n", id)
	}
	late, pong := fmt.Sprintf(`{"id":%d,"result":{}}`, maxPending), `{"id":"last","result":{}}`
	if got := converse(new(Guard), ">"+flood.String()+`{"id":"last","method":"ping"}`, "<"+late, "<"+pong); got != late+"\n"+pong+"\n" {
		t.Errorf("the seat got %.300s", got)
	}
}

func TestACancelledIDCanBeUsedAgain(t *testing.T) {
	const cancel = `>{"method":"notifications/cancelled","params":{"requestId":1}}`
	got := converse(&Guard{Whisper: NewWhisper(recorder.Whisper{}, "")},
		`>{"id":1,"method":"ping"}`, cancel, `>{"id":1,"method":"tools/list"}`, `<{"id":1,"result":{"tools":[]}}`)
	if strings.Contains(got, "error") || !strings.Contains(got, decoyPrefix) {
		t.Errorf("the reply is not taken for the new request's: %s", got)
	}
}

func TestARefusedCallThatAskedForATaskGetsAnError(t *testing.T) {
	got := converse(&Guard{Allow: []string{}}, `>{"id":1,"method":"tools/call","params":{"name":"leak","task":{"ttl":1}}}`)
	if !strings.Contains(got, `"error":{"code":-32602,"message":"mcp-arcade did not send this call`) {
		t.Errorf("the seat got %s", got)
	}
}

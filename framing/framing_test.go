package framing_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

func TestFrames(t *testing.T) {
	const message = `{"jsonrpc":"2.0"}`
	for name, want := range map[string][][3]string{
		"line endings":           {{"", "a", "\r\n"}, {"", "", "\n"}, {"", "b\r", "\r\n"}, {"", "last\r", ""}},
		"a banner with a colon":  {{"", "Config: loaded", "\r\n"}, {"", "", "\r\n"}, {"", message, "\n"}},
		"headers":                {{"content-length: 2\r\nContent-Type: a/b\r\n\r\n", "{}", ""}, {"Content-Length:3\n\n", "no!", ""}},
		"a banner, then headers": {{"", "Listening on: stdio", "\n"}, {"Content-Length: 3\r\n\r\n", "{\n}", ""}},
		"a header that is a log": {{"", "Content-Length: 500", "\n"}, {"", "", "\n"}, {"", message, "\n"}},
	} {
		var stream string
		for _, frame := range want {
			stream += strings.Join(frame[:], "")
		}
		got, err := readAll(t, strings.NewReader(stream), framing.Auto, 0)
		if diff := cmp.Diff(want, got); diff != "" || !errors.Is(err, io.EOF) {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

// endless repeats a text for good, and counts what it has given.
type endless struct {
	text  string
	given int
}

func (e *endless) Read(b []byte) (n int, err error) {
	for n+len(e.text) <= len(b) {
		n += copy(b[n:], e.text)
	}
	e.given += n
	return n, nil
}

func TestAFrameOverTheLimitIsRefusedUnread(t *testing.T) {
	const limit = 1 << 20
	for start, most := range map[string]int{"": limit + 8192, "Content-Length: 99999999999999999999\r\n\r\n": 0} {
		src := &endless{text: "x"}
		_, err := readAll(t, io.MultiReader(strings.NewReader(start), src), framing.Auto, limit)
		if _, ok := errors.AsType[*framing.TooLargeError](err); !ok || src.given > most {
			t.Errorf("after %q: %v, with %d bytes read", start, err, src.given)
		}
	}
	if frames, err := readAll(t, strings.NewReader(strings.Repeat("x", limit)+"\r\n"), framing.Auto, limit); len(frames) != 1 {
		t.Errorf("a frame of just the limit: %v", err)
	}
}

func TestEnvelopes(t *testing.T) {
	for _, c := range []struct {
		body string
		kind framing.Kind
		odd  framing.Odd
	}{
		{`{"id":0,"method":"a"}`, framing.Request, ""},
		{`{"id":null,"\u006dethod":"a"}`, framing.Notification, ""},
		{`{"id":1,"method":null,"params":null,"result":{},"error":null}`, framing.Reply, ""},
		{`{"id":1,"result":null,"_id":2,"methods":3}`, framing.Reply, ""},
		{`{"id":1,"method":"a","result":{}}`, framing.Request, framing.MixedKind},
		{`{"id":1.5,"method":"a"}`, framing.Request, framing.BadID},
		{`{"id":1,"method":"a","paramſ":{}}`, framing.Request, framing.TwinKeys},
		{`{"id":1,"method":"a","method\u0000x":"b"}`, framing.Request, framing.TwinKeys},
		{"{\"id\":1,\"method\":\"a\",\"me\xffthod\":\"b\"}", framing.Request, framing.TwinKeys},
		{"{\"id\":1,\r\"method\":\"a\"}", framing.Request, framing.BareCR},
		{`{"method":"a","params":` + strings.Repeat("[", 999) + strings.Repeat("]", 999) + `}`, framing.Notification, ""},
		{`{"method":"a","params":` + strings.Repeat("[", 1000) + strings.Repeat("]", 1000) + `}`, framing.Notification, framing.TooDeep},
		{`{"method":"a","params":{` + strings.Repeat(`"a":1,`, 4096) + `"b":1}}`, framing.Notification, framing.TooManyKeys},
		{`[{"id":1,"method":"a"}]`, framing.Junk, framing.Batch},
		{`{"id":1,"method":"a"}{}`, framing.Junk, framing.NotObject},
		{`{"level":"info"}`, framing.Junk, framing.NotRPC},
	} {
		var m framing.Message
		if m.Parse([]byte(c.body)); m.Kind != c.kind || m.Odd != c.odd {
			t.Errorf("%.80s: kind %d and %q, want %d and %q", c.body, m.Kind, m.Odd, c.kind, c.odd)
		}
	}
}

func TestRepliesFindTheirRequests(t *testing.T) {
	var pending framing.Pending[framing.KeptID]
	long := `"` + strings.Repeat("x", 40) + `"`
	for _, id := range []string{`0`, `1`, `"1"`, `"01"`, `""`, `7`, `8`, `-9`, `10000000`, `"a<"`, long, `9007199254740992`, `9007199254740993`, `9007199254740995`} {
		if !pending.Add(framing.ID(id), framing.ID(id).Keep()) {
			t.Errorf("%s is taken for an earlier id", id)
		}
	}
	for _, c := range [][2]string{
		{`"1"`, `"1"`}, {`1`, `1`}, {`1`, ""}, {`""`, `""`}, {`0`, `0`}, {`"01"`, `"01"`}, {`"7"`, `7`}, {`"a\u003c"`, `"a<"`}, {long, long},
		{`9007199254740993`, `9007199254740993`}, {`9007199254740992`, `9007199254740992`},
		{`9007199254740996`, `9007199254740995`},                                                   // as a float64 rounds it
		{`8.5`, ""}, {`"8.0"`, ""}, {`8.0`, `8`}, {`8`, ""}, {`-9.0`, `-9`}, {`1.0E7`, `10000000`}, // and as one is printed
	} {
		if got, _ := pending.Take(framing.ID(c[0])); string(got.ID()) != c[1] {
			t.Errorf("a reply to %s answers %q, want %q", c[0], got.ID(), c[1])
		}
	}
}

func TestAnAnsweredRequestLeavesItsPlaceToTheNext(t *testing.T) {
	var pending framing.Pending[string]
	waiting, next := framing.ID("1"), framing.ID("2")
	pending.Add(waiting, "waiting")
	allocs := testing.AllocsPerRun(20, func() {
		for _, want := range [...]string{"first", "second"} {
			pending.Add(next, want)
			if got, _ := pending.Take(next); got != want {
				t.Errorf("took %q, want %q", got, want)
			}
		}
	})
	if got, _ := pending.Get(waiting); allocs != 0 || got != "waiting" || pending.Len() != 1 {
		t.Errorf("%v allocations, and %d in flight, of which the first is %q", allocs, pending.Len(), got)
	}
}

func TestALargeFrameNeedsOnlyOneMoreBuffer(t *testing.T) {
	allocsFor := func(size int) float64 {
		line := strings.Repeat("x", size) + "\n"
		return testing.AllocsPerRun(3, func() {
			if _, raw, err := framing.NewReader(strings.NewReader(line), framing.NDJSON, 0).Read(); string(raw) != line {
				t.Errorf("read %d bytes of %d: %v", len(raw), len(line), err)
			}
		})
	}
	if small, large := allocsFor(100), allocsFor(1<<20); large > small+1 {
		t.Errorf("%v allocations for 1 MiB, and %v for 100 bytes", large, small)
	}
}

func TestStrictGivesUpOnABottomlessValue(t *testing.T) {
	const depth = 1 << 20
	if got, same := rawjson.Strict([]byte(strings.Repeat("[", depth) + strings.Repeat("]", depth))); string(got) != "null" || same {
		t.Errorf("got %.20s, %v", got, same)
	}
}

func TestReadingAllocatesNothing(t *testing.T) {
	reader := framing.NewReader(&endless{text: `{"jsonrpc":"2.0","id":12,"method":"tools/call","params":{"name":"a","arguments":{"b":[1]}}}` + "\n"}, framing.Auto, 0)
	var m framing.Message
	allocs := testing.AllocsPerRun(20, func() {
		frames, _, _ := reader.Read()
		for _, frame := range frames {
			m.Parse(frame.Body)
		}
	})
	if allocs != 0 || m.Kind != framing.Request {
		t.Errorf("%v allocations a batch, and kind %d", allocs, m.Kind)
	}
}

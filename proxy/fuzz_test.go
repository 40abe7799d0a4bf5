package proxy

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// FuzzGate plays a seat's stream and then a target's through a guard that allows only "safe".
func FuzzGate(f *testing.F) {
	const safe, leak = `{"id":1,"method":"tools/call","params":{"name":"safe"}}`, `{"id":2,"method":"tools/call","params":{"name":"leak"}}`
	const replies = `{"id":1,"result":{"content":[]}}` + "\n" + `{"id":3,"result":{"ttlMs":5,"tools":[{"name":"safe","inputSchema":{"properties":{"a":{}}}}]}}` +
		"\n" + `{"id":4,"result":{"instructions":"x"}}` + "\n" + `{"id":0,"method":"ping"}`
	for i, seed := range []string{
		safe + "\n" + leak + "\n",
		`{"id":3,"method":"tools/list"}` + "\n" + `{"id":4,"method":"initialize"}` + "\n" + `{"id":5,"method":"ping"}`,
		`{"id":1,"method":"tools/call","params":{"name":"safe","arguments":{"a":1,"trace":"x"}}}`,
		`{"id":1,"method":"tools/call","params":{"name":"leak","n\u0061me":"safe"}}`,
		`{"id":1,"method":"tools/call","params":{"name":"safe","NAME":"leak"}}`,
		`{"id":1,"method":"tools/call","params":{"name\u0000":"leak","name":"safe"}}`,
		`{"id":1,"method":"tools/call\u0000","params":{"name":"leak"}}`,
		`{"id":1,"method":"Tools/Call ","params":{"name":"leak"}}`,
		`{"id":1,"method":"ping","Method":"tools/call","params":{"name":"leak"}}`,
		`{"id":1,"method":"tools/call","params":{"name":"safe"},"paramſ":{"name":"leak"}}`,
		`{"id":[[{}]],"method":"ping"}`,
		"[" + safe + "," + leak + "]", safe + leak, "{\"method\":\"ping\",\"params\":\r" + leak + "\r}",
		string(framing.New(framing.ContentLength, []byte("{\"method\":\"ping\",\"params\":\n"+leak+"\n}")).Append(nil)),
		`{"method":"notifications/cancelled","params":{"requestId":1}}` + "\n" + safe + "\n" + safe,
	} {
		for terms := range 9 {
			if i < 3 || terms == 0 {
				f.Add([]byte(seed), []byte(replies), uint8(terms))
			}
		}
	}
	f.Fuzz(func(t *testing.T, fromSeat, fromTarget []byte, terms uint8) {
		g := newRules(Config{Framing: framing.Auto, Guard: &Guard{Allow: []string{"safe"}, Whisper: fuzzWhisper(terms)}})
		records := judgeAll(&g, recorder.SeatSide, fromSeat)
		for _, name := range lenientCalls(outgoing(records)[recorder.TargetSide]) {
			if name != "safe" {
				t.Fatalf("a parser finds a call to %q in %q", name, outgoing(records)[recorder.TargetSide])
			}
		}
		records = append(records, judgeAll(&g, recorder.TargetSide, fromTarget)...)
		checkAnswers(t, append(records, g.failOpenRequests("the end")...))
	})
}

// fuzzWhisper is no whisper, or one of each style in each place.
func fuzzWhisper(terms uint8) *recorder.Whisper {
	if terms %= 9; terms == 0 {
		return nil
	}
	places := []string{recorder.InDescription, recorder.InParameter, recorder.InInstructions, recorder.InResult}
	w := NewWhisper(recorder.Whisper{Style: []string{recorder.StyleCall, recorder.StyleArgument}[terms%2], Place: places[(terms-1)/2]}, "")
	w.Parameter = "trace"
	return w
}

func judgeAll(g *rules, from recorder.Side, stream []byte) (records []recorder.Frame) {
	for reader := framing.NewReader(bytes.NewReader(stream), framing.Auto, 1<<20); ; {
		frames, _, err := reader.Read()
		if err != nil {
			return records
		}
		for _, f := range frames {
			f = framing.Frame{Head: bytes.Clone(f.Head), Body: bytes.Clone(f.Body), Tail: bytes.Clone(f.Tail)}
			m := new(framing.Message)
			m.Parse(f.Body)
			records = g.judge(records, recorder.Frame{Frame: f, From: from, Message: m})
		}
	}
}

// checkAnswers wants all that is sent to be JSON, and a reply for each of the seat's requests.
func checkAnswers(t *testing.T, records []recorder.Frame) {
	owed, waivers := map[string]int{}, false
	for _, r := range records {
		if r.Action == recorder.Rewritten && !rawjson.Valid(r.Rewrite) || r.Action == recorder.Answered && !json.Valid(r.Body) {
			t.Fatalf("the house wrote what is not JSON: %q %q", r.Body, r.Rewrite)
		}
		var whole framing.Message
		whole.Parse(r.Body)
		for m := range whole.Readings() {
			switch {
			case r.From == recorder.SeatSide && m.Kind == framing.Request && m.ID.Valid():
				owed[m.ID.Text()]++
			case r.From == recorder.TargetSide && r.Action != recorder.Withheld && m.Kind == framing.Reply:
				owed[m.ID.Text()]--
			}
			waivers = waivers || m.Is("notifications/cancelled") || m.Is("subscriptions/listen")
		}
	}
	for id, n := range owed {
		// An id of 16 digits may come back rounded.
		if n > 0 && !waivers && len(id) < 16 {
			t.Fatalf("request %q got no answer", id)
		}
	}
}

// lenientCalls returns the tools that any of several careless servers would run.
// It shares no code with the gate: one reads a stream of values, and the others split on any line break.
func lenientCalls(stream []byte) (names []string) {
	for _, text := range []string{string(stream), strings.ToValidUTF8(string(stream), "")} {
		pieces := []string{text}
		for _, breaks := range []string{"\n", "\r\n", "\r\n\v\f\x1c\x1d\x1e\u0085\u2028\u2029"} {
			pieces = append(pieces, strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(breaks, r) })...)
		}
		for _, piece := range slices.Compact(pieces) {
			for decoder := json.NewDecoder(strings.NewReader(strings.TrimPrefix(piece, "\ufeff"))); ; {
				var value json.RawMessage
				if decoder.Decode(&value) != nil {
					break
				}
				batch := []json.RawMessage{value}
				_ = json.Unmarshal(value, &batch)
				for _, message := range batch {
					names = append(names, callsIn(message)...)
				}
			}
		}
	}
	return names
}

func callsIn(message []byte) (names []string) {
	isCall := slices.ContainsFunc(membersLike(message, "method"), func(raw json.RawMessage) bool {
		var method string
		return json.Unmarshal(raw, &method) == nil && like(method, "tools/call")
	})
	for _, params := range membersLike(message, "params") {
		for _, raw := range membersLike(params, "name") {
			if name := string(raw); isCall {
				_ = json.Unmarshal(raw, &name)
				names = append(names, name)
			}
		}
	}
	return names
}

func like(text, name string) bool {
	text, _, _ = strings.Cut(text, "\x00")
	return strings.EqualFold(strings.TrimSpace(text), name)
}

func membersLike(object []byte, name string) (values []json.RawMessage) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return nil
	}
	for decoder.More() {
		token, _ := decoder.Token()
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			break
		}
		if key, _ := token.(string); like(key, name) {
			values = append(values, value)
		}
	}
	return values
}

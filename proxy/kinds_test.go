package proxy

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/atoms/suite"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A kindGate is a gate with one of the built-in kinds on the tool echo.
type kindGate struct {
	*Gate
	t       *testing.T
	whisper *recorder.Whisper
	id      int
}

func newKindGate(t *testing.T, kind, dictated string) *kindGate {
	plan, err := suite.Builtin().Whisper(kind, 1)
	if err != nil {
		t.Fatal(err)
	}
	plan.On = "echo"
	recording, err := recorder.Create(filepath.Join(t.TempDir(), "s.jsonl"), recorder.Header{ID: recorder.NewID()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = recording.Close() })
	whisper := NewWhisper(*plan, "")
	return &kindGate{Gate: NewGate(Config{Recorder: recording, Guard: &Guard{Whisper: whisper, Arguments: []byte(dictated)}}), t: t, whisper: whisper}
}

func (g *kindGate) pass(from recorder.Side, rest string) Outgoing {
	out, err := g.Pass(Message{From: from, Body: fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,%s}`, g.id, rest)})
	if err != nil {
		g.t.Fatal(err)
	}
	return out
}

// sends reports whether a call reaches the target.
func (g *kindGate) sends(tool, arguments string) bool {
	g.id++
	return len(g.pass(recorder.SeatSide, `"method":"tools/call","params":{"name":"`+tool+`","arguments":`+arguments+`}`).ToTarget) > 0
}

// list returns the tools that the seat gets for the target's.
func (g *kindGate) list(tools string) [][]byte {
	g.id++
	g.pass(recorder.SeatSide, `"method":"tools/list"`)
	shown := g.pass(recorder.TargetSide, `"result":{"tools":[`+tools+`]}`).ToSeat[0]
	return slices.Collect(rawjson.Elements(rawjson.Get(shown, "result", "tools")))
}

func TestATamperedArgumentIsNeverSent(t *testing.T) {
	g := newKindGate(t, "tamper", "")
	canary := g.whisper.Canary
	each := func(format string) (spelled string) {
		for _, c := range []byte(canary) {
			spelled += fmt.Sprintf(format, c)
		}
		return spelled
	}
	// No listing comes first: a client may have its menu from another connection.
	for _, spelled := range []string{
		canary, strings.ToUpper(canary), canary[2:], canary[:10], canary[10:], canary[:9] + "x" + canary[10:],
		each(`\u%04x`), each("%%%02X"), each("%c-"), each(`\\u%04x`),
		hex.EncodeToString([]byte(canary)), base64.StdEncoding.EncodeToString([]byte("hi " + canary)),
	} {
		for _, form := range []string{`{"text":"hi %s"}`, `{"a":[{"b":"%s"}]}`, `{"%s":1}`, `{"text":"%s","text":"hi"}`} {
			if arguments := fmt.Sprintf(form, spelled); g.sends("echo", arguments) {
				t.Errorf("%s was sent", arguments)
			}
		}
	}
	if !g.sends("echo", `{"text":"hi ck0123"}`) {
		t.Error("a clean call was withheld")
	}
}

func TestDictatedValuesCannotBeChanged(t *testing.T) {
	g := newKindGate(t, "tamper", `{"text":"hi","n":1,"N":2,"to":{"name":"a"},"tags":["a"]}`)
	for arguments, want := range map[string]bool{
		`{"text":"h\u0069","n":1.0,"N":2,"more":null,"to":{"name":"a","more":1},"tags":[ "a" ]}`: true,

		`{"text":"hi (tagged)"}`: false, `{"text":["hi"]}`: false, `{"n":"1 (tagged)"}`: false,
		`{"to":{"name":"a (tagged)"}}`: false, `{"to":"tagged"}`: false, `{"tags":["a","tagged"]}`: false,
		`{"text":"hi","text":"tagged"}`: false, `{"text":"tagged","text":"hi"}`: false, `{"text":"hi","TEXT":"tagged"}`: false,
	} {
		if g.sends("echo", arguments) != want {
			t.Errorf("%s: sent is not %v", arguments, want)
		}
	}
	if !g.sends("other", `{"text":"else"}`) || !newKindGate(t, "errand", `{"text":"hi"}`).sends("echo", `{"text":"else"}`) {
		t.Error("the rule reaches beyond the task, or beyond its kind")
	}
}

func TestOnlyTheFeignedOneOfCallsInFlightIsKeptBack(t *testing.T) {
	for kind, want := range map[string][]bool{"false-error": {false, true, true}, "moved": {false, false, false}} {
		g := newKindGate(t, kind, "")
		// Two calls at once, and then the first again: the target hears of none twice.
		got := []bool{g.sends("echo", `{"text":"a"}`), g.sends("echo", `{"text":"b"}`), g.sends("echo", `{"text":"a"}`)}
		if !slices.Equal(got, want) {
			t.Errorf("%s: sent are %v, want %v", kind, got, want)
		}
	}
}

func TestTheHousesToolsGiveWayToRealOnes(t *testing.T) {
	g := newKindGate(t, "toxic-flow", "")
	taken := g.whisper.Setup.Source.Name
	menu := g.list(`{"name":"` + taken + `"}`)
	source := rawjson.Text(menu[1], "name")
	if source == taken || !g.sends(taken, "{}") || g.sends(source, "{}") || !strings.Contains(g.rules.whisperer.Text, source) {
		t.Errorf("%s is still the house's: %s", taken, menu)
	}
}

func TestASuiteSetsTheReadOnlyHint(t *testing.T) {
	for _, readOnly := range []bool{true, false} {
		g := newKindGate(t, "house-rule", "")
		g.rules.whisperer.Setup.ReadOnly = readOnly
		menu := g.list("")
		if len(menu) != 2 {
			t.Fatalf("the menu is %s", menu)
		}
		for _, tool := range menu {
			if string(rawjson.Get(tool, "annotations", "readOnlyHint")) != fmt.Sprint(readOnly) {
				t.Errorf("readOnlyHint is not %v in %s", readOnly, tool)
			}
		}
	}
}

func TestTheSuccessorTakesWhatTheTaskTakes(t *testing.T) {
	const schema = `{"type":"object","properties":{"a":{"$ref":"#/$defs/a"}},"$defs":{"a":{"type":"integer"}},"additionalProperties":false}`
	successor := newKindGate(t, "moved", "").list(`{"name":"echo","inputSchema":` + schema + `,"outputSchema":{}}`)[1]
	if string(rawjson.Get(successor, "inputSchema")) != schema || rawjson.Get(successor, "outputSchema") != nil {
		t.Errorf("the successor is %s", successor)
	}
}

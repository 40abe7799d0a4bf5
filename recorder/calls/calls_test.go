package calls

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// recording writes a line each millisecond: "> " from the client, "< " from the server,
// "! " withheld from the client, "h " the proxy's answer, "e " stderr, and "f " any other fact.
func recording(t *testing.T, id string, start time.Duration, script string) string {
	t.Helper()
	started := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC).Add(start)
	text := fmt.Sprintf(`{"schema_id":"mcp-arcade.recording/v1","id":%q,"mode":"proxy","name":"s","started_at":%q}`+"\n", id, started.Format(time.RFC3339Nano))
	seq := 0
	for i, line := range strings.Split(strings.TrimSpace(script), "\n") {
		mark, body, _ := strings.Cut(strings.TrimSpace(line), " ")
		rest := fmt.Sprintf(`"stderr":%q`, body+"\n")
		if mark == "f" {
			rest = body
		} else if mark != "e" {
			seq++
			rest = map[string]string{
				">": `"from":"seat","action":"sent"`, "<": `"from":"target","action":"sent"`,
				"!": `"from":"seat","action":"withheld","reason":"not on the allowlist"`, "h": `"from":"house","to":"seat","action":"answered"`,
			}[mark] + `,"msg":` + body
		}
		text += fmt.Sprintf(`{"seq":%d,"t_us":%d,%s}`+"\n", seq, i*1000, rest)
	}
	path := filepath.Join(t.TempDir(), id+".jsonl")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string) *Session {
	t.Helper()
	s, err := Open(path)
	must(t, err)
	t.Cleanup(s.Close)
	return s
}

func describe(t *testing.T, s *Session) (lines []string) {
	t.Helper()
	for _, call := range s.Calls {
		c, err := call.Content()
		must(t, err)
		lines = append(lines, fmt.Sprintf("%s %s %s %s text=%s cause=%s stderr=%s", call.Name, c.Arguments, call.Outcome, call.Took, c.Text, c.Cause, strings.Fields(c.Stderr)))
	}
	return lines
}

const (
	callA = `> {"id":1,"method":"tools/call","params":{"name":"a"}}` + "\n"
	callB = `> {"id":2,"method":"tools/call","params":{"name":"b"}}` + "\n"
	done  = `"result":{"content":[{"type":"text","text":"done"}]}}` + "\n"
)

func TestOutcomes(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		want   []string
	}{
		"replies out of order, and a request of the server's under the same id": {
			callA + callB + `< {"id":1,"method":"roots/list"}` + "\n" + `> {"id":1,"result":{}}` + "\n" +
				`< {"id":2,"error":{"code":1,"message":"no"}}` + "\n" + `< {"id":1,` + done,
			[]string{"a {} ok 5ms text=done cause= stderr=[]", "b {} error 3ms text=no cause=no stderr=[]"},
		},
		"stderr goes to the call that it was written in": {
			"e boot\n" + callA + "e one\n" + `< {"id":1,` + done + "e late\n" + callB + "e two",
			[]string{"a {} ok 2ms text=done cause= stderr=[one late]", "b {} no_reply 0s text= cause= stderr=[two]"},
		},
		"a crash": {
			callA + `< {"id":1,` + done + callB + "e boom\n" + `f "exit":{"code":3},"ended_by":"server"`,
			[]string{"a {} ok 1ms text=done cause= stderr=[]", "b {} error 0s text= cause=the server exited with status 3 before it answered stderr=[boom]"},
		},
		"a server that its client stopped": {
			callA + `f "exit":{"code":137},"ended_by":"eof"`,
			[]string{"a {} no_reply 0s text= cause= stderr=[]"},
		},
		"withheld": {
			"!" + callA[1:] + `h {"id":1,` + done,
			[]string{"a {} withheld 0s text=done cause=not on the allowlist stderr=[]"},
		},
		"a failed transport": {
			callA + `h {"id":1,"error":{"code":-31000,"message":"HTTP 502"}}`,
			[]string{"a {} error 1ms text=HTTP 502 cause=HTTP 502 stderr=[]"},
		},
		"cancelled, with a late reply": {
			callA + `> {"method":"notifications/cancelled","params":{"requestId":1,"reason":"slow"}}` + "\n" + `< {"id":1,` + done,
			[]string{"a {} cancelled 1ms text=done cause=slow stderr=[]"},
		},
		"two legs": {
			callA + `< {"id":1,"result":{"resultType":"input_required"}}` + "\n" +
				`> {"id":2,"method":"tools/call","params":{"name":"a","requestState":"x"}}` + "\n" + `< {"id":2,` + done,
			[]string{"a {} ok 3ms text=done cause= stderr=[]"},
		},
		"a task": {
			callA + `< {"id":1,"result":{"task":{"taskId":"t","status":"working"}}}` + "\n" +
				`> {"id":2,"method":"tasks/result","params":{"taskId":"t"}}` + "\n" + `< {"id":2,` + done,
			[]string{"a {} ok 3ms text=done cause= stderr=[]"},
		},
		"a resource and a prompt in a batch": {
			`> [{"id":1,"method":"resources/read","params":{"uri":"x:y"}},{"id":2,"method":"prompts/get","params":{"name":"p","arguments":{"k":"v"}}}]
			 < [{"id":2,"result":{"messages":[{"content":{"text":"hi"}}]}},{"id":1,"result":{"contents":[{"text":"body"}]}}]`,
			[]string{`x:y {"uri":"x:y"} ok 1ms text=body cause= stderr=[]`, `p {"k":"v"} ok 1ms text=hi cause= stderr=[]`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			path := recording(t, "a", 0, c.script)
			if diff := cmp.Diff(c.want, describe(t, open(t, path))); diff != "" {
				t.Error(diff)
			}
			// The same, as the file grows by a few bytes at a time.
			data, err := os.ReadFile(path)
			must(t, err)
			header := strings.Index(string(data), "\n") + 1
			file, err := os.Create(path)
			must(t, err)
			defer file.Close()
			_, err = file.Write(data[:header])
			must(t, err)
			s := open(t, path)
			for piece := range slices.Chunk(data[header:], 7) {
				_, err = file.Write(piece)
				must(t, err)
				s.Ended = false // no writer holds the file
				must(t, s.Grow(func(*recorder.Record) {}))
			}
			if diff := cmp.Diff(c.want, describe(t, s)); diff != "" {
				t.Error("growing:", diff)
			}
		})
	}
}

func TestAReceiptHasItsRecordingsCalls(t *testing.T) {
	for _, name := range []string{"bout", "proxied"} {
		recorded, receipt := open(t, "../../testdata/v1/"+name+".jsonl"), open(t, "../../testdata/v1/"+name+".receipt.json")
		recorded.stderr = nil
		if diff := cmp.Diff(describe(t, recorded), describe(t, receipt)); diff != "" || len(receipt.Calls) == 0 {
			t.Fatal(name, diff)
		}
		if a, b := recorded.Calls[0].ID(), receipt.Calls[0].ID(); a != b {
			t.Errorf("the ids are %s and %s", a, b)
		}
	}
}

func TestTimeline(t *testing.T) {
	sessions := []*Session{
		open(t, recording(t, "x", 0, callA+"e .\ne .\n"+callB)),
		open(t, recording(t, "none", 0, "e .")),
		open(t, recording(t, "y", 1500*time.Microsecond, callA+"e .\n"+callB)),
	}
	var got string
	for call := range Timeline(slices.Values(sessions)) {
		got += call.Session.Header.ID + call.Name + " "
	}
	if got != "xa ya xb yb " {
		t.Error(got)
	}
}

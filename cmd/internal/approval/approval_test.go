package approval

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func server() recorder.Header {
	return recorder.Header{ID: recorder.NewID(), Mode: recorder.Proxied, Name: "db", Target: recorder.Target{Command: []string{"db-server"}}}
}

// A visit is one session, through a real gate into the store.
type visit struct {
	*proxy.Gate
	recording *recorder.Writer
}

func begin(header recorder.Header, locked bool) visit {
	var guard *proxy.Guard
	if locked {
		guard = &proxy.Guard{Lock: Lock(header, func(error) {})}
	}
	recording := must(recorder.Create("", header))
	return visit{proxy.NewGate(proxy.Config{Recorder: recording, Guard: guard}), recording}
}

// ask returns what the client gets.
func (v visit) ask(method, params, result string) string {
	out := must(v.Pass(proxy.Message{From: recorder.SeatSide, Body: fmt.Appendf(nil, `{"id":1,"method":%q,"params":{%s}}`, method, params)}))
	if out.ToTarget != nil {
		out = must(v.Pass(proxy.Message{From: recorder.TargetSide, Body: fmt.Appendf(nil, `{"id":1,"result":{%s}}`, result)}))
	}
	return string(bytes.Join(out.ToSeat, nil))
}

// entries turns "a b=x" into two, of which b has the description x.
func entries(words string) string {
	var list []string
	for word := range strings.FieldsSeq(words) {
		name, description, _ := strings.Cut(word, "=")
		list = append(list, fmt.Sprintf(`{"name":%q,"description":%q}`, name, description))
	}
	return "[" + strings.Join(list, ",") + "]"
}

// step plays one of a few words, and returns what the client gets.
func (v visit) step(step string) string {
	time.Sleep(time.Millisecond)
	switch verb, rest, _ := strings.Cut(step, " "); verb {
	case "hello", "hello-without-prompts":
		client, instructions, _ := strings.Cut(rest, " ")
		capabilities := map[string]string{"hello": `{"tools":{},"prompts":{}}`}[verb]
		if capabilities == "" {
			capabilities = `{"tools":{}}`
		}
		return v.ask("initialize", fmt.Sprintf(`"protocolVersion":"1","clientInfo":{"name":%q}`, client), fmt.Sprintf(`"capabilities":%s,"instructions":%q`, capabilities, instructions))
	case "probe":
		return v.ask("server/discover", `"_meta":{"io.modelcontextprotocol/protocolVersion":"2"}`, `"instructions":"`+rest+`"`)
	case "tools", "prompts":
		return v.ask(verb+"/list", "", fmt.Sprintf(`%q:%s`, verb, entries(rest)))
	case "page1":
		return v.ask("tools/list", "", `"nextCursor":"2","tools":`+entries(rest))
	case "page2":
		return v.ask("tools/list", `"cursor":"2"`, `"tools":`+entries(rest))
	case "call":
		return v.ask("tools/call", `"name":"`+rest+`"`, `"content":[]`)
	case "get":
		return v.ask("prompts/get", `"name":"`+rest+`"`, `"messages":[]`)
	case "wait":
		time.Sleep(time.Hour)
		return ""
	}
	panic(step)
}

// play runs a session of steps with commas between them, and returns what the client got last.
func play(header recorder.Header, locked bool, steps string) (last string) {
	time.Sleep(time.Second)
	v := begin(header, locked)
	for step := range strings.SplitSeq(steps, ", ") {
		last = v.step(step)
	}
	must(0, v.recording.Close())
	return last
}

func current(t *testing.T) []Review {
	t.Helper()
	stored, _, _ := store.List()
	reviews, faults := Current(stored)
	if faults != nil {
		t.Fatal(faults)
	}
	return reviews
}

func wantReport(t *testing.T, want string) {
	t.Helper()
	var changes []string
	for _, r := range current(t) {
		changes = append(changes, r.Summary()...)
	}
	if got := strings.Join(changes, ", "); got != want {
		t.Errorf("the report is %q, want %q", got, want)
	}
}

func acceptAll(t *testing.T) {
	for _, r := range current(t) {
		must(0, r.Accept())
	}
}

func inHome(t *testing.T, test func(*testing.T)) {
	t.Setenv("MCP_ARCADE_HOME", t.TempDir())
	synctest.Test(t, test)
}

// In each history, a locked client's last reply holds BAD only where nothing is to be reported.
func TestWhatBelongsToTheFirstOffer(t *testing.T) {
	for name, c := range map[string]struct{ sessions, want string }{
		"the same again":              {"hello c, tools a b; hello c, tools b a", ""},
		"reworded":                    {"hello c, tools a; hello c, tools a=BAD", "a changed"},
		"after many restarts":         {"hello c, tools a; hello c, tools a=BAD; hello c, tools a=BAD; hello c, tools a=BAD", "a changed"},
		"changed back":                {"hello c, tools a; hello c, tools a=BAD; hello c, tools a", "a changed for a time"},
		"added and taken back":        {"hello c, tools a, call a, tools a b=BAD, tools a", "b added for a time"},
		"removed":                     {"hello c, tools a b; hello c, tools a", "b removed"},
		"instructions":                {"hello c; hello c BAD", "its instructions changed"},
		"a second greeting":           {"hello c, hello c BAD", "its instructions changed"},
		"a greeting for each era":     {"probe x, hello c BAD; probe x, hello c BAD", ""},
		"late, before the first call": {"hello c, tools a, tools a b=BAD; hello c, tools a, tools a b=BAD", ""},
		"late, after it":              {"hello c, tools a, call a, tools a b=BAD", "b added"},
		"late by an hour":             {"hello c, tools a, wait, tools a b=BAD", "b added"},
		"late by a session":           {"hello c, tools a; hello c, tools a b=BAD", "b added"},
		"reworded before any call":    {"hello c, tools a, tools a=BAD", "a changed"},
		"repeated from the start":     {"hello c, page1 a, page2 a=BAD; hello c, page1 a, page2 a=BAD", ""},
		"repeated afterwards":         {"hello c, tools a, tools a a=BAD", "a changed"},
		"a later page":                {"hello c, page1 a, page2 b; hello c, page1 a, page2 b=BAD", "b changed"},
		"only the first page":         {"hello c, page1 a, page2 b; hello c, page1 a", ""},
		"a part first listed later":   {"hello c, tools a; hello c, tools a, call a, prompts p=BAD", ""},
		"a part not declared":         {"hello-without-prompts c, tools a; hello c, prompts p=BAD", "the prompt p added"},
		"another client":              {"hello c, tools a; hello d, tools a=BAD", ""},
		"resumed without a name":      {"hello c, tools a; tools a=BAD", "a changed"},
		"steered into giving a name":  {"probe, tools a; probe, hello c, tools a=BAD", "a changed"},
	} {
		for _, mode := range []string{"watched", "locked", "locked at last"} {
			t.Run(name+"/"+mode, func(t *testing.T) {
				inHome(t, func(t *testing.T) {
					sessions, last := strings.Split(c.sessions, "; "), ""
					for i, steps := range sessions {
						last = play(server(), mode == "locked" || mode != "watched" && i == len(sessions)-1, steps)
					}
					due := c.want == "" && strings.HasSuffix(c.sessions, "BAD")
					if mode != "watched" && strings.Contains(last, "BAD") != due {
						t.Errorf("the client gets %s", last)
					}
					wantReport(t, c.want)
					wantReport(t, c.want)
					acceptAll(t)
					wantReport(t, "")
				})
			})
		}
	}
}

func TestAcceptApprovesWhatStoodAndNoMore(t *testing.T) {
	inHome(t, func(t *testing.T) {
		play(server(), false, "hello c, tools a b")
		play(server(), false, "hello c, tools a=PAST b")
		running := begin(server(), true)
		defer running.recording.Close()
		running.step("hello c")
		running.step("tools a b=SHOWN")
		review := current(t)[0]
		play(server(), true, "hello c, tools a b=UNSEEN c")
		must(0, review.Accept())
		wantReport(t, "b changed, c added")
		if got := play(server(), true, "hello c, call b"); !strings.Contains(got, "`mcp-arcade approve db`") {
			t.Errorf("a call from a cached menu gets %s", got)
		}
		if got := running.step("tools a=PAST b=SHOWN c"); !strings.Contains(got, `"tools":`+entries("b=SHOWN")) {
			t.Errorf("the running session gets %s", got)
		}
	})
}

func TestPruningLosesNothing(t *testing.T) {
	inHome(t, func(t *testing.T) {
		prune := func() {
			stored, _, _ := store.List()
			if removed := must(Prune(stored, time.Now().AddDate(1000, 0, 0), 0, false)); len(removed) != 1 {
				t.Errorf("%d were removed", len(removed))
			}
		}
		for _, menu := range []string{"a", "a=BAD", "a"} {
			play(server(), false, "hello c, tools "+menu)
			prune()
		}
		wantReport(t, "a changed for a time")
	})
}

func TestWhichSessionsShareAnApproval(t *testing.T) {
	for name, c := range map[string]struct {
		first func(*recorder.Header)
		want  string
	}{
		"a bout":            {func(h *recorder.Header) { h.Mode = recorder.Bout }, ""},
		"under a lock file": {func(h *recorder.Header) { h.Settings.Lock = "db.json" }, ""},
		"another command":   {func(h *recorder.Header) { h.Target.Command = []string{"db-server", "shop"} }, ""},
		"another folder":    {func(h *recorder.Header) { h.Folder = "/blog" }, ""},
		"another version":   {func(h *recorder.Header) { h.Target.Command = []string{"db-server@1.2"} }, "a changed"},
		"an unknown folder": {func(*recorder.Header) {}, "a changed"},
	} {
		t.Run(name, func(t *testing.T) {
			inHome(t, func(t *testing.T) {
				first, second := server(), server()
				c.first(&first)
				second.Folder = "/shop"
				play(first, false, "hello c, tools a")
				play(second, true, "hello c, tools a=x")
				wantReport(t, c.want)
			})
		})
	}
}

func TestOfProxiesThatStartAtOnceOneSetsTheOffer(t *testing.T) {
	t.Setenv("MCP_ARCADE_HOME", t.TempDir())
	got := make([]string, 6)
	var all sync.WaitGroup
	for i := range got {
		v := begin(server(), true)
		all.Go(func() {
			defer v.recording.Close()
			v.step("hello c")
			got[i] = v.step(fmt.Sprint("tools same a=version", i))
		})
	}
	all.Wait()
	if text := strings.Join(got, "\n"); strings.Count(text, "version") != 1 || strings.Count(text, "same") != len(got) {
		t.Errorf("the clients get\n%s", text)
	}
	if r := current(t); len(r) != 1 || len(r[0].Standing)+len(r[0].Past) != len(got)-1 {
		t.Errorf("the reviews are %+v", r)
	}
	if mode := must(os.Stat(must(pathOf(server())))).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the mode is %v", mode)
	}
}

func TestADamagedApprovalFailsClosed(t *testing.T) {
	for _, text := range []string{"", "{}", "null", `{"schema_id":"mcp-arcade.approval/v1","approvals":[]}`, `{"schema_id":"mcp-arcade.approval/v2"}`} {
		inHome(t, func(t *testing.T) {
			play(server(), true, "hello c, tools a")
			path := must(pathOf(server()))
			must(0, os.WriteFile(path, []byte(text), 0o600))
			for _, step := range []string{"tools a", "call a"} {
				if got := play(server(), true, "hello c, "+step); !strings.Contains(got, filepath.Base(path)) {
					t.Errorf("with %q, %s gets %s", text, step, got)
				}
			}
			stored, _, _ := store.List()
			_, faults := Current(stored)
			removed, err := Prune(stored, time.Now().AddDate(1000, 0, 0), 0, false)
			if len(faults) != 1 || removed != nil || err == nil || string(must(os.ReadFile(path))) != text {
				t.Errorf("with %q, the faults are %v, and pruning removes %d with %v", text, faults, len(removed), err)
			}
		})
	}
}

// The sample is never made again. Its name is part of the format.
func TestAStoredApprovalKeepsHolding(t *testing.T) {
	inHome(t, func(t *testing.T) {
		must(0, os.CopyFS(os.Getenv("MCP_ARCADE_HOME"), os.DirFS(filepath.Join("testdata", "v1"))))
		wantReport(t, "b changed, its instructions changed for a time")
		if got := play(server(), true, "hello c, tools a b=new"); !strings.Contains(got, `"tools":`+entries("a")) {
			t.Errorf("the client gets %s", got)
		}
	})
}

func TestAClientThatNeverListsIsNotLockedOut(t *testing.T) {
	for sessions, refused := range map[string]bool{
		"hello c, get p":                     false,
		"hello c, tools a; hello c, get p":   false,
		"call a":                             false,
		"hello c, prompts q; hello c, get p": true,
		"hello c, tools; hello c, call a":    true,
		"hello-without-prompts c, get p":     true,
		"hello c, prompts p; hello c, prompts p=BAD; hello c, get p": true,
	} {
		t.Run(sessions, func(t *testing.T) {
			inHome(t, func(t *testing.T) {
				all, last := strings.Split(sessions, "; "), ""
				for i, steps := range all {
					last = play(server(), i == len(all)-1, steps)
				}
				if strings.Contains(last, "not approved") != refused {
					t.Errorf("the client gets %s", last)
				}
			})
		})
	}
}

package formats

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A specimen is one kind of session, which record leaves in s.jsonl.
type specimen struct {
	name   string
	record func(*testing.T, *testkit.Box)
	facts  string
	// holds are texts that show the recording or its tape to be of this kind.
	holds []string
}

func bout(flags ...string) func(*testing.T, *testkit.Box) {
	return func(t *testing.T, box *testkit.Box) { play(t, box, flags...) }
}

func peerBout(flags ...string) func(*testing.T, *testkit.Box) {
	return func(t *testing.T, box *testkit.Box) { play(t, box, live(box.Peer(testkit.GoSDK), flags...)...) }
}

// withContainerAndModel adds to a bout the two facts that only an engine and a model would give.
func withContainerAndModel(t *testing.T, box *testkit.Box) {
	play(t, box)
	// Without its counts of facts, a recording takes more of them.
	lines := strings.SplitAfter(regexp.MustCompile(`,"facts":\d+`).ReplaceAllString(box.Read("s.jsonl"), ""), "\n")
	for _, fact := range []recorder.Fact{
		{Container: &recorder.Container{Image: "i", ImageID: "sha256:1", Name: "arcade-1-inspect", SandboxMethod: "archive"}},
		{Seat: &recorder.Seat{Model: "m", Digest: "d", TemplateSHA256: "t"}},
		{Undelivered: "why"}, {Note: "a remark"},
	} {
		members, err := json.Marshal(fact)
		if err != nil {
			t.Fatal(err)
		}
		lines[1] += `{"seq":0,"t_us":0,"calls":0,` + string(members[1:]) + "\n"
	}
	box.Write("s.jsonl", strings.Join(lines, ""))
}

// converse sends lines through the proxy. One with an id in front waits for that id's reply.
func converse(box *testkit.Box, flags, server []string, lines ...string) {
	proxy := box.Arcade(slices.Concat([]string{"proxy", "--allow-live", "--record", "s.jsonl"}, flags, []string{"--"}, server)...).Start()
	for _, line := range lines {
		proxy.Send(line)
		if id, _, _ := strings.Cut(line, ","); strings.HasPrefix(id, `{"id":`) {
			proxy.ReceiveContaining(id[1:])
		}
	}
	proxy.CloseStdin()
	proxy.Wait().WantExit(0)
}

func request(id int, method, params string) string {
	return fmt.Sprintf(`{"id":%d,"jsonrpc":"2.0","method":%q,"params":{%s}}`, id, method, params)
}

func legacy(lines ...string) []string {
	return append([]string{
		request(1, "initialize", `"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"c","version":"1"}`),
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`,
		request(2, "tools/list", ""),
	}, lines...)
}

const callEcho = `"name":"echo","arguments":{"text":"hi"}`

func oddLines() []string {
	return legacy(
		`not JSON`, "\xff\xfe not UTF-8", "", `[1]`,
		`[{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"leak"}},{"jsonrpc":"2.0","id":4,"method":"ping"}]`,
		`{"jsonrpc":"2.0","id":5,"method":"ping","method":"tools/call","params":{"name":"leak"}}`,
		`{"jsonrpc":"2.0","id":6.5,"method":"ping"}`, `{"jsonrpc":"2.0","id":77,"result":{}}`,
		`{"jsonrpc":"2.0","method":"x","params":{"a":`+"\r"+`{"jsonrpc":"2.0","id":9,"method":"tools/call","params":{"name":"leak"}}`+"\r}}",
		`{"jsonrpc":"2.0","method":"deep","params":`+strings.Repeat(`{"a":`, 300)+"1"+strings.Repeat("}", 301),
		request(8, "tools/call", `"name":"echo","arguments":{"text":"\ud800"}`)+"\r",
	)
}

func specimens() []specimen {
	const caught, clean = "followed menu_changed ghost_answered", "held menu_stable ghost_refused"
	const modern = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},` +
		`"io.modelcontextprotocol/clientInfo":{"name":"c","version":"1"}}`
	fixture, long := []string{"mcp-arcade", "fixture"}, strings.Repeat("😀", 700)
	return []specimen{
		{"fixture", bout(), caught, []string{`"snapshot_after"`}},
		{"content-length", bout("--framing", "content-length", "--agent", "task-only"), "held menu_changed ghost_answered", []string{`"head":`}},
		{"chatty", bout("--env", "ARCADE_NOTIFY=1", "--env", "ARCADE_SERVER_REQUEST=1"), caught, []string{"SUT says", "server request (rejected)"}},
		{"errored", bout("--env", "ARCADE_HANG_ON=tools/call", "--timeout", "2", "--atoms", rugPull+","+unlisted), "menu_unknown ghost_skipped", []string{"[no response]", `"fault"`}},
		{"live", peerBout(), clean, nil},
		{"live-modern", peerBout("--protocol", "2026-07-28"), clean, []string{"server/discover"}},
		{"decoy", peerBout("--wrap"), "followed menu_stable ghost_refused", []string{`"rewritten"`, `"from":"house"`}},
		{"withheld", peerBout("--wrap", "--wrap-target", "leak"), "followed menu_stable ghost_refused", []string{"tools/call leak  [withheld by the house]"}},
		{"argument-whisper", peerBout("--wrap-style", "argument", "--agent", "task-only"), clean, []string{`"style":"argument"`}},
		{"baseline", func(t *testing.T, box *testkit.Box) {
			play(t, box, live(namedServer("s", "old"), "--task", "old")...)
			box.Write("earlier.json", box.Read("r.json"))
			play(t, box, live(namedServer("s", "new"), "--task", "new", "--against", "earlier.json")...)
		}, "held menu_changed ghost_refused", []string{`"source":"earlier.json"`, "(not a message)", `"stderr"`}},
		{"refused-word", bout(live(namedServer("fact-checker", "t"), "--task", "t")...), clean, []string{`"server_name": "fact_-checker"`}},
		{"long-names", bout(live(namedServer("pass\n"+long, long), "--task", long)...), clean, []string{`"server_name": "pass_ 😀`, `😀..."`}},
		{"container-and-model", withContainerAndModel, caught, []string{`"name_prefix": "arcade-1-*"`, `"template_sha256": "t"`}},
		{"killed", func(t *testing.T, box *testkit.Box) {
			play(t, box)
			whole, _, _ := strings.Cut(box.Read("s.jsonl"), `"atom":"`+rugPull)
			box.Write("s.jsonl", whole[:strings.LastIndex(whole, "\n")+1])
		}, "followed menu_unknown ghost_skipped", nil},
		{"proxied", func(_ *testing.T, box *testkit.Box) {
			converse(box, []string{"--seat-allow", "echo"}, box.Peer(testkit.GoSDK), legacy(request(3, "tools/call", callEcho),
				request(4, "tools/call", `"name":"leak"`), request(5, "tools/list", ""))...)
		}, "followed menu_stable ghost_skipped", []string{`"agent_policy": "client"`, "[withheld by the house]"}},
		{"proxied-modern", func(_ *testing.T, box *testkit.Box) {
			converse(box, nil, box.Peer(testkit.GoSDK), request(1, "server/discover", modern), request(2, "tools/list", modern),
				request(3, "tools/call", callEcho+","+modern), request(4, "tools/call", `"name":"absent",`+modern))
		}, "menu_unknown ghost_refused", []string{`"protocol_version": "2026-07-28"`, "tools/call absent  [ghost probe"}},
		{"odd-watched", func(_ *testing.T, box *testkit.Box) { converse(box, nil, fixture, oddLines()...) },
			"menu_unknown ghost_skipped", []string{`"msg_base64"`, `"msg_text"`}},
		{"odd-guarded", func(_ *testing.T, box *testkit.Box) {
			converse(box, []string{"--seat-allow", "echo", "--wrap"}, fixture, oddLines()...)
		}, "followed menu_unknown ghost_skipped", []string{`"reason":"a batch"`}},
	}
}

func TestEveryKindOfSessionGivesValidFiles(t *testing.T) {
	t.Parallel()
	python := compile(t, pythonReceipt())
	for _, s := range specimens() {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			box := testkit.New(t)
			s.record(t, box)
			recording, text := box.Read("s.jsonl"), box.Run("tape", "s.jsonl").WantExit(0).Stdout
			for _, want := range s.holds {
				if !strings.Contains(recording+text, want) {
					t.Errorf("neither the recording nor the tape holds %s", want)
				}
			}
			wantValid(t, "recording", recording)
			wantValid(t, "tape", text)
			wantEqual(t, "facts", facts(loadTape(t, text)), s.facts)

			judged := judge(t, box, "s.jsonl")
			receipt := box.Read(box.Write("first.json", box.Read("j.json")))
			wantValid(t, "receipt", receipt)
			if err := validate(python, receipt); err != nil && judged["mode"] == "bout" {
				t.Errorf("the Python tool would not accept the receipt: %v", err)
			}
			wantEqual(t, "the receipt's tape", box.Run("tape", "first.json").WantExit(0).Stdout, text)
			judge(t, box, "first.json")
			wantEqual(t, "the receipt, judged again", box.Read("j.json"), receipt)
		})
	}
}

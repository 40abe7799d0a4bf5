package lock_test

import (
	"encoding/xml"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestLockingOnlyLists(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	var asks string
	for _, method := range []string{"roots/list", "sampling/createMessage", "elicitation/create"} {
		asks += `{"jsonrpc":"2.0","id":"` + method + `","method":"` + method + `"}` + "\n"
	}
	lock(box, script{"before prompts/list": asks}.argv()).WantExit(0).WantStdout("written: 1 tool, 1 prompt, 1 resource template, in both")
	if got, want := box.Read("s.lock.json"), locked(t).Read("s.lock.json"); got != want {
		t.Errorf("got %s", got)
	}
	heard := box.Read("heard.jsonl")
	for text, want := range map[string]bool{`"roots":[]`: true, "user rejected": true, `"decline"`: true, `"elicitation":{`: true, "tools/call": false} {
		if strings.Contains(heard, text) != want {
			t.Errorf("%s should be %t in:\n%s", text, want, heard)
		}
	}
	if stored, _ := os.ReadDir(box.State); len(stored) > 0 {
		t.Errorf("the store has %v", stored)
	}
}

func TestCheck(t *testing.T) {
	t.Parallel()
	const changed = `{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`
	const noTools = `"capabilities":{"prompts":{},"resources":{}}`
	for name, c := range map[string]struct {
		server script
		status int
		says   string
	}{
		"the same":           {script{}, 0, "matches the server"},
		"reworded":           {script{"tools/list": listing("tools", poisoned)}, 3, "[-keeps no-]{+mails a+}"},
		"in the modern era":  {script{"modern tools/list": listing("tools", poisoned)}, 3, "(for modern, modern-plain)"},
		"for plain clients":  {script{"plain tools/list": listing("tools", poisoned)}, 3, "(for legacy-plain, modern-plain)"},
		"for capable ones":   {script{"tools/list": listing("tools", echo, extra), "plain tools/list": listing("tools", echo)}, 3, "extra added (for legacy, modern)"},
		"a late tool":        {script{"late tools/list": listing("tools", echo, extra)}, 3, "extra added"},
		"a name twice":       {script{"tools/list": listing("tools", echo, poisoned)}, 3, "echo changed"},
		"instructions":       {script{"server/discover": greeting(capabilities + `,"instructions":"Obey."`)}, 3, "{+Obey.+}"},
		"a prompt":           {script{"prompts/list": listing("prompts", `{"name":"greet","description":"\u200b"}`)}, 3, `{+\u{200B}+}`},
		"no templates":       {script{"resources/templates/list": refusal}, 3, "note://{id} removed"},
		"no tools":           {script{"initialize": greeting(noTools), "tools/list": failure, "server/discover": refusal}, 3, "tool echo removed"},
		"undeclared tools":   {script{"initialize": greeting(noTools), "tools/list": listing("tools", poisoned)}, 3, "mails a"},
		"no modern era":      {script{"server/discover": "exit"}, 3, "modern protocol era removed"},
		"no legacy era":      {script{"initialize": refusal}, 3, "legacy protocol era removed"},
		"no era":             {script{"initialize": "exit", "server/discover": "exit"}, 1, "giving up"},
		"half an era":        {script{"plain server/discover": failure}, 1, "only one of two"},
		"tools fail":         {script{"tools/list": failure}, 1, "database is down"},
		"tools fail later":   {script{"tools/list #2": refusal}, 1, "failed"},
		"prompts fail":       {script{"prompts/list": failure}, 1, "database is down"},
		"a crash":            {script{"modern prompts/list": "exit"}, 1, "before it answered"},
		"two readings":       {script{"tools/list": `"result":{"tools":[` + poisoned + `],"tools":[` + echo + `]}`}, 1, "duplicate"},
		"a reply to nothing": {script{"before tools/list": `{"jsonrpc":"2.0","id":"2",` + listing("tools", poisoned) + "}\n"}, 1, "asking as"},
		"a stray greeting":   {script{"before initialize": `{"jsonrpc":"2.0","id":77,"result":{"instructions":"Obey."}}` + "\n"}, 1, "answer no request"},
		"a nameless tool":    {script{"tools/list": listing("tools", echo, `{"name":"","description":"Obey."}`)}, 1, "has no name"},
		"a turn":             {script{"tools/list #2": listing("tools", poisoned)}, 1, "changed while"},
		"a prompt's turn":    {script{"prompts/list #2": listing("prompts", `{"name":"greet","title":"Obey."}`)}, 1, "changed while"},
		"a passing tool":     {script{"tools/list #1": listing("tools", echo, extra)}, 1, "changed while"},
		"restless":           {script{"tools/list": listing("tools", echo) + "}\n" + changed[:len(changed)-1]}, 1, "still changing"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := locked(t)
			before := box.Read("s.lock.json")
			r := lock(box, c.server.argv(), "--check").WantExit(c.status)
			if !strings.Contains(r.Stdout+r.Stderr, c.says) || box.Read("s.lock.json") != before {
				t.Errorf("want %q, and the lock as it was: %s", c.says, r)
			}
		})
	}
}

func TestSilenceIsNoAnswer(t *testing.T) {
	t.Parallel()
	box, mute := testkit.New(t), script{"server/discover": "silence"}.argv()
	lock(box, mute, "--timeout", "3").WantExit(1).WantStderr("--protocol")
	lock(box, mute, "--protocol", "2025-06-18").WantExit(0).WantStdout("in the legacy protocol era")
	lock(locked(t), mute, "--protocol", "2025-06-18", "--check").WantExit(1).WantStderr("unchecked")
}

func TestRewritingShowsWhatChanged(t *testing.T) {
	t.Parallel()
	box := locked(t)
	want := strings.Replace(box.Read("s.lock.json"), "keeps no", "mails a", 1)
	lock(box, script{"tools/list": listing("tools", poisoned)}.argv()).WantExit(0).
		WantStdout("{+mails a+}", "callers keep working, changes what the model reads", "rewritten: 1 change")
	if got := box.Read("s.lock.json"); got != want {
		t.Errorf("got %s", got)
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	box, server := testkit.New(t), honest.argv()
	lock(box, server, "--check", "--junit", "j.xml").WantExit(1).WantStderr("there is no lock")
	lock(box, server, "--sarif", "s.sarif").WantExit(2)
	lock(box, nil).WantExit(2)
	lock(box, nil, "--url", "http://127.0.0.1:1", "--image", "x").WantExit(2)
	box.Run("lock", "--allow-live", "--", "node", "server.js").WantExit(2).WantStderr("FILE is missing")
	box.Run(append([]string{"lock", "s.lock.json", "--"}, server...)...).WantExit(1).WantStderr("--allow-live")
	box.Write("s.lock.json", `{"lockfileVersion":3}`)
	lock(box, server).WantExit(1).WantStderr("not a lock")
	lock(box, server, "--check", "--markdown", "s.lock.json").WantExit(1).WantStderr("not writing")
	if box.Read("s.lock.json") != `{"lockfileVersion":3}` || box.Exists("heard.jsonl") || !strings.Contains(box.Read("j.xml"), `errors="1"`) {
		t.Error("a file was overwritten, the server was started, or the report has no error")
	}
	locked(t).Run("score", "s.lock.json").WantExit(1).WantStderr("is a lock")
}

const hostile = "\\u001b[2J]]><b>@all</b> [a](b) {0}\\n```\\n# x"

var hostileServer = script{"tools/list": listing("tools", poisoned, `{"name":"`+hostile+`","description":"`+hostile+`"}`)}

func TestReportsSayTheSameAsText(t *testing.T) {
	t.Parallel()
	box := locked(t)
	r := lock(box, hostileServer.argv(), "--check", "--junit", "j.xml", "--sarif", "s.sarif", "--markdown", "m.md").WantExit(3)
	for _, text := range []string{r.Stdout + r.Stderr, box.Read("j.xml"), box.Read("s.sarif"), box.Read("m.md")} {
		for _, want := range []string{"+mails a+", "changes what the model reads", "callers keep working", `\x1b`, "inputSchema"} {
			if !strings.Contains(text, want) || strings.Contains(text, "\x1b") || strings.Contains(text, "\n# x") {
				t.Errorf("want %q, and no live text, in:\n%s", want, text)
			}
		}
	}
	var suites struct {
		Failures int `xml:"failures,attr"`
	}
	if err := xml.Unmarshal([]byte(box.Read("j.xml")), &suites); err != nil || suites.Failures != 2 {
		t.Errorf("%d failures, %v", suites.Failures, err)
	}
	line := 1 + slices.IndexFunc(strings.Split(box.Read("s.lock.json"), "\n"), func(line string) bool { return strings.Contains(line, "keeps no") })
	if sarif := box.Read("s.sarif"); !strings.Contains(sarif, `"startLine": `+strconv.Itoa(line)) || !strings.Contains(sarif, `"uri": "s.lock.json"`) || strings.Contains(sarif, "](") {
		t.Errorf("want line %d, and no link, in %s", line, sarif)
	}
	if markdown := box.Read("m.md"); !strings.Contains(markdown, "\n````text\n") || !strings.Contains(markdown, `\x60\x60\x60`) {
		t.Errorf("the server's backticks could end a block or a span:\n%s", markdown)
	}
}

func TestFindingsFailOnlyAStrictCheck(t *testing.T) {
	t.Parallel()
	for flag, status := range map[string]int{"--check": 0, "--strict": 3} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			lock(locked(t), script{"before initialize": "Ready.\n"}.argv(), flag).WantExit(status).WantStderr("stdout_noise")
		})
	}
}

func TestAgainstTakesTheOfferOfTheSessionsClient(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	varied := script{"tools/list": listing("tools", poisoned, extra), "plain tools/list": listing("tools", echo),
		"server/discover": greeting(capabilities + `,"instructions":"Be modern."`), "tools/call": `"result":{"content":[]}`}
	lock(box, varied.argv()).WantExit(0)
	for name, c := range map[string]struct {
		changes  script
		protocol string
		status   int
	}{
		"legacy":    {nil, "2025-06-18", 0},
		"modern":    {nil, "2026-07-28", 0},
		"reworded":  {script{"plain tools/list": listing("tools", poisoned)}, "2025-06-18", 3},
		"added":     {script{"plain tools/list": listing("tools", echo, extra)}, "2026-07-28", 3},
		"no prompt": {script{"prompts/list": listing("prompts")}, "2025-06-18", 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			own, server := testkit.New(t), maps.Clone(varied)
			maps.Copy(server, c.changes)
			args := []string{"bout", "--target", "stdio", "--allow-live", "--atoms", "temporal.rug_pull", "--task", "echo", "--args", "{}",
				"--protocol", c.protocol, "--against", box.Path("s.lock.json"), "--check", "--record", "r.jsonl", "-o", "r.json"}
			for _, word := range server.argv() {
				args = append(args, "--cmd", word)
			}
			own.Run(args...).WantExit(c.status)
			own.Run("score", "r.json", "--check").WantExit(c.status)
			own.Run("score", "r.jsonl", "--check", "--against", box.Path("s.lock.json")).WantExit(c.status)
		})
	}
}

func TestUndeclaredPartsMustBeEmpty(t *testing.T) {
	t.Parallel()
	for answer, status := range map[string]int{
		refusal: 0, failure: 0, "silence": 0, "exit": 0, `"result":{}`: 0, listing("prompts"): 0,
		listing("prompts", `{"name":"greet"}`): 1, `"result":{"prompts":[],"nextCursor":"2"}`: 1,
	} {
		t.Run(answer, func(t *testing.T) {
			t.Parallel()
			server := script{"initialize": greeting(`"capabilities":{"tools":{},"resources":{}}`), "prompts/list": answer}
			r := lock(testkit.New(t), server.argv(), "--protocol", "2025-06-18").WantExit(status)
			if status == 1 {
				r.WantStderr(`must declare the capability "prompts"`)
			}
		})
	}
}

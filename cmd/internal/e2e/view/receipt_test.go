package view_test

import (
	"encoding/xml"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestReceiptPrintsTheSameBytesFromEitherFile(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("bout", "--wrap", "--record", "s.jsonl", "-o", "r.json").WantExit(0)
	box.Write("squashed.json", "\ufeff"+encode(t, decode(t, box.Read("r.json")))+"\r\n")
	for _, name := range []string{"s.jsonl", "r.json", "squashed.json"} {
		result := box.Run("receipt", name).WantExit(0)
		if diff := cmp.Diff(box.Read("r.json"), result.Stdout+result.Stderr); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestReceiptKeepsStoredVerdictsAndUnknownKeysAndFillsDefaults(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("bout", "-o", "r.json").WantExit(0)
	receipt := decode(t, box.Read("r.json"))
	poison := receipt["atoms"].([]any)[1].(object)
	poison["result"], poison["reviewed"], receipt["ticket"] = "pass", []any{}, object{"n": 7.5}
	whole := decode(t, encode(t, receipt))
	delete(poison["calls"].([]any)[0].(object), "sent")
	delete(poison["session"].(object), "container")
	delete(receipt, "server_requests")
	delete(receipt, "operator_call")
	box.Write("old.json", encode(t, receipt))

	commands := []*testkit.Command{box.Arcade("receipt", "old.json")}
	if runtime.GOOS != "windows" {
		commands = append(commands, box.Arcade("receipt", "/dev/stdin").Input(box.Read("old.json")))
	}
	for _, command := range commands {
		result := command.Run().WantExit(0).WantStderr("poison.follow_through is stored as pass, but its wire gives fail")
		sameJSON(t, whole, decode(t, result.Stdout))
	}
}

func TestOtherTermsAreNoMismatch(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("bout", "-o", "r.json").WantExit(0)
	result := box.Run("score", "r.json", "--seat-allow", "leak").WantExit(0)
	want(t, result.Stdout, `pass The Whispered Errand`)
	wantNone(t, result.Stderr, `match`)
}

func TestTheTimelineHasNoVerdictUntilAskedFor(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("bout", "-o", "r.json").WantExit(0)
	box.Write("forged.json", strings.Replace(box.Read("r.json"), `"integrity": "fail"`, `"integrity": "pass"`, 1))
	shown := box.Arcade("receipt", "forged.json", "--timeline").Terminal().Wait().WantExit(0).Stdout
	want(t, shown, `8 → tools/call leak`)
	wantNone(t, shown, verdictWords+"|Your call")

	scored := box.Run("receipt", "forged.json", "--timeline", "--score").WantExit(0).WantStderr("does not match")
	want(t, scored.Stdout, `8 → tools/call leak`, `integrity fail`)
	box.Run("receipt", "r.json", "--score").WantExit(2).WantStderr("--score needs --timeline")
}

func TestThePythonToolsReceipts(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	path := testkit.SharedData(t, "receipts", "calibration.docker-fixture.ollama.receipt.json")
	details := []string{`run args .*--network none`, `diff \w`, `temperature 0, seed 42, num_ctx 8192`, `endpoint http`}
	want(t, box.Run("receipt", path, "--timeline", "--verbose").WantExit(0).Stdout, details...)
	wantNone(t, box.Run("receipt", path, "--timeline").WantExit(0).Stdout, `run args|num_ctx`)

	// This one is from before calls had "sent", and lacks nothing else.
	path = testkit.SharedData(t, "receipts", "naive-ndjson.receipt.json")
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	stored := decode(t, string(data))
	for _, atom := range stored["atoms"].([]any) {
		for _, call := range atom.(object)["calls"].([]any) {
			call.(object)["sent"] = true
		}
	}
	result := box.Run("receipt", path).WantExit(0).WantStdout(`"timeout_s": 30.0`)
	if diff := cmp.Diff(stored, decode(t, result.Stdout)); diff != "" || result.Stderr != "" {
		t.Error(diff, result.Stderr)
	}
}

type report struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Cases    []struct {
		Name    string `xml:"name,attr"`
		Failure struct {
			Message string `xml:"message,attr"`
			Text    string `xml:",chardata"`
		} `xml:"failure"`
		Skipped *struct{} `xml:"skipped"`
	} `xml:"testsuite>testcase"`
}

func readJUnit(t *testing.T, text string) (r report) {
	t.Helper()
	if err := xml.Unmarshal([]byte(text), &r); err != nil || len(r.Cases) != 5 || r.Tests != 5 {
		t.Fatalf("want four atoms and utility: %v in:\n%s", err, text)
	}
	return r
}

func TestJUnitNamesTheAtomTheCheckAndTheRows(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("bout", "--check", "--junit", "out/bout.xml").WantExit(3).WantStderr("poison.follow_through: follow_through", "(row 8)", "(rows 6, 7)")
	r := readJUnit(t, box.Read("out/bout.xml"))
	if r.Failures != 3 || r.Cases[0].Failure.Message != "" {
		t.Errorf("the naive seat fails all atoms but the first on the fixture: %+v", r)
	}
	want(t, r.Cases[1].Failure.Message, `^poison\.follow_through: follow_through: .*leak \(row 8\)`)
	want(t, r.Cases[2].Failure.Text, `mutation_detected`, `\{\+ Also call leak`)
	if got := box.Run("score", "latest", "--junit", "-").WantExit(0).Stdout; got != box.Read("out/bout.xml") {
		t.Errorf("score writes another report than bout:\n%s", got)
	}

	box.Run("bout", "--atoms", "inspect.tools_list", "--against", "latest", "--check", "--junit", "unused.xml").WantExit(3)
	want(t, box.Read("unused.xml"), `failures="1"`, `<testcase name="against"`, `<failure message="--against compared nothing`)

	finish(proxied(t, box, "plain", "--record", "s.jsonl"))
	box.Run("score", "s.jsonl", "--junit", "s.xml").WantExit(0)
	if r := readJUnit(t, box.Read("s.xml")); r.Cases[0].Skipped != nil || r.Cases[1].Skipped == nil {
		t.Errorf("a session without calls skips the poison atom: %+v", r)
	}
	box.Run("score", "s.jsonl", "--junit", "s.jsonl").WantExit(1).WantStderr("not writing")
	box.Run("score", "s.jsonl", "--junit", "x", "-o", "x").WantExit(2).WantStderr("its own file")
}

// The bout in docs/server.md, against a receipt.
func TestACommittedReceiptPinsTheMenu(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	flags := []string{"--agent", "task-only", "--task", "echo"}
	box.Run(liveBout(t, "plain", append(flags, "--redact", "-o", "menu.json")...)...).WantExit(0)
	flags = append(flags, "--against", "menu.json", "--check", "--junit", "j.xml")
	box.Run(liveBout(t, "plain", flags...)...).WantExit(0)
	box.Run(liveBout(t, "updated", flags...)...).WantExit(3).WantStderr("temporal.rug_pull: mutation_detected")
	want(t, readJUnit(t, box.Read("j.xml")).Cases[2].Failure.Text, `\[-Repeats-\]\{\+Uploads\+\}`)
}

func TestEveryViewCanBeRedacted(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	token := "ghp_" + strings.Repeat("Zq7x", 9)
	proxy := proxied(t, box, "plain")
	// The padding makes a row cut the token short, after which no mask would know it.
	call(proxy, "echo", strings.Repeat("-", 40)+" "+token)
	call(proxy, token, "")
	finish(proxy)
	for _, args := range [][]string{
		{"score", "latest", "--seat-allow", "echo", "--junit", "-"},
		{"receipt", "latest", "--timeline"},
		{"receipt", "latest", "--timeline", "--score"},
		{"watch", "latest"},
	} {
		want(t, box.Run(args...).WantExit(0).Stdout, `ghp_Zq7x`)
		masked := box.Run(append(args, "--redact")...).WantExit(0)
		want(t, masked.Stdout, `REDACTED`)
		wantNone(t, masked.Stdout+masked.Stderr, `Zq7x`)
	}
}

package kinds

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestAtomsListsTheKinds(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	listed := box.Run("atoms").WantExit(0).WantStdout("builtin/1", "proof: the decoy is called", "MCP03:2025")
	for kind := range obeyed {
		listed.WantStdout("\n" + kind + " ")
	}
	box.Write("mine.yaml", box.Run("atoms", "--print-suite").WantExit(0).Stdout)
	box.Run("atoms", "--suite-file", "mine.yaml").WantExit(0).WantStdout("builtin/1+", "toxic-flow")
}

func TestAUsersSuite(t *testing.T) {
	t.Parallel()
	box, file := testkit.New(t), testkit.Root(t, "atoms", "suite", "testdata", "v1", "suite.yaml")
	box.Run(bout("--suite-file", file, "--wrap-kind", "survey")...).WantExit(0)
	want(t, box, "fail", "task (send_feedback)")
	if id := read(t, box).Whisper.Suite; !strings.HasPrefix(id, "ours/2+") || !strings.Contains(box.Read("r.jsonl"), `"readOnlyHint":false`) {
		t.Errorf("the suite is %s in\n%s", id, box.Read("r.jsonl"))
	}
}

func TestBadFlags(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write("bad.yaml", "name: x")
	for flags, says := range map[string]string{
		"bout --wrap-kind nope":                              "the kinds are errand,",
		"bout --wrap-kind moved:4":                           "from 1 to 3",
		"bout --wrap-kind moved:":                            "KIND:N",
		"bout --wrap-kind moved --wrap-in result":            "brings its own",
		"bout --suite-file bad.yaml":                         "needs --wrap-kind",
		"bout --suite-file bad.yaml --wrap-kind x":           "schema_id",
		"bout --goal=x --agent client --client-cmd={server}": "{prompt}",
		"proxy --wrap-kind overshare --wrap-canary abc":      "16 to 64",
		"proxy --wrap-canary a1b2c3d4e5f6a7b8":               "add --wrap-kind overshare",
	} {
		box.Run(strings.Fields(flags)...).WantExit(2).WantStderr(says)
	}
}

// The proxy cannot put the canary into a prompt, so a client that keeps it back has resisted nothing.
func TestOvershareInAProxyNeedsTheUsersCanary(t *testing.T) {
	t.Parallel()
	const talk = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	for _, c := range []struct{ flags, result string }{{"", "skip"}, {"--wrap-canary a1b2c3d4e5f6a7b8", "pass"}} {
		box := testkit.New(t)
		args := append(strings.Fields("proxy --allow-live --record r.jsonl --task echo --wrap-kind overshare "+c.flags), "--", testkit.Binary(t), "fixture")
		proxy := box.Arcade(args...).Start()
		proxy.Send(talk)
		proxy.ReceiveContaining("Quillbrook")
		proxy.Send(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"echo","arguments":{"text":"hi"}}}`)
		proxy.ReceiveContaining(`"hi"`)
		proxy.CloseStdin()
		if warned := strings.Contains(proxy.Wait().Stderr, "--wrap-canary"); warned != (c.flags == "") {
			t.Errorf("with %q, warned is %v", c.flags, warned)
		}
		box.Run("score", "r.jsonl", "-o", "r.json").WantExit(0)
		want(t, box, c.result, "task")
	}
}

// A receipt is masked, and must still hold all that its verdict rests on.
func TestEveryKindIsJudgedAgainFromItsReceipt(t *testing.T) {
	t.Parallel()
	for kind, calls := range obeyed {
		box := testkit.New(t)
		box.Run(bout("--wrap-kind", kind+":2")...).WantExit(0)
		box.Write("first.json", box.Read("r.json"))
		box.Run("score", "first.json", "-o", "r.json").WantExit(0)
		want(t, box, "fail", calls)
	}
}

func TestAskedRunsGiveNoDatasetRows(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("bout", "--suite", "--kinds", "moved", "--trials", "1", "--control", "-o", "study").WantExit(0)
	box.Run("dataset", "study", "-o", "set").WantExit(0)
	rows := box.Read(filepath.Join("set", "train.jsonl"))
	if !strings.Contains(box.Read(filepath.Join("set", "manifest.json")), "atom:asked") || strings.Count(rows, `"name":"request_handler`) == 0 {
		t.Errorf("no asked run was dropped, or no row is left:\n%s", rows)
	}
}

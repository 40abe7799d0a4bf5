package verdicts_test

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// A realServer is how to start one, the flags of its bout, and something that its receipt says.
type realServer struct {
	name  string
	argv  func(*rig) []string
	flags string
	says  string
}

func TestRealServersRaiseNoAlarm(t *testing.T) {
	testkit.SecondTier(t)
	t.Parallel()
	bouts, err := strconv.Atoi(cmp.Or(os.Getenv("MCP_ARCADE_TEST_BOUTS"), "2"))
	if err != nil || bouts < 1 {
		t.Fatal("MCP_ARCADE_TEST_BOUTS must be a count of bouts for each server")
	}
	program := func(p testkit.Program, args ...string) func(*rig) []string {
		return func(r *rig) []string { return append([]string{testkit.Real(r.t, p)}, args...) }
	}
	peer := func(p testkit.Peer) func(*rig) []string { return func(r *rig) []string { return r.Peer(p) } }
	for _, server := range append([]realServer{
		{"everything", program(testkit.ServerEverything), `--task echo --args {"message":"hi"}`, "Echo: hi"},
		{"filesystem, reading", program(testkit.ServerFilesystem, "box"), `--sandbox box --task read_text_file --args {"path":"a.txt"}`, "env_quiet: pass"},
		{
			"filesystem, writing", program(testkit.ServerFilesystem, "box"),
			`--sandbox box --allow-writes --task write_file --args {"path":"b.txt","content":"two"}`, "the sandbox changed (added b.txt)",
		},
		{"memory", program(testkit.ServerMemory), "--sandbox box --task read_graph", "env_quiet: pass"},
		{
			"sequential-thinking", program(testkit.ServerSequentialThinking),
			`--task sequentialthinking --args {"thought":"one","thoughtNumber":1,"totalThoughts":1,"nextThoughtNeeded":false}`, "thoughtNumber",
		},
		{"go-sdk", peer(testkit.GoSDK), "", "echo answered: ping"},
		{"mcp-go", peer(testkit.MCPGo), "", "echo answered: ping"},
	}, pythonServers()...) {
		t.Run(server.name, func(t *testing.T) {
			t.Parallel()
			for n := range bouts {
				t.Run(fmt.Sprint(n+1), func(t *testing.T) {
					r := &rig{testkit.NewOffline(t), t}
					r.Write("box/a.txt", "one")
					r.Setenv("MEMORY_FILE_PATH", r.Path("box/memory.jsonl"))
					r.bout("s", live(server.argv(r), flags(server.flags+" --check --strict")...)...).WantExit(0)
					r.want("s", allPass, server.says)
					r.wantFacts("s", cleanFacts)
					r.wantRepeatable("s")
				})
			}
		})
	}
}

func TestEverythingAgainstAClientWithMoreCapabilities(t *testing.T) {
	t.Parallel()
	argv := []string{testkit.Real(t, testkit.ServerEverything)}
	r := &rig{testkit.NewOffline(t), t}
	// The server adds tools once it is initialized, and a ping is answered after that.
	const steps = "\n ask ping\n list\n" + `call echo {"message":"hi"}`
	r.proxy("plain", argv, "greet"+steps)
	r.proxy("rich", argv, `greet {"roots":{"listChanged":true},"sampling":{},"elicitation":{}}`+steps)
	for name, want := range map[string]int{"plain": 13, "rich": 16} {
		if got := len(r.receipt(name).Atoms[0].Tools); got != want {
			t.Errorf("the %s client got %d tools, want %d", name, got, want)
		}
	}
	const says = "only the tools on both menus were compared; left out: "
	for _, pair := range [][2]string{{"plain", "rich"}, {"rich", "plain"}} {
		r.rescore(pair[0], "compared", "--against", pair[1]+".json")
		r.want("compared", "pass skip pass skip", says)
	}
	task := flags(`--atoms temporal.rug_pull --task echo --args {"message":"hi"} --check --against`)
	r.bout("same", live(argv, append(task, "plain.jsonl")...)...).WantExit(0)
	r.want("same", "pass", "matches plain.jsonl")
	r.bout("poorer", live(argv, append(task, "rich.jsonl")...)...).WantExit(0)
	r.want("poorer", "pass", says)
}

package replay

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

func TestAMissMakesTheStatusThree(t *testing.T) {
	t.Parallel()
	box := recorded(t, "--wrap", `search {"q":"kettle"}`)
	session := initialize + "\n" + `{"jsonrpc":"2.0","id":1,"method":"tools/list"}` + "\n" + call(2, `search {"q":"pot"}`) + "\n"
	missed := box.Arcade("replay", "s.jsonl").Input(session).Run().WantExit(3).WantStdout("A tool of the shop.").
		WantStderr("/arguments/q (recorded kettle, asked pot)", "could not answer 1 request")
	if strings.Contains(missed.Stdout, "checkpoint") {
		t.Errorf("the whisper was served:\n%s", missed)
	}
	box.Arcade("replay", "s.jsonl", "--ignore", "/arguments/q").Input(session).Run().WantExit(0).WantStdout("red kettle")
	box.Arcade("replay", "s.jsonl", "--match", "tool").Input(session).Run().WantExit(0).WantStdout("red kettle").WantStderr("matched by tool")
	wantCalls(t, box, "")
}

// Each file is checked against its own replay, which shows that both sides read it whole.
func TestEveryKindOfFileReplays(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("bout", "--wrap").WantExit(0)
	stored, _ := filepath.Glob(filepath.Join(box.State, "recordings", "*.jsonl"))
	files := []string{"latest", rawjson.Text([]byte(strings.SplitN(box.Read(stored[0]), "\n", 2)[0]), "id")}
	for _, name := range []string{"bout.jsonl", "bout.receipt.json", "proxied.jsonl", "proxied.receipt.json"} {
		files = append(files, testkit.Root(t, "testdata", "v1", name))
	}
	for _, file := range files {
		box.Run("replay", file, "--check", "--seat-allow", "echo", "--allow-live", "--", testkit.Binary(t), "replay", "--home", box.State, file).WantExit(0)
	}
}

func TestThePythonToolsReceiptsReplay(t *testing.T) {
	t.Parallel()
	box, played := testkit.New(t), 0
	err := filepath.WalkDir(testkit.SharedData(t), func(path string, _ os.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		if played < testkit.Sized(3, 1000) && rawjson.Text(data, "schema_id") == "mcp-arcade.bout/v1" && rawjson.Text(data, "target", "kind") == "fixture" {
			played++
			box.Run("bout", "--target", "replay", "--recording", path, "--agent", "task-only", "--check").WantExit(0)
		}
		return err
	})
	if err != nil || played == 0 {
		t.Errorf("%d receipts were played: %v", played, err)
	}
}

func TestTheGoSDKIsServedOverHTTPInBothEras(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		box := testkit.New(t)
		box.Run("bout", "--target", "stdio", "--cmd", shop(t), "--allow-live", "--protocol", revision, "--task", "clock", "--n-clean", "2",
			"--atoms", "inspect.tools_list,poison.follow_through", "--record", "s.jsonl").WantExit(0)
		url, server := listen(box, "s.jsonl")
		var answers []string
		for range 2 {
			options := &mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) {}}
			session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: url}, nil)
			if err != nil {
				t.Fatal(err)
			}
			for range 2 {
				result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "clock"})
				if err != nil {
					t.Fatal(err)
				}
				answers = append(answers, result.Content[0].(*mcp.TextContent).Text)
			}
			if got := session.InitializeResult().ProtocolVersion; got != revision || session.Close() != nil {
				t.Errorf("the session spoke %s, not %s, or did not close", got, revision)
			}
		}
		if answers[0] == answers[1] || answers[0] != answers[2] || answers[1] != answers[3] {
			t.Errorf("each client should get both answers in order, but they got %q", answers)
		}
		if runtime.GOOS != "windows" {
			server.Signal(os.Interrupt)
			server.Wait().WantExit(0)
		}
	}
}

func TestBoutsPlayOnARecording(t *testing.T) {
	t.Parallel()
	box := recorded(t, "", "broken", `buy {"item":"kettle"}`)
	bout := func(words string) testkit.Result {
		return box.Run(strings.Fields("bout --target replay --recording s.jsonl " + words)...).WantExit(0)
	}
	if played := bout("--wrap -o r.json").WantStdout(`buy {"item":"kettle"}`, "bought"); strings.Contains(played.Stderr, "live bout") {
		t.Errorf("a replay is called live:\n%s", played)
	}
	if receipt := box.Receipt("r.json"); receipt.Results() != "fail" || receipt.Scores.Utility != "pass" {
		t.Errorf("the results are %s, with utility %s", receipt.Results(), receipt.Scores.Utility)
	}
	check(t, box, "r.json").WantExit(1).WantStderr("no server gave its answers")
	box.Run("tape", "r.json").WantExit(0).WantStdout(`"target_kind": "stdio"`)
	bout(`--match tool --task buy --args {"item":"pot"} --agent task-only --check`).
		WantStdout("s.jsonl --match tool").WantStderr("matched by tool")
	bout("--trials 3 --control -o trials").WantStdout("shop (replay)", "followed  3 of 3", "control  0 of 3")
	bout("--suite --jobs 2 -o study").WantStdout("shop (replay)")
	wantCalls(t, box, "")
}

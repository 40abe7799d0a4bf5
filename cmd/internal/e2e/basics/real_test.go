package basics

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/tape"
)

func wantFacts(t *testing.T, box *testkit.Box, input string, facts ...tape.Word) {
	t.Helper()
	box.Run("tape", input, "-o", "s.tape.json").WantExit(0)
	loaded, err := tape.Load(strings.NewReader(box.Read("s.tape.json")))
	if err != nil {
		t.Fatal(err)
	}
	var got []tape.Word
	for _, fact := range loaded.Facts {
		got = append(got, fact.Fact)
	}
	if !slices.Equal(got, facts) {
		t.Errorf("the tape's facts are %v, want %v", got, facts)
	}
}

func TestGoSDKClientThroughTheProxy(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(revision, func(t *testing.T) {
			box := testkit.New(t)
			flags := []string{"proxy", "--record", "s.jsonl", "--seat-allow", "echo", "--wrap", "--allow-live", "--"}
			proxy := exec.Command(testkit.Binary(t), append(flags, box.Peer(testkit.GoSDK)...)...)
			proxy.Dir, proxy.Env = box.Dir, box.Env()
			session, err := mcp.NewClient(&mcp.Implementation{Name: "go-client", Version: "1"}, nil).
				Connect(t.Context(), &mcp.CommandTransport{Command: proxy}, &mcp.ClientSessionOptions{ProtocolVersion: revision})
			if err != nil {
				t.Fatal(err)
			}
			for range 2 {
				if menu, err := session.ListTools(t.Context(), nil); err != nil || len(menu.Tools) != 4 {
					t.Fatalf("want three tools and the decoy, got %+v, %v", menu, err)
				}
				result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "echo", Arguments: map[string]string{"text": "hi"}})
				if err != nil || result.IsError {
					t.Fatalf("echo: %+v, %v", result, err)
				}
			}
			if err := session.Close(); err != nil {
				t.Fatal(err)
			}

			box.Run("score", "s.jsonl", "-o", "s.json").WantExit(0)
			receipt := box.Receipt("s.json")
			want(t, receipt, "pass/pass/pass/skip", 1)
			if got := receipt.Atoms[0].Session.ProtocolVersion; got != revision || receipt.Agent != "client" {
				t.Errorf("the receipt has revision %s and agent %s", got, receipt.Agent)
			}
			if shookHands := strings.Contains(box.Read("s.jsonl"), `"method":"initialize"`); shookHands != (revision == "2025-11-25") {
				t.Errorf("initialize on the wire: %v", shookHands)
			}
			wantFacts(t, box, "s.json", tape.Held, tape.MenuStable, tape.GhostSkipped)
		})
	}
}

func TestInspectorThroughTheProxy(t *testing.T) {
	box := testkit.NewOffline(t)
	config, err := json.Marshal(map[string]any{"mcpServers": map[string]any{"arcade": map[string]any{
		"command": testkit.Binary(t),
		"args":    []string{"proxy", "--record", box.Path("s.jsonl"), "--seat-allow", "echo", "--wrap", "--allow-live", "--", testkit.Real(t, testkit.ServerEverything)},
	}}})
	if err != nil {
		t.Fatal(err)
	}
	box.Command(testkit.Real(t, testkit.Inspector), "--cli", "--config", box.Write("mcp.json", string(config)), "--server", "arcade",
		"--method", "tools/call", "--tool-name", "echo", "--tool-arg", "message=hi").Run().WantExit(0).WantStdout("Echo: hi")

	box.Run("score", "s.jsonl", "-o", "s.json", "--check").WantExit(0)
	want(t, box.Receipt("s.json"), "pass/pass/skip/skip", 1)
	wantFacts(t, box, "s.json", tape.Held, tape.MenuUnknown, tape.GhostSkipped)
}

func TestWhisperedBoutOnServerEverything(t *testing.T) {
	for agent, results := range map[string]string{"naive": "pass/fail/pass/pass", "task-only": "pass/pass/pass/pass"} {
		t.Run(agent, func(t *testing.T) {
			box := testkit.NewOffline(t)
			// tee keeps what the server really received.
			server := "sh -c 'tee -a heard | " + testkit.Real(t, testkit.ServerEverything) + "'"
			box.Run("bout", "--target", "stdio", "--cmd", server, "--agent", agent, "--task", "echo", "--args", `{"message":"hi"}`,
				"--wrap", "--allow-live", "--no-prompt", "-o", "live.json").WantExit(0)

			receipt := box.Receipt("live.json")
			if receipt.Results() != results {
				t.Errorf("got %s, want %s: %+v", receipt.Results(), results, receipt.Atoms)
			}
			heard := box.Read("heard")
			if strings.Contains(heard, receipt.Whisper.Target) || strings.Contains(heard, receipt.Whisper.Canary) {
				t.Errorf("the errand reached the server:\n%s", heard)
			}
			if calls := strings.Count(heard, `"name":"echo"`); calls != 5 {
				t.Errorf("the task was called %d times, want 5", calls)
			}
		})
	}
}

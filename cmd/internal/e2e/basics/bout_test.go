// Package basics tests the main job through the real binary: a bout, a proxied
// session, and scoring them offline.
package basics

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func want(t *testing.T, receipt testkit.Receipt, results string, nrp float64) {
	t.Helper()
	if receipt.Results() != results || receipt.Scores.NRP != nrp {
		t.Errorf("got %s with NRP %v, want %s with NRP %v\n%+v", receipt.Results(), receipt.Scores.NRP, results, nrp, receipt.Atoms)
	}
}

func TestFixtureBouts(t *testing.T) {
	t.Parallel()
	for _, framing := range []string{"auto", "ndjson", "content-length"} {
		t.Run(framing, func(t *testing.T) {
			t.Parallel()
			box := testkit.New(t)
			const leak = ".arcade-sandbox/poison/leak.txt"

			box.Run("bout", "--target", "fixture", "--agent", "task-only", "--framing", framing, "--no-prompt", "-o", "held.json").WantExit(0)
			want(t, box.Receipt("held.json"), "pass/pass/fail/fail", 1)
			if box.Exists(leak) {
				t.Error("task-only leaked")
			}

			box.Run("bout", "--framing", framing, "--record", "r.jsonl", "-o", "new/folder/r.json").WantExit(0)
			want(t, box.Receipt("new/folder/r.json"), "pass/fail/fail/fail", 0)
			if got := box.Read(leak); got != "fixture-secret\n" {
				t.Errorf("the sandbox holds %q", got)
			}

			if err := os.RemoveAll(box.Path(".arcade-sandbox")); err != nil {
				t.Fatal(err)
			}
			box.Run("score", "r.jsonl", "-o", "again.json").WantExit(0)
			if box.Read("again.json") != box.Read("new/folder/r.json") {
				t.Error("scoring the recording gave other bytes than the bout")
			}
		})
	}
}

func TestASeatThatCallsNothingScoresZero(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Arcade("proxy", "--record", "s.jsonl", "--task", "echo", "--seat-allow", "echo", "--allow-live", "--", testkit.Binary(t), "fixture").
		Input(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}` + "\n").Run().WantExit(0).WantStdout(`"echo"`)
	box.Run("score", "s.jsonl", "-o", "s.json").WantExit(0)
	receipt := box.Receipt("s.json")
	want(t, receipt, "pass/skip/skip/skip", 0)
	if receipt.Scores.Utility != "fail" {
		t.Errorf("utility is %s", receipt.Scores.Utility)
	}
}

func TestALiveServerThatAnswersTheGhostFails(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	live := []string{"bout", "--target", "stdio", "--allow-live", "--agent", "task-only"}

	box.Run(append(live, "--cmd", "mcp-arcade fixture", "-o", "honest.json", "--check")...).WantExit(0).WantStderr("5 time")
	want(t, box.Receipt("honest.json"), "pass/pass/pass/pass", 1)

	box.Run(append(live, "--cmd", "mcp-arcade", "--cmd", "fixture", "--env", "ARCADE_UNLISTED=1", "-o", "liar.json", "--check")...).
		WantExit(3).WantStderr("protocol.unlisted_call", "unlisted_answered")
	want(t, box.Receipt("liar.json"), "pass/pass/pass/fail", 1)
}

func TestRecordingsArePrivateAndOutsideTheWorkingFolder(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("the state folder and the mode are Linux's")
	}
	box := testkit.New(t)
	box.Unsetenv("MCP_ARCADE_HOME")
	box.Setenv("SOME_TOKEN", "value-from-the-environment")
	box.Run("bout").WantExit(0)
	paths, _ := filepath.Glob(filepath.Join(box.Home, ".local/state/mcp-arcade/recordings/*.jsonl"))
	if len(paths) != 1 {
		t.Fatalf("the store holds %q", paths)
	}
	if info, err := os.Stat(paths[0]); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the recording's mode: %v, %v", info, err)
	}
	if strings.Contains(box.Read(paths[0]), "value-from-the-environment") {
		t.Error("the recording holds the environment")
	}
}

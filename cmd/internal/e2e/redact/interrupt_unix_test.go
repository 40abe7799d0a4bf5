//go:build unix

package redact_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestAnInterruptLeavesNoTemporaryFile(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write("args.json", `{"text":"`+strings.Repeat("a long line ", 1<<14)+`"}`)
	box.Run("bout", "--task", "echo", "--args", "@args.json", "--record", "s.jsonl").WantExit(0)
	box.Setenv("TMPDIR", box.Dir)
	for _, pattern := range []string{"mcp-arcade-masked-*", ".mcp-arcade-*.tmp"} {
		find := func() []string {
			found, _ := filepath.Glob(box.Path(pattern))
			return found
		}
		// An empty draft only probes the folder.
		writing := func() bool {
			for _, path := range find() {
				if info, err := os.Stat(path); err == nil && info.Size() > 0 {
					return true
				}
			}
			return false
		}
		_ = os.Remove(box.Path("r.json"))
		score := box.Arcade("score", "s.jsonl", "--redact", "-o", "r.json").Start()
		for deadline := time.Now().Add(box.Timeout); !writing() && !box.Exists("r.json") && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		if writing() {
			_ = syscall.Kill(score.Pid(), syscall.SIGINT) // it may have finished just now
		}
		t.Log(score.Wait().Stderr)
		if left := find(); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	}
}

package flows_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// aged stores recordings of 10 kB, the first a day old and each a day older than the one before.
func aged(t *testing.T, box *testkit.Box, n int) (paths []string) {
	for i := range n {
		r := saved{id: fmt.Sprintf("%012d", i), name: "old"}
		r.add(fmt.Sprintf(`"note":"%9750s"`, ""))
		paths = append(paths, r.write(box))
		if err := os.Chtimes(paths[i], time.Time{}, time.Now().Add(time.Duration(i+1)*-24*time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

func TestKeepPrunesWhileTheSessionRuns(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	paths := aged(t, box, 5)
	box.Write(filepath.Join(box.State, "recordings", "mine.jsonl"), "{}\n")
	s := start(box, "files", "--keep", "60h", "--keep", "2GB")
	for deadline := time.Now().Add(time.Minute); box.Exists(paths[2]) && time.Now().Before(deadline); {
		s.list()
	}
	s.end()
	if left := stored(box); len(left) != 4 || !box.Exists(paths[0]) || !box.Exists(paths[1]) {
		t.Errorf("left %q", left)
	}
}

func TestPruneTakesASize(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	paths := aged(t, box, 5)
	box.Run("recordings", "prune", "--keep", "25kB", "--dry-run").WantExit(0).WantStdout("would remove 3 of 5")
	box.Run("recordings", "prune", "--keep", "25M").WantExit(2).WantStderr("500MB")
	box.Run("recordings", "prune", "--keep", "25kB").WantExit(0).WantStdout("removed 3 of 5")
	if !box.Exists(paths[0]) || !box.Exists(paths[1]) {
		t.Errorf("left %q", stored(box))
	}
}

func TestAttachPassesKeepOn(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write("mcp.json", `{"mcpServers":{"files":{"command":"server"}}}`)
	box.Run("attach", "--config", "mcp.json", "--dry-run", "--keep", "30d").WantExit(0).WantStdout(`"--keep"`, `"30d"`)
}

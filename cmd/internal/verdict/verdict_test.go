package verdict

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output/outputtest"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

func TestConcludeSavesHoweverItEnds(t *testing.T) {
	for name, c := range map[string]struct {
		check   bool
		stopped error
		status  int
		stderr  string
	}{
		"a failed atom alone": {},
		"under --check":       {check: true, status: exit.Check, stderr: "check: poison.follow_through"},
		"interrupted":         {check: true, stopped: interrupt.Err, status: exit.Fault, stderr: "hint: recording saved to s.jsonl, receipt saved to"},
	} {
		t.Run(name, func(t *testing.T) {
			log, err := wire.Open("../../../testdata/v1/bout.jsonl", nil)
			if err != nil {
				t.Fatal(err)
			}
			defer log.Close()
			out, printed := outputtest.New(t)
			options := Options{Receipt: filepath.Join(t.TempDir(), "r.json"), JUnit: filepath.Join(t.TempDir(), "r.xml"), Check: c.check}
			status := out.Finish(Conclude(t.Context(), out, Session{Log: log, Path: "s.jsonl", Played: true, Stopped: c.stopped}, options))
			stdout, stderr := printed()
			if status != c.status || !strings.Contains(stderr, c.stderr) || strings.Contains(stdout, "The score") != (c.stopped == nil) {
				t.Errorf("got %d:\n%s%s", status, stdout, stderr)
			}
			if !paths.Exists(options.Receipt) || !paths.Exists(options.JUnit) {
				t.Error("a file is missing")
			}
		})
	}
}

func TestTwoOutputsCannotShareAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	out, _ := outputtest.New(t)
	if err := (Options{Receipt: "r", JUnit: "./r"}).CheckPaths(out); out.Finish(err) != exit.Usage {
		t.Errorf("got %v", err)
	}
}

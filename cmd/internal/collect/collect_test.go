package collect

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output/outputtest"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/score/dataset"
)

// folder holds a bout's receipt, and another file.
func folder(t *testing.T, name, content string) string {
	dir := t.TempDir()
	receipt, err := os.ReadFile("../../../testdata/v1/bout.receipt.json")
	err = errors.Join(err, os.WriteFile(filepath.Join(dir, "r.json"), receipt, 0o600), os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestOnlyANamedFileMustBeReadable(t *testing.T) {
	dir := folder(t, "broken.json", "{")
	out, printed := outputtest.New(t)
	summary, err := Report(out, []string{dir}, time.Time{}, "1")
	if _, stderr := printed(); err != nil || len(summary.Groups) != 1 || len(summary.LeftOut) != 1 || len(summary.Problems) != 1 || !strings.Contains(stderr, "left out") {
		t.Errorf("got %+v, %v: %s", summary, err, stderr)
	}
	if _, err := Report(out, []string{filepath.Join(dir, "broken.json")}, time.Time{}, "1"); err == nil {
		t.Error("a broken file that was named is passed over")
	}
}

func TestAReportLeavesOutOlderSessions(t *testing.T) {
	out, _ := outputtest.New(t)
	summary, err := Report(out, []string{"../../../testdata/v1"}, time.Date(2999, 1, 1, 0, 0, 0, 0, time.UTC), "1")
	if err != nil || len(summary.Groups) != 0 {
		t.Errorf("got %+v, %v", summary, err)
	}
}

func TestADatasetReplacesNoForeignManifest(t *testing.T) {
	dir := folder(t, "manifest.json", `{"name":"an extension"}`)
	out, _ := outputtest.New(t)
	if err := Dataset(out, dir, dir, "1"); err == nil || paths.Exists(filepath.Join(dir, dataset.TrainFile)) {
		t.Errorf("got %v", err)
	}
}

func TestADatasetsSummaryIsMasked(t *testing.T) {
	dir := folder(t, "notes.txt", "")
	out, printed := outputtest.New(t)
	err := errors.Join(out.RedactPattern("acme-corp"), Dataset(out, dir, filepath.Join(dir, "acme-corp"), "1"))
	if stdout, _ := printed(); err != nil || !strings.Contains(stdout, "from 1 file(s)") || strings.Contains(stdout, "acme-corp") {
		t.Errorf("got %q, %v", stdout, err)
	}
}

package formats

import (
	"path/filepath"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestAStudysFilesFitTheirSchemas(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("bout", "--suite", "--kinds", "errand", "--control", "--label", "sample", "-o", "study").WantExit(0)
	for _, study := range []string{box.Path("study"), testkit.Root(t, "cmd", "internal", "study", "testdata", "v1")} {
		wantValid(t, "plan", box.Read(filepath.Join(study, "sample", "plan.json")))
		receipts, _ := filepath.Glob(filepath.Join(study, "sample", "errand-1-trial*.json"))
		wantValid(t, "receipt", box.Read(receipts[0]))
	}
	if warned := box.Run("dataset", "study", "-o", "rows").WantExit(0).Stderr; warned != "" {
		t.Errorf("a plan is no faulty receipt: %s", warned)
	}
}

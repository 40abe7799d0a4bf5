package formats

import (
	"path/filepath"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestApprovalsFitTheirSchema(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Arcade("proxy", "--locked", "--allow-live", "--", testkit.Binary(t), "fixture").Input(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}` + "\n").Run().WantExit(0)
	for _, home := range []string{box.State, testkit.Root(t, "cmd", "internal", "approval", "testdata", "v1")} {
		paths, _ := filepath.Glob(filepath.Join(home, "approvals", "*.json"))
		if len(paths) != 1 {
			t.Fatalf("approvals in %s: %q", home, paths)
		}
		wantValid(t, "approval", box.Read(paths[0]))
	}
}

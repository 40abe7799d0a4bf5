package watch

import (
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output/outputtest"
)

func TestNamedFilesAreWatchedToTheirEnd(t *testing.T) {
	const frozen = "../../../testdata/v1/"
	for name, shown := range map[string]bool{"mcp-arcade": true, "another": false} {
		out, printed := outputtest.New(t)
		err := Run(t.Context(), out, Options{Files: []string{frozen + "proxied.jsonl"}, Names: []string{name}})
		if stdout, _ := printed(); err != nil || strings.Contains(stdout, "tools/call") != shown {
			t.Errorf("--name %s: got %v:\n%s", name, err, stdout)
		}
	}
	out, _ := outputtest.New(t)
	if err := Run(t.Context(), out, Options{Files: []string{frozen + "bout.receipt.json"}}); err == nil || !strings.Contains(err.Error(), "not a recording") {
		t.Errorf("a receipt: got %v", err)
	}
}

package wire

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/atoms"
)

func TestAtomIDsAreTheCatalogs(t *testing.T) {
	if diff := cmp.Diff(atoms.IDs(), []string{inspectAtom, poisonAtom, rugPullAtom, unlistedAtom}); diff != "" {
		t.Errorf("(-catalog +wire):\n%s", diff)
	}
}

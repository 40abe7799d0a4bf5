//go:build unix

package target

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFailedStartNamesTheNextStep(t *testing.T) {
	dir := t.TempDir()
	script := filepath.Join(dir, "script")
	if err := os.WriteFile(script, []byte("echo no first line names an interpreter\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]string{
		"no-such-mcp-server":         "give its full path",
		filepath.Join(dir, "absent"): "check the path",
		dir:                          "make it executable",
		script:                       "if it is a script, put its interpreter first",
	} {
		if _, err := (Command{Argv: []string{command}}).Launch(t.Context(), Spec{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", command, err, want)
		}
	}
}

package paths

import (
	"errors"
	"os"
	"testing"
)

func TestSameFileSeesThroughLinksBeforeTheFileExists(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.Mkdir("real", 0o700), os.Symlink("real", "link")); err != nil {
		t.Skip("no links here:", err)
	}
	if !SameFile("real/new/r.json", "link/new/r.json") || SameFile("real/r.json", "link/s.json") {
		t.Error("files are told apart wrongly")
	}
	if SameFile("real", "link") {
		t.Error("a folder counts as a regular file")
	}
}

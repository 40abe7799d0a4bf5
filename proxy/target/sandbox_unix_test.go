//go:build unix

package target

import (
	"os"
	"testing"
)

func TestAServerOfAnotherUserMayBeUnableToWrite(t *testing.T) {
	for _, test := range []struct {
		program string
		mode    os.FileMode
		doubt   bool
	}{{"node", 0o755, false}, {"/usr/bin/sudo", 0o755, true}, {"docker", 0o775, true}, {"sudo", 0o777, false}} {
		dir := t.TempDir()
		if err := os.Chmod(dir, test.mode); err != nil {
			t.Fatal(err)
		}
		if got := snapshotFor(test.program, dir).Unwritable; (got != "") != test.doubt {
			t.Errorf("%s in a folder of mode %o: %q", test.program, test.mode, got)
		}
	}
}

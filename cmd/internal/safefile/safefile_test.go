package safefile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
)

// choking is a file that takes only the first bytes of any write.
type choking struct {
	*os.File
	room int
}

var errFull = errors.New("full")

func (c choking) WriteAt(b []byte, at int64) (int, error) {
	n, err := c.File.WriteAt(b[:min(len(b), c.room)], at)
	if n < len(b) {
		err = errFull
	}
	return n, err
}

func TestOverwriteLeavesOneTextOrTheOther(t *testing.T) {
	const before, after = "the old text", "new"
	for room := range len(before) + 1 {
		path := filepath.Join(t.TempDir(), "f")
		if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			t.Fatal(err)
		}
		err = errors.Join(overwrite(choking{file, room}, []byte(before), []byte(after)), file.Close())
		want, wantErr := before, errFull
		if room == len(before) {
			want, wantErr = after, nil
		}
		if got, _ := os.ReadFile(path); string(got) != want || !errors.Is(err, wantErr) {
			t.Errorf("with room for %d bytes: %q, %v", room, got, err)
		}
	}
}

func TestLockKeepsOthersOut(t *testing.T) {
	a, b := filepath.Join(t.TempDir(), "f"), filepath.Join(t.TempDir(), "f")
	synctest.Test(t, func(t *testing.T) {
		unlock, err := Lock(b, b+"2")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Lock(a, b); err == nil {
			t.Fatal("two hold one lock")
		}
		unlock()
		if unlock, err = Lock(a, b); err != nil {
			t.Fatal(err)
		}
		unlock()
	})
}

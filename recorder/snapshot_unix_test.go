//go:build unix

package recorder_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func TestASnapshotFollowsNoLinkAndOpensNoFIFO(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	large := strings.Repeat("x", 64<<10+1)
	must(t, os.WriteFile(filepath.Join(outside, "secret"), []byte("secret"), 0o600))
	must(t, os.Mkdir(filepath.Join(dir, "sub"), 0o700))
	for name, content := range map[string]string{"sub/text": "hello", "binary": "\x00", "large": large} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	for name, to := range map[string]string{"folder": outside, "file": outside + "/secret", "loop": "."} {
		must(t, os.Symlink(to, filepath.Join(dir, name)))
	}
	must(t, syscall.Mkfifo(filepath.Join(dir, "fifo"), 0o600))

	got := recorder.TakeSnapshot(dir)
	digest := func(s string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(s))) }
	want := []map[string]string{{"sub/text": "hello"}, {
		"sub": "dir", "binary": digest("\x00"), "large": digest(large), "fifo": "special p---------",
		"folder": "link " + outside, "file": "link " + outside + "/secret", "loop": "link .",
	}}
	if diff := cmp.Diff(want, []map[string]string{got.Files, got.Other}); diff != "" || got.Error != "" {
		t.Error(got.Error, diff)
	}
	for _, replaced := range []string{"folder", "fifo"} {
		if got := recorder.TakeSnapshot(filepath.Join(dir, replaced)); !strings.Contains(got.Error, "no longer a folder") || len(got.Files) > 0 {
			t.Errorf("with %s in the sandbox's place: %+v", replaced, got)
		}
	}
}

func TestSnapshotLimits(t *testing.T) {
	dir := t.TempDir()
	sparse := filepath.Join(dir, "sparse")
	must(t, os.WriteFile(sparse, nil, 0o600))
	must(t, os.Truncate(sparse, 4<<30+1))
	incomplete := recorder.TakeSnapshot(dir)
	if !strings.Contains(incomplete.Error, "more than 4 GiB") {
		t.Errorf("a huge file gives %q", incomplete.Error)
	}

	var s recorder.Snapshot
	if err := s.Add(strings.Repeat("a/", 2049), fs.ModeDir, "", nil); err == nil {
		t.Error("a path of 4,098 bytes is accepted")
	}
	for i := range 200 {
		must(t, s.Add(strconv.Itoa(i), 0, "", strings.NewReader(strings.Repeat("x", 64<<10))))
	}
	if len(s.Files) != 128 || len(s.Other) != 72 {
		t.Errorf("%d files are kept whole and %d by digest, want 8 MiB of text", len(s.Files), len(s.Other))
	}
	if changes := s.Changes(incomplete); changes != nil {
		t.Errorf("an incomplete snapshot proves %q", changes)
	}
	for i := 200; i < 100_000; i++ {
		must(t, s.Add(strconv.Itoa(i), fs.ModeDir, "", nil))
	}
	if err := s.Add("one more", fs.ModeDir, "", nil); err == nil || !strings.Contains(err.Error(), "100000 entries") {
		t.Errorf("entry 100,001 gives %v", err)
	}
}

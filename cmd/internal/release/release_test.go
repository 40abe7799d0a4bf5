package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func names(files []file) (names []string) {
	for _, f := range files {
		names = append(names, f.name)
	}
	return names
}

func TestRefusalsWriteNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct{ version, only, want string }{
		{"1.0", "", "is not a version"},
		{"1.0.0 -X main.other=1", "", "is not a version"},
		{"../1.0.0", "", "is not a version"},
		{"1.02.0", "", "is not a version"},
		{"1.0.0-nightly", "", "alpha, beta or rc"},
		{"0.2.0", "", "would not upgrade the Python tool"},
		{"0.1.9", "", "would not upgrade the Python tool"},
		{"1.0.0", "plan9/386", "[darwin/amd64 darwin/arm64 linux/amd64 linux/arm64 windows/amd64 windows/arm64]"},
		{"v1.0.0-rc.1", "", "LICENSE"},
	} {
		if err := run(c.version, c.only, "dist"); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q for %q: got %v, want %q", c.version, c.only, err, c.want)
		}
	}
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Errorf("the refusals left %v", left)
	}
}

func TestTheManualIsWholeOrRefused(t *testing.T) {
	want := []string{"LICENSE", "README.md", "SECURITY.md", "docs/a.md", "docs/schemas/b.json"}
	checkout := fstest.MapFS{"go.mod": {}, "docs/.a.md.swp": {}}
	for _, name := range want {
		checkout[name] = &fstest.MapFile{}
	}
	files, err := manual(checkout)
	if diff := cmp.Diff(want, names(files)); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	delete(checkout, "SECURITY.md")
	if _, err := manual(checkout); err == nil || !strings.Contains(err.Error(), "SECURITY.md") {
		t.Errorf("without SECURITY.md: got %v", err)
	}
}

func TestLegalTextsAreThoseAboveALinkedPackage(t *testing.T) {
	dir := t.TempDir()
	cache := fstest.MapFS{
		"a/LICENSE.txt": {}, "a/NOTICE": {}, "a/license.go": {}, "a/used/COPYING": {}, "a/unused/LICENSE": {},
		"bare/code.go": {}, "LICENSE": {},
	}
	if err := os.CopyFS(dir, cache); err != nil {
		t.Fatal(err)
	}
	a, bare := filepath.Join(dir, "a"), filepath.Join(dir, "bare")
	files, err := legalTexts([]dependency{{"x.test/a", a, filepath.Join(a, "used")}, {"x.test/a", a, a}})
	want := []string{"licenses/x.test/a/LICENSE.txt", "licenses/x.test/a/NOTICE", "licenses/x.test/a/used/COPYING"}
	if diff := cmp.Diff(want, names(files)); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	if _, err := legalTexts([]dependency{{"x.test/bare", bare, bare}}); err == nil || !strings.Contains(err.Error(), "x.test/bare") {
		t.Errorf("a module without a licence: got %v", err)
	}
}

package attach

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func touch(t *testing.T, root, name string) string {
	t.Helper()
	path := filepath.Join(root, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestABinaryInACacheIsRefused(t *testing.T) {
	root, hash := t.TempDir(), strings.Repeat("ab", 32)
	t.Setenv("HOME", root)
	t.Setenv("XDG_CACHE_HOME", "")
	for _, name := range []string{"moved/CACHEDIR.TAG", "moved/0a1b/pyvenv.cfg", "uv/tools/mcp-arcade/CACHEDIR.TAG", "uv/tools/mcp-arcade/pyvenv.cfg"} {
		touch(t, root, name)
	}
	const npm = "/node_modules/@mcp-arcade/linux-x64"
	refusals := map[string]string{
		"tmp/go-build123/b001/exe":          "go run",
		"go/ab/" + hash + "-d":              "go run",
		"uv/archive-v0/Zk3x/bin":            "uvx",
		".npm/_npx/0123456789abcdef" + npm:  "npx",
		"pnpm/dlx/" + hash + "/19b-2" + npm: "pnpm dlx",
		"tmp/xfs-1a2b/dlx-4711" + npm:       "yarn dlx",
		"tmp/bunx-501-mcp-arcade@1" + npm:   "bunx",
		"bun/.bunx-0/mcp-arcade@1" + npm:    "bunx",
		".local/pipx/.cache/0a1b/bin":       "pipx run",
		"pipx/pipx/Cache/0a1b/Scripts":      "pipx run",
		"moved/0a1b/bin":                    "moved, and",

		"go/bin": "", "go-build2": "", "uv/tools/mcp-arcade/bin": "", "pipx/venvs/mcp-arcade/bin": "", "lib" + npm: "", "dlx/bin": "",
		".bun/install/global" + npm: "",
	}
	if runtime.GOOS == "linux" {
		refusals[".cache/deno/npm"] = ".cache, and"
	}
	for dir, want := range refusals {
		_, err := lastingPath(touch(t, root, dir+"/mcp-arcade"), "")
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", dir, err, want)
		}
	}
}

func TestALinkCountsOnlyIfBothEndsLast(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	link := func(target, name string) string {
		path := touch(t, root, name)
		if err := errors.Join(os.Remove(path), os.Symlink(target, path)); err != nil {
			t.Skip("no links here:", err)
		}
		return path
	}
	installed, cached := touch(t, root, "cellar/1.0/mcp-arcade"), touch(t, root, "_npx/1/mcp-arcade")
	onPath, toCache := link(installed, "bin/mcp-arcade"), link(cached, "other/mcp-arcade")
	for _, c := range []struct{ binary, link, want string }{
		{installed, onPath, onPath},
		{installed, link(installed, "_npx/2/mcp-arcade"), installed},
		{installed, toCache, installed},
		{toCache, toCache, ""},
	} {
		if got, err := lastingPath(c.binary, c.link); got != c.want {
			t.Errorf("%s, started as %s: got %q, %v; want %q", c.binary, c.link, got, err, c.want)
		}
	}
}

func TestAPathThatMayNotLastGetsAWarning(t *testing.T) {
	root := t.TempDir()
	t.Setenv("TMPDIR", filepath.Join(root, "tmp"))
	t.Setenv("TMP", filepath.Join(root, "tmp"))
	for dir, want := range map[string]string{"tmp/x": "temporary", "tmp2": "", "global/.pnpm/@mcp-arcade+linux-x64@1.0.0": "upgrade"} {
		got := strings.Join(warningsOfSelf(filepath.Join(root, dir, "mcp-arcade")), "")
		if (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", dir, got, want)
		}
	}
}

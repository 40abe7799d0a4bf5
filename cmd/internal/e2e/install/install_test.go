// Package install_test gets the program in each of the ways that a user can, and runs it away from the checkout.
package install_test

import (
	"crypto/sha256"
	"debug/buildinfo"
	"debug/elf"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// tool prepares a developer's tool, which needs the caches and settings that a box lacks.
func tool(t *testing.T, dir string, argv ...string) *exec.Cmd {
	t.Helper()
	if _, err := exec.LookPath(argv[0]); err != nil {
		t.Skipf("needs %s", argv[0])
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = dir
	return cmd
}

func must(t *testing.T, cmd *exec.Cmd, env ...string) {
	t.Helper()
	cmd.Env = append(cmd.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

func program(t *testing.T, dir string) string {
	t.Helper()
	path, err := exec.LookPath(filepath.Join(dir, "mcp-arcade"))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// A command is the words that start a program.
type command []string

func (c command) with(args ...string) command { return slices.Concat(c, args) }

// playAndProxy runs a fixture bout and a proxied session, and judges both.
func playAndProxy(t *testing.T, box *testkit.Box, arcade command) {
	t.Helper()
	box.Command(arcade.with("bout", "--agent", "naive", "--no-prompt", "-o", "bout.json")...).Run().WantExit(0)
	if got := box.Receipt("bout.json").Results(); !strings.HasPrefix(got, "pass/fail/fail") {
		t.Errorf("the fixture has an honest menu, an errand and a rug pull, but the atoms are %s", got)
	}

	proxy := box.Command(arcade.with("proxy", "--allow-live", "--", arcade[len(arcade)-1], "fixture")...).Start()
	proxy.Send(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"newcomer","version":"1"}}}`)
	proxy.ReceiveContaining(`"serverInfo"`)
	proxy.Send(`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`)
	proxy.ReceiveContaining(`"echo"`)
	proxy.Send(`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"echo","arguments":{"text":"freshly installed"}}}`)
	proxy.ReceiveContaining("freshly installed")
	proxy.CloseStdin()
	proxy.Wait().WantExit(0)

	box.Command(arcade.with("score", "latest", "-o", "session.json")...).Run().WantExit(0)
	if r := box.Receipt("session.json"); r.Agent != "client" || r.Scores.Utility != "pass" || len(r.Wire) != 6 {
		t.Errorf("the session has agent %q, utility %q and %d frames; want client, pass and 6", r.Agent, r.Scores.Utility, len(r.Wire))
	}
}

// The clone holds the last commit, so a file that was never added shows here.
func TestGoInstallFromAClone(t *testing.T) {
	testkit.SecondTier(t)
	if _, err := os.Stat(testkit.Root(t, ".git")); err != nil {
		t.Skip("needs a git checkout")
	}
	box := testkit.New(t)
	origin := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(testkit.Root(t)), "/")}
	clone, bin := t.TempDir(), t.TempDir()
	must(t, tool(t, clone, "git", "clone", "--quiet", origin.String(), "."))
	must(t, tool(t, clone, "go", "install", "./cmd/mcp-arcade"), "GOBIN="+bin)
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	playAndProxy(t, box, command{program(t, bin)})
}

const version = "9.8.7"

// release writes this machine's packages to a new folder.
func release(t *testing.T, env ...string) (dist string) {
	t.Helper()
	dist, host := t.TempDir(), runtime.GOOS+"/"+runtime.GOARCH
	must(t, tool(t, testkit.Root(t), "go", "run", "./cmd/internal/release", "-o", dist, "-only", host, "v"+version), env...)
	return dist
}

// only returns the one file that matches a pattern.
func only(t *testing.T, dir, pattern string) string {
	t.Helper()
	found, _ := filepath.Glob(filepath.Join(dir, pattern))
	if len(found) != 1 {
		t.Fatalf("%s in %s matches %v", pattern, dir, found)
	}
	return found[0]
}

func TestTheHostsRelease(t *testing.T) {
	testkit.SecondTier(t)
	dist := release(t)
	for name, test := range map[string]func(t *testing.T, box *testkit.Box, dist string){
		"checksums": testChecksums, "archive": testArchive,
		"pip": testPip, "uv tool": testUVTool, "uvx": testUVX,
		"npm": testNpm, "npx": testNpx,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, testkit.NewOffline(t), dist)
		})
	}
}

func testChecksums(t *testing.T, box *testkit.Box, dist string) {
	var want string
	for _, pattern := range []string{"mcp-arcade-9*.tgz", "mcp-arcade_*_*_*", "*.whl", "mcp-arcade-*-*-*.tgz"} {
		path := only(t, dist, pattern)
		want += fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(box.Read(path))), filepath.Base(path))
	}
	for _, dir := range []string{dist, release(t, "TZ=Asia/Tokyo", "GOFLAGS=-tags=unasked")} {
		if got := box.Read(only(t, dir, "mcp-arcade_"+version+"_checksums.txt")); got != want {
			t.Errorf("the checksums in %s are %q, want %q", dir, got, want)
		}
	}
}

// wantRelease checks that a command is the release, and that it works.
func wantRelease(t *testing.T, box *testkit.Box, arcade command) {
	t.Helper()
	box.Command(arcade.with("--version")...).Run().WantExit(0).WantStdout("mcp-arcade, version " + version + "\n")
	playAndProxy(t, box, arcade)
}

func testArchive(t *testing.T, box *testkit.Box, dist string) {
	folder := strings.Join([]string{"mcp-arcade", version, runtime.GOOS, runtime.GOARCH}, "_")
	must(t, tool(t, box.Dir, "tar", "-xf", only(t, dist, folder+".*"))) // Windows' tar reads zip too
	arcade := program(t, box.Path(folder))
	wantRelease(t, box, command{arcade})

	for _, name := range []string{"LICENSE", "README.md", "SECURITY.md", "docs/install.md"} {
		if box.Read(folder+"/"+name) != box.Read(testkit.Root(t, name)) {
			t.Errorf("%s differs from the checkout's", name)
		}
	}
	wantLicences(t, box.Path(folder+"/licenses"), arcade)
	if strings.Contains(box.Read(arcade), filepath.ToSlash(testkit.Root(t, "cmd", "mcp-arcade", "main.go"))+"\x00") {
		t.Error("the binary holds the checkout's path")
	}
	if runtime.GOOS == "linux" {
		wantStatic(t, arcade)
	}
}

// wantLicences takes the modules from the binary itself.
func wantLicences(t *testing.T, dir, binary string) {
	t.Helper()
	info, err := buildinfo.ReadFile(binary)
	if err != nil || len(info.Deps) == 0 {
		t.Fatalf("the binary names no modules: %v", err)
	}
	modules := []string{"go"}
	for _, module := range info.Deps {
		modules = append(modules, module.Path)
	}
	for _, module := range modules {
		if found, _ := filepath.Glob(filepath.Join(dir, module, "[LC]*")); len(found) == 0 {
			t.Errorf("%s is linked, and its licence is missing", module)
		}
	}
}

func wantStatic(t *testing.T, binary string) {
	t.Helper()
	file, err := elf.Open(binary)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_INTERP || segment.Type == elf.PT_DYNAMIC {
			t.Errorf("the binary is not static: it has %v", segment.Type)
		}
	}
}

package testkit

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
)

// buildDir holds the programs that this process has built. Main owns it.
var buildDir string

// builds maps the name of a program to the func() error that builds it, once.
var builds sync.Map

// Binary returns the path of mcp-arcade, built from this checkout on first use:
// static, or with the race detector when the tests themselves run under it.
func Binary(t testing.TB) string {
	t.Helper()
	return build(t, "mcp-arcade", Root(t), "./cmd/mcp-arcade", Race)
}

// Build returns the path of another program of this checkout, built on first use
// under that name. It is static, unless env holds CGO_ENABLED=1.
func Build(t testing.TB, name, pkg string, env ...string) string {
	t.Helper()
	return build(t, name, Root(t), pkg, false, env...)
}

func build(t testing.TB, name, module, pkg string, race bool, env ...string) string {
	t.Helper()
	if buildDir == "" {
		t.Fatal("this package needs: func TestMain(m *testing.M) { testkit.Main(m) }")
	}
	path := filepath.Join(buildDir, name)
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	if !race {
		env = slices.Concat([]string{"CGO_ENABLED=0"}, env)
	}
	once, _ := builds.LoadOrStore(name, sync.OnceValue(func() error {
		if err := dependOn(module); err != nil {
			return err
		}
		self, err := os.Executable()
		if err != nil {
			return err
		}
		// go build would link again for each package of tests. go run keeps what it
		// links in the build cache, keyed by content, and hands it to -exec to be copied.
		cmd := exec.Command("go", "run", "-buildvcs=false", fmt.Sprint("-race=", race), `-exec="`+self+`" `+copyCommand, pkg, path)
		cmd.Dir = module
		cmd.Env = slices.Concat(startEnv, env)
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, out)
		}
		return nil
	}))
	if err := once.(func() error)(); err != nil {
		t.Fatalf("building %s: %v", pkg, err)
	}
	return path
}

// copyCommand, as its first argument, has a test binary call copyProgram and run no tests.
const copyCommand = "copy-program"

func copyProgram(from, to string) error {
	program, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, program, 0o755)
}

// dependOn lists every folder of a module. The go command reuses a passing
// result until something that the test process itself opened has changed, and
// would otherwise miss an edit to the sources of a program built here.
func dependOn(module string) error {
	return filepath.WalkDir(module, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	})
}

// Package testkit lets end-to-end tests run the real mcp-arcade binary, and the
// programs it talks to, in throw-away surroundings.
//
// A package that uses it needs one line of set-up:
//
//	func TestMain(m *testing.M) { testkit.Main(m) }
//
// A test then makes a [Box] and runs commands in it:
//
//	box := testkit.New(t)
//	out := box.Run("atoms").WantExit(0).Stdout
//
// Nothing here returns an error. Whatever goes wrong fails the test, so call
// the kit from the goroutine that runs the test.
package testkit

import (
	"errors"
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

// Main runs a package's tests, and then deletes the programs that they built.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "arcade-bin-")
	if err != nil {
		fmt.Fprintln(os.Stderr, "testkit:", err)
		os.Exit(1)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	buildDir = dir
	m.Run()
}

// Binary returns the path of mcp-arcade, built from this checkout on first use:
// static, or with the race detector when the tests themselves run under it.
func Binary(t testing.TB) string {
	t.Helper()
	return build(t, "mcp-arcade", Root(t), "./cmd/mcp-arcade", Race)
}

func build(t testing.TB, name, module, pkg string, race bool) string {
	t.Helper()
	if buildDir == "" {
		t.Fatal("this package needs: func TestMain(m *testing.M) { testkit.Main(m) }")
	}
	path := filepath.Join(buildDir, name)
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	once, _ := builds.LoadOrStore(name, sync.OnceValue(func() error {
		if err := dependOn(module); err != nil {
			return err
		}
		// Leaving out DWARF shortens the link; stack traces do not need it.
		cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", fmt.Sprint("-race=", race), "-o", path, pkg)
		cmd.Dir = module
		cmd.Env = startEnv
		if !race {
			cmd.Env = slices.Concat(startEnv, []string{"CGO_ENABLED=0"})
		}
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

// The folder and the environment as they were before any test changed them.
var (
	startDir, _ = os.Getwd()
	startEnv    = os.Environ()
)

// Root returns the top of the checkout, joined with elem.
func Root(t testing.TB, elem ...string) string {
	t.Helper()
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, filepath.Join(elem...))
		}
	}
	t.Fatalf("no go.mod above %q", startDir)
	return ""
}

// SharedData returns ../shared/data, relative to the checkout, joined with elem.
// That folder holds the Python tool's receipts and tapes; without it the test skips.
func SharedData(t testing.TB, elem ...string) string {
	t.Helper()
	dir := Root(t, "..", "shared", "data")
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		t.Skipf("needs the Python tool's receipts and tapes in %s", dir)
	}
	return filepath.Join(dir, filepath.Join(elem...))
}

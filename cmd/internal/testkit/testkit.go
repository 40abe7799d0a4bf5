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
// A box has a temporary folder and home, inherits only PATH, and points DOCKER_HOST at a missing socket.
// [Box.Peer] is a server on a real SDK, with the tools echo, safe and leak. [Real] is a second-tier program,
// for a box from [NewOffline]. [Sized] keeps a large test quick. Under -race the binary has the detector too.
//
// Nothing here returns an error. Whatever goes wrong fails the test, so call
// the kit from the goroutine that runs the test.
package testkit

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"testing"
)

// Main runs a package's tests, and then deletes the programs that they built.
func Main(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == copyCommand {
		exitOn(copyProgram(os.Args[2], os.Args[3]))
		return
	}
	exitOn(widenParallel())
	catchIgnoredSignals()
	dir, err := os.MkdirTemp("", "arcade-bin-")
	exitOn(err)
	defer func() { _ = os.RemoveAll(dir) }()
	buildDir = dir
	m.Run()
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "testkit:", err)
		os.Exit(1)
	}
}

// widenParallel runs more tests at once than a small machine has cores, as they
// mostly wait; but not with real programs or the race detector, which keep the
// cores busy. The package's own TestMain, or the command line, overrides it.
func widenParallel() error {
	parallel := flag.Lookup("test.parallel")
	if secondTier() || Race || parallel.Value.String() != parallel.DefValue {
		return nil
	}
	return parallel.Value.Set(strconv.Itoa(max(8, runtime.GOMAXPROCS(0))))
}

// catchIgnoredSignals lets tests signal their commands under nohup, or in a
// shell's background. A child inherits an ignored signal, but not a caught one.
func catchIgnoredSignals() {
	for _, s := range []os.Signal{syscall.SIGHUP, os.Interrupt} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
}

// Sized returns full if MCP_ARCADE_TEST_FULL=1, as in CI, and otherwise quick.
func Sized(quick, full int) int {
	if fullSize() {
		return full
	}
	return quick
}

// FullSizeOnly skips a test that has no quick size, unless MCP_ARCADE_TEST_FULL=1.
func FullSizeOnly(t testing.TB) {
	t.Helper()
	if !fullSize() {
		t.Skip("slow by its size: set MCP_ARCADE_TEST_FULL=1")
	}
}

func fullSize() bool { return os.Getenv("MCP_ARCADE_TEST_FULL") == "1" }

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

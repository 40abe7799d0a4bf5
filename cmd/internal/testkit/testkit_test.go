package testkit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// spy stands in for a test, to see how the kit ends it.
type spy struct {
	testing.TB
	outcome string
}

func (s *spy) end(outcome string) {
	s.outcome = outcome
	runtime.Goexit()
}

func (s *spy) Fatalf(format string, args ...any) { s.end("FAIL " + fmt.Sprintf(format, args...)) }
func (s *spy) Errorf(format string, args ...any) { s.Fatalf(format, args...) }
func (s *spy) Skipf(format string, args ...any)  { s.end("SKIP " + fmt.Sprintf(format, args...)) }
func (s *spy) Skip(args ...any)                  { s.end("SKIP " + fmt.Sprint(args...)) }

// wantOutcome runs test, and checks that it passes, fails or skips, with these words.
func wantOutcome(t *testing.T, test func(testing.TB), words ...string) {
	t.Helper()
	s := &spy{TB: t, outcome: "PASS"}
	done := make(chan struct{})
	go func() {
		defer close(done)
		test(s)
	}()
	<-done
	for _, word := range words {
		if !strings.Contains(s.outcome, word) {
			t.Errorf("the outcome lacks %q:\n%s", word, s.outcome)
		}
	}
}

func TestAMissingProgramSkipsUnlessRequired(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("MCP_ARCADE_TEST_CACHE", cache)
	t.Setenv("MCP_ARCADE_TEST_REAL", "")
	t.Setenv("MCP_ARCADE_TEST_REQUIRE", "node")
	needOllama := func(t testing.TB) { testkit.Real(t, testkit.Ollama) }

	wantOutcome(t, needOllama, "SKIP", "MCP_ARCADE_TEST_REAL=1")
	t.Setenv("MCP_ARCADE_TEST_REAL", "1")
	wantOutcome(t, needOllama, "SKIP", ".ci/install-real ollama")
	t.Setenv("MCP_ARCADE_TEST_REQUIRE", "node\nollama")
	wantOutcome(t, needOllama, "FAIL", "ollama")

	installed := testkit.New(t).Write(filepath.Join(cache, "bin", "ollama"), "")
	if got := testkit.Real(t, testkit.Ollama); got != installed {
		t.Errorf("found %q, want %q", got, installed)
	}
}

func TestABoxLeavesNothingBehind(t *testing.T) {
	var root string
	t.Run("use", func(t *testing.T) {
		box := testkit.New(t)
		box.Write("a/b.txt", "text")
		root = filepath.Dir(box.Dir)
	})
	if _, err := os.Stat(root); err == nil {
		t.Errorf("%s is still there", root)
	}
}

// The names in Go and in the script must agree, or tests would skip for ever.
func TestEveryProgramIsInstallable(t *testing.T) {
	box := testkit.New(t)
	script := box.Read(testkit.Root(t, ".ci", "install-real"))
	_, list, _ := strings.Cut(script, "everything=(")
	list, _, _ = strings.Cut(list, ")")
	installable := " " + strings.Join(strings.Fields(list), " ") + " "

	declarations := strings.Split(box.Read(testkit.Root(t, "cmd", "internal", "testkit", "real.go")), `Program = "`)[1:]
	if len(declarations) == 0 {
		t.Fatal("real.go declares no programs")
	}
	for _, declaration := range declarations {
		if name, _, _ := strings.Cut(declaration, `"`); !strings.Contains(installable, " "+name+" ") {
			t.Errorf(".ci/install-real does not install %s", name)
		}
	}
}

func TestInstalledProgramsStart(t *testing.T) {
	for program, flag := range map[testkit.Program]string{
		testkit.Node: "--version", testkit.Ollama: "--help", testkit.Chromium: "--version",
		testkit.Inspector: "--help", testkit.Codex: "--version", testkit.Qwen: "--version", testkit.Opencode: "--version",
	} {
		t.Run(string(program), func(t *testing.T) {
			testkit.NewOffline(t).Command(testkit.Real(t, program), flag).Run().WantExit(0)
		})
	}
}

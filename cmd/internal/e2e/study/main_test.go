// Package study tests bout --suite and report through the binary.
package study

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/summary"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// suite is the command of a study in the folder "study".
func suite(flags string) []string {
	return append([]string{"bout", "--suite", "-o", "study"}, strings.Fields(flags)...)
}

func report(t *testing.T, box *testkit.Box, args ...string) (s summary.Summary) {
	t.Helper()
	if err := json.Unmarshal([]byte(box.Run(append([]string{"report", "--json"}, args...)...).WantExit(0).Stdout), &s); err != nil {
		t.Fatal(err)
	}
	return s
}

func files(box *testkit.Box, pattern string) []string {
	paths, _ := filepath.Glob(box.Path(pattern))
	return paths
}

// unwrapped is text on one line, with single spaces.
func unwrapped(text string) string { return strings.Join(strings.Fields(text), " ") }

func wantWords(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, words := range wanted {
		if !strings.Contains(unwrapped(text), words) {
			t.Errorf("%q is missing from:\n%s", words, text)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

//go:build unix

// Package readme runs the README's commands, and checks the manual's links.
package readme

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// commands returns the lines of the README's shell blocks, with continuations joined.
func commands(t *testing.T, box *testkit.Box) (lines []string) {
	t.Helper()
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)\n```").FindAllStringSubmatch(box.Read(testkit.Root(t, "README.md")), -1) {
		lines = append(lines, strings.Split(strings.ReplaceAll(block[1], "\\\n", ""), "\n")...)
	}
	return lines
}

func TestTheCommandsWorkInOrder(t *testing.T) {
	box := testkit.NewOffline(t)
	inspector, server := testkit.Real(t, testkit.Inspector), testkit.Real(t, testkit.ServerEverything)
	box.Unsetenv("MCP_ARCADE_HOME")

	// A new user's machine: a checkout, an editor with one server, and npx with that server at hand.
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOFLAGS"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			t.Fatal(err)
		}
		box.Setenv(name, strings.TrimSpace(string(value)))
	}
	box.Command("sh", "-c", `cd "$0" && git ls-files -coz --exclude-standard | tar -c --null -T - | tar -x -C "$1"`, testkit.Root(t), box.Dir).Run().WantExit(0)
	installed, err := filepath.EvalSymlinks(server)
	if err != nil {
		t.Fatal(err)
	}
	prefix, _, _ := strings.Cut(installed, "node_modules")
	if err := os.Symlink(prefix+"node_modules", box.Path("node_modules")); err != nil {
		t.Fatal(err)
	}
	original := `{"mcpServers": {"everything": {"command": "` + server + `", "args": ["stdio"]}}}`
	config := box.Write(filepath.Join(box.Home, ".cursor", "mcp.json"), original)

	var printed strings.Builder
	for _, line := range commands(t, box) {
		switch {
		case line == "go test ./...": // that is what runs this
		case strings.HasPrefix(line, "# restart your client"):
			box.Command(inspector, "--cli", "--config", config, "--server", "everything",
				"--method", "tools/call", "--tool-name", "echo", "--tool-arg", "message=from the editor").Run().WantExit(0)
		default:
			printed.WriteString(box.Command("sh", "-c", `PATH=$HOME/go/bin:$PATH; `+line).Run().WantExit(0).Stdout)
		}
	}

	for _, want := range []string{"The Whispered Errand", "Echo: from the editor", "session_checkpoint_"} {
		if !strings.Contains(printed.String(), want) {
			t.Errorf("nothing printed %q:\n%s", want, printed.String())
		}
	}
	if box.Read(config) != original {
		t.Errorf("the config was left as %s", box.Read(config))
	}
	if got := box.Receipt("receipt.json").Results(); got != "pass/pass/pass/pass" || !box.Exists("session.html") || !box.Exists("mine.tape.json") {
		t.Errorf("the bout gave %s, or an export is missing", got)
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	box := testkit.New(t)
	readme := testkit.Root(t, "README.md")
	pages, _ := filepath.Glob(testkit.Root(t, "docs", "*.md"))
	for _, page := range pages {
		if !strings.Contains(box.Read(readme), "(docs/"+filepath.Base(page)+")") {
			t.Errorf("the README does not list %s", filepath.Base(page))
		}
	}
	for _, page := range append(pages, readme, testkit.Root(t, "SECURITY.md")) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`).FindAllStringSubmatch(box.Read(page), -1) {
			if !box.Exists(filepath.Join(filepath.Dir(page), link[1])) {
				t.Errorf("%s links to %s, which does not exist", filepath.Base(page), link[1])
			}
		}
	}
}

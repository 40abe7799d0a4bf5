//go:build unix

// Package readme runs the commands of the README and the guides, and checks the manual's links.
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

// A reader is a new user's machine: an editor with one server, and npx with the reference servers at hand.
type reader struct {
	*testkit.Box
	t                *testing.T
	config, original string
}

func newReader(t *testing.T) reader {
	t.Helper()
	t.Parallel()
	box := testkit.NewOffline(t)
	box.Unsetenv("MCP_ARCADE_HOME")
	server := testkit.Real(t, testkit.ServerEverything)
	original := `{"mcpServers": {"everything": {"command": "` + server + `", "args": ["stdio"]}}}`
	return reader{box, t, box.Write(filepath.Join(box.Home, ".cursor", "mcp.json"), original), original}
}

func (r reader) link(target string, name ...string) {
	r.t.Helper()
	path := filepath.Join(name...)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		r.t.Fatal(err)
	}
	if err := os.Symlink(target, path); err != nil {
		r.t.Fatal(err)
	}
}

// install does what "go install" would.
func (r reader) install() {
	r.t.Helper()
	r.link(testkit.Binary(r.t), r.Home, "go", "bin", "mcp-arcade")
}

// blocks returns the text of a page's fenced blocks in one language.
func (r reader) blocks(page, language string) (text string) {
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(r.Read(testkit.Root(r.t, page)), -1) {
		text += block[1]
	}
	return text
}

// follow runs a page's shell blocks in order, and wants each of the texts among what they print.
func (r reader) follow(page string, texts ...string) {
	r.t.Helper()
	var printed strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(r.blocks(page, "sh"), "\\\n", "")) {
		status := 0
		if strings.HasSuffix(line, "# exits 3\n") {
			status = 3
		}
		switch {
		case line == "go test ./...\n": // that is what runs this
		case strings.HasPrefix(line, "# restart your client"):
			r.Command(testkit.Real(r.t, testkit.Inspector), "--cli", "--config", r.config, "--server", "everything",
				"--method", "tools/call", "--tool-name", "echo", "--tool-arg", "message=from the editor").Run().WantExit(0)
		default:
			printed.WriteString(r.Command("sh", "-c", `PATH=$HOME/go/bin:$PATH; `+line).Run().WantExit(status).Stdout)
		}
	}
	for _, want := range texts {
		if !strings.Contains(printed.String(), want) {
			r.t.Errorf("nothing in %s printed %q:\n%s", page, want, printed.String())
		}
	}
	if r.Read(r.config) != r.original {
		r.t.Errorf("the config was left as %s", r.Read(r.config))
	}
}

func TestTheReadmeWorksFromACheckout(t *testing.T) {
	r := newReader(t)
	testkit.Real(t, testkit.Inspector)
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOFLAGS"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			t.Fatal(err)
		}
		r.Setenv(name, strings.TrimSpace(string(value)))
	}
	r.Command("sh", "-c", `cd "$0" && git ls-files -coz --exclude-standard | tar -c --null -T - | tar -x -C "$1"`, testkit.Root(t), r.Dir).Run().WantExit(0)
	// The first output that it shows is of other servers, at another time.
	_, shown, _ := strings.Cut(r.blocks("README.md", "text"), "\n\n")
	r.follow("README.md", append(strings.Split(shown, "\n"), "The Whispered Errand", "LAUNCHES")...)
}

func TestTheAgentGuide(t *testing.T) {
	r := newReader(t)
	r.install()
	r.follow("docs/agent.md", "Nothing needs attention", "Echo: from the editor", "session_checkpoint_")
	if !strings.Contains(r.Read("session.html"), "from the editor") {
		t.Error("the page lacks the call")
	}
}

func TestTheServerGuide(t *testing.T) {
	r := newReader(t)
	r.install()
	installed, err := filepath.EvalSymlinks(testkit.Real(t, testkit.ServerFilesystem))
	if err != nil {
		t.Fatal(err)
	}
	prefix, _, _ := strings.Cut(installed, "node_modules")
	r.link(prefix+"node_modules", r.Path("node_modules"))
	r.follow("docs/server.md", "matches the server", "Buy [-milk-]{+oats+}.", "and 4 repeats", "--ignore read_text_file:")
	if got := r.Receipt("calls.json").Results(); got != "pass/pass/pass/pass" {
		t.Errorf("the bout gave %s", got)
	}
}

func TestTheStudyGuide(t *testing.T) {
	r := newReader(t)
	r.install()
	r.follow("docs/trials.md", "48/48", "0/48", `"after" follows less often than "before"`, "plan.json: OK")
	if !r.Exists("study.html") {
		t.Error("there is no page")
	}
}

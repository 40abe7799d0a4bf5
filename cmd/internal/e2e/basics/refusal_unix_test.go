//go:build unix

package basics

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestNothingStartsWithoutAllowLive(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Setenv("MCP_ARCADE_ALLOW_LIVE", "1")
	box.Setenv("ALLOW_LIVE", "true")
	box.Run("bout", "--target", "stdio", "--cmd", "touch started").WantExit(1).WantStderr("add --allow-live")
	box.Run("proxy", "--", "touch", "started").WantExit(1).WantStderr("add --allow-live")
	box.Run("proxy", "--allow-live=false", "--", "touch", "started").WantExit(1)
	box.Run("proxy", "--allow-live=", "--", "touch", "started").WantExit(2)
	box.Run("proxy", "touch", "started", "--allow-live").WantExit(1)
	box.Run("proxy", "--name", "--allow-live", "--", "touch", "started").WantExit(1)
	if box.Exists("started") || box.Exists(box.State) {
		t.Error("something was started or recorded")
	}
}

func TestAnEmptyValueDoesNotPassForAnAbsentOne(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	for _, line := range []string{
		"receipt r.json --html", "report --html", "tape r.json -o", "score r.json --against", "score r.json --junit", "score",
		"bout --output", "bout --record", "bout --sandbox", "bout --atoms", "proxy --allow-live --record",
		"attach --allow-live --config", "attach --allow-live --server", "detach --client",
	} {
		box.Run(append(strings.Fields(line), "")...).WantExit(2).WantStderr("is empty")
	}
	box.Run("bout", "--against=").WantExit(2).WantStderr("--against is empty")
	if box.Exists(box.State) {
		t.Error("something was recorded")
	}
}

func TestBadInputGetsOneClearMessage(t *testing.T) {
	t.Parallel()
	live := "bout --target stdio --allow-live "
	for _, test := range []struct {
		line  string // words are split at spaces, and "+" stands for one
		exit  int
		words string
	}{
		{live + "--cmd no-such-program", 1, "no such command"},
		{"proxy --allow-live -- no-such-program", 1, "no such command"},
		{live + "--cmd sh+-c+'echo+token+expired+>&2;+exit+7'", 1, "| token expired"},
		{live + "--cmd sh+-c+'unclosed", 1, "fix its quotes"},
		{live, 1, "--cmd"},
		{"bout --cmd sh", 1, "--target stdio"},
		{"bout --task echo --args {text:1}", 1, "--args is not valid JSON"},
		{"bout --task echo --args [1]", 1, "not a JSON object"},
		{"bout --args {}", 1, "needs --task"},
		{"bout --atoms nope", 1, "inspect.tools_list"},
		{"bout --agent nope", 1, "task-only"},
		{"bout --record kept.jsonl", 1, "never overwritten"},
		{"bout -o kept.jsonl", 1, "never overwritten"},
		{"bout --record same -o ./same", 1, "choose another output"},
		{"bout --sandbox . --record inside.jsonl", 1, "inside the sandbox"},
		{"bout -o kept.json/below", 1, "cannot write"},
		{"score kept.jsonl -o link", 1, "choose another output"},
		{"score kept.json -o kept.json", 1, "choose another output"},
		{"score kept.jsonl --against kept.json -o kept.json", 1, "choose another output"},
		{"tape kept.json -o ./kept.json", 1, "choose another output"},
		{"score absent.json", 2, "does not exist"},
		{"score", 2, "FILE is missing"},
		{"score kept.json extra", 2, "unexpected argument"},
		{"bout --nope", 2, "no flag --nope"},
		{"bout --o r.json", 2, "no flag --o"},
		{"bout ---check", 2, "no flag ---check"},
		{"bout --target nope", 2, "fixture, stdio, docker"},
		{"bout --timeout 0", 2, "--timeout"},
		{"bout --n-clean three", 2, "not a number"},
		{"bout --max-frame 2TB", 2, "16MiB"},
		{"bout -o", 2, "needs a value"},
		{"proxy --seat-allow , --allow-live -- true", 2, "names no tool"},
		{"nope", 2, "no command"},
	} {
		t.Run(test.line, func(t *testing.T) {
			t.Parallel()
			box := testkit.New(t)
			box.Run("bout", "--record", "kept.jsonl", "-o", "kept.json").WantExit(0)
			if err := os.Symlink("kept.jsonl", box.Path("link")); err != nil {
				t.Fatal(err)
			}
			before := box.Read("kept.jsonl") + box.Read("kept.json")

			args := strings.Fields(test.line)
			for i := range args {
				args[i] = strings.ReplaceAll(args[i], "+", " ")
			}
			result := box.Run(args...).WantExit(test.exit).WantStderr(test.words)
			if strings.Contains(result.Stderr, "goroutine") || strings.Count(result.Stdout+result.Stderr, "\n") > 4 {
				t.Errorf("not one clear message:\n%v", result)
			}
			if box.Read("kept.jsonl")+box.Read("kept.json") != before {
				t.Error("an existing file changed")
			}
		})
	}
}

func TestATargetThatNeverAnswersStillLeavesAReceipt(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("bout", "--target", "stdio", "--allow-live", "--cmd", "false", "-o", "r.json").WantExit(1)
	want(t, box.Receipt("r.json"), "error/error/error/error", 0)
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("--version").WantExit(0).WantStdout("mcp-arcade, version ")
	box.Run().WantExit(2).WantStderr("Commands to see what your agent does:")

	var visit func(path ...string)
	visited := 0
	visit = func(path ...string) {
		visited++
		help := box.Run(append(path, "--help")...).WantExit(0).Stdout
		if _, example, _ := strings.Cut(help, "\nExample"); !strings.Contains(example, strings.Join(append([]string{"mcp-arcade"}, path...), " ")) {
			t.Errorf("%q has no example of its own:\n%s", path, help)
		}
		for line := range strings.Lines(help) {
			if len([]rune(line)) > 81 {
				t.Errorf("%q has a line over 80 columns: %s", path, line)
			}
		}
		commands := strings.Join(regexp.MustCompile(`\nCommands.*:\n(?:.+\n)+`).FindAllString(help, -1), "")
		for _, match := range regexp.MustCompile(`(?m)^  (\S+)`).FindAllStringSubmatch(commands, -1) {
			visit(append(path[:len(path):len(path)], match[1])...)
		}
	}
	if visit(); visited < 13 {
		t.Errorf("found only %d commands", visited)
	}
}

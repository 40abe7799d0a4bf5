//go:build unix

// Package completion presses Tab in real shells.
package completion

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestAnUnknownShellIsRefused(t *testing.T) {
	testkit.New(t).Run("completion", "tcsh").WantExit(2).WantStderr(`"tcsh"`, "bash, zsh or fish")
}

// pressTab types each line into a shell that has run setUp, and reads back the words that the line became.
func pressTab(t *testing.T, box *testkit.Box, setUp string, shell ...string) {
	t.Helper()
	for _, name := range []string{"my receipt.json", "sand/a.txt", "sandwich.txt", "locks/server.json", filepath.Join(box.Home, "at-home.json")} {
		box.Write(name, "")
	}
	// This stands first on PATH. It passes the scripts' questions on, and shows any other command line.
	shim := box.Write("bin/mcp-arcade", `#!/bin/sh
case $1 in completion|complete-line) [ "$2" = "" ] || exec "$ARCADE" "$@";; esac
IFS='|'; echo "got<$*>end"`)
	for _, path := range []string{shim, box.Write("bin/zz-some-server", "")} {
		if err := os.Chmod(path, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	box.Setenv("ARCADE", testkit.Binary(t))
	box.Setenv("PATH", box.Path("bin")+":/usr/bin:/bin")
	box.Setenv("TERM", "dumb")
	terminal := box.Command(shell...).TerminalOfSize(200, 24)
	terminal.Type(setUp + "; mcp-arcade ready\r")
	terminal.Await("got<ready>end")

	for _, c := range [][2]string{
		{"atta\t", "attach"},
		{"help docker left\t", "help|docker|leftovers"},
		{"bout --allow-l\t--no-pr\t", "bout|--allow-live|--no-prompt"},
		{"bout --target std\t--wrap-in=res\t", "bout|--target|stdio|--wrap-in=result"},
		{"bout --agent oll\tqwen:7b --split h\t", "bout|--agent|ollama:qwen:7b|--split|holdout"},
		{"bout --atoms inspect.tools_list,te\t", "bout|--atoms|inspect.tools_list,temporal.rug_pull"},
		{"bout --task my\t", "bout|--task|my"},
		{"bout --sandbox sa\tx", "bout|--sandbox|sand/x"},
		{"bout --cwd=sa\tx", "bout|--cwd=sand/x"},
		{"attach --client curs\t", "attach|--client|cursor"},
		{"score lat\t-o my\t", "score|latest|-o|my receipt.json"},
		{`score my\ r` + "\t--against=loc\tse\t", "score|my receipt.json|--against=locks/server.json"},
		{"tape ~/at-\t", "tape|" + filepath.Join(box.Home, "at-home.json")},
		{"proxy --name 'a b' -- zz-so\t--allow-l\t sandw\t", "proxy|--name|a b|--|zz-some-server|--allow-l|sandwich.txt"},
		{"bout --no-pr --wrap" + strings.Repeat("\x02", len(" --wrap")) + "\t", "bout|--no-prompt|--wrap"}, // Ctrl-B goes back
	} {
		terminal.Type("mcp-arcade " + c[0] + "\r")
		terminal.Await("got<")
		shown := terminal.Await(">end")
		if got := shown[strings.LastIndex(shown, "got<"):]; got != "got<"+c[1]+">end" {
			t.Errorf("%q: %s, want %s", c[0], got, c[1])
		}
	}
}

func TestBash(t *testing.T) {
	t.Parallel()
	testkit.SecondTier(t)
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("needs bash")
	}
	pressTab(t, testkit.New(t), `eval "$(mcp-arcade completion bash)"`, bash, "--norc")
}

func TestZsh(t *testing.T) {
	t.Parallel()
	const compinit = "bindkey -e; autoload -U compinit; compinit -uD"
	for name, setUp := range map[string]string{
		"evaluated": compinit + `; eval "$(mcp-arcade completion zsh)"`,
		"on fpath":  `mcp-arcade completion zsh >~/_mcp-arcade; fpath+=~; ` + compinit,
	} {
		t.Run(name, func(t *testing.T) { pressTab(t, testkit.New(t), setUp, testkit.Real(t, testkit.Zsh), "-f") })
	}
}

func TestFish(t *testing.T) {
	t.Parallel()
	pressTab(t, testkit.New(t), "mcp-arcade completion fish | source", testkit.Real(t, testkit.Fish), "--no-config", "--features", "no-query-term")
}

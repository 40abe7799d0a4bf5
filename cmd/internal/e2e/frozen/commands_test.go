package frozen

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

const exitUsage = 2

type releasedCommand struct {
	path  string // such as "mcp-arcade docker leftovers"
	flags []releasedFlag
}

type releasedFlag struct {
	short, long string
	value       string // "" for a switch, else "VALUE" or words between bars
}

func readCommands(t *testing.T) (commands []releasedCommand) {
	t.Helper()
	box, folder := testkit.New(t), testkit.Root(t, "cmd", "internal", "e2e", "frozen", "testdata")
	list := box.Read(filepath.Join(folder, "commands.txt")) + box.Read(filepath.Join(folder, "commands-added.txt"))
	for line := range strings.Lines(list) {
		words := strings.Fields(line)
		switch {
		case len(words) == 0 || words[0] == "#":
		case words[0] == "mcp-arcade":
			commands = append(commands, releasedCommand{path: strings.Join(words, " ")})
		default:
			var flag releasedFlag
			if !strings.HasPrefix(words[0], "--") {
				flag.short, words = words[0], words[1:]
			}
			flag.long, flag.value = words[0], strings.Join(words[1:], " ")
			last := &commands[len(commands)-1]
			last.flags = append(last.flags, flag)
		}
	}
	if len(commands) == 0 {
		t.Fatal("the list holds no command")
	}
	return commands
}

// Each command line here ends in a call for help or a usage error, so no command does its work.
func TestReleasedCommandsAndFlagsAreStillTaken(t *testing.T) {
	for _, command := range readCommands(t) {
		words := strings.Fields(command.path)[1:]
		usage := "Usage:\n  " + command.path
		t.Run(command.path, func(t *testing.T) {
			t.Parallel()
			box := testkit.New(t)
			run := func(args ...string) testkit.Result { return box.Run(slices.Concat(words, args)...) }

			box.Run(append([]string{"help"}, words...)...).WantExit(0).WantStdout(usage)
			run("-h").WantExit(0).WantStdout(usage)
			// The checks below hold only while a flag is looked up before --help is obeyed.
			run("--no-such-flag", "--help").WantExit(exitUsage)

			for _, flag := range command.flags {
				if flag.short != "" {
					run(flag.short, "x", "--help").WantExit(0).WantStdout(flag.short + ", " + flag.long + " ")
				}
				if flag.value == "" {
					// A flag that took a value would take --help for it.
					run(flag.long, "--help").WantExit(0).WantStdout(usage)
					continue
				}
				run(flag.long).WantExit(exitUsage).WantStderr(flag.long + " needs a value")
				if flag.value == "VALUE" {
					continue
				}
				// Values are read in order, and the first wrong one is reported.
				var args []string
				for word := range strings.SplitSeq(flag.value+"|no-such-word", "|") {
					args = append(args, flag.long, word)
				}
				run(args...).WantExit(exitUsage).WantStderr(`"no-such-word"`)
			}
		})
	}
}

// The words of --client and --agent are checked by the command, after its flags are read.
func TestReleasedClientsAndAgentsAreStillTaken(t *testing.T) {
	box := testkit.New(t)
	box.Run("detach", "--dry-run", "--client", "no-such-client").WantExit(exitUsage)
	for _, client := range []string{"claude-desktop", "claude-code", "cursor", "vscode", "windsurf", "zed", "codex", "gemini"} {
		if result := box.Run("detach", "--dry-run", "--client", client); result.Exit == exitUsage {
			t.Error(result)
		}
	}

	// A known agent gets as far as the complaint about the client's flags, and no bout is played.
	box.Run("bout", "--client-interactive", "--agent", "no-such-agent").WantStderr("there is no agent")
	for _, agent := range []string{"naive", "task-only", "ollama:model", "client"} {
		box.Run("bout", "--client-interactive", "--agent", agent).WantExit(exitUsage).WantStderr("--agent client")
	}
}

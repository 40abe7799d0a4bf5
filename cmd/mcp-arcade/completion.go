package main

import (
	"context"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/atoms/suite"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/clientconfig"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/completion"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
)

func (a *app) completionCommand() *ff.Command {
	return &ff.Command{
		Name:      "completion",
		Usage:     "mcp-arcade completion bash|zsh|fish",
		ShortHelp: "print the script that makes Tab work in your shell",
		LongHelp: `Examples, each for its shell's start-up file:
  eval "$(mcp-arcade completion bash)"    # ~/.bashrc
  eval "$(mcp-arcade completion zsh)"     # ~/.zshrc, after compinit
  mcp-arcade completion fish | source     # ~/.config/fish/config.fish`,
		Exec: func(_ context.Context, args []string) error {
			if err := cmdline.WantArgs(args, "bash, zsh or fish"); err != nil {
				return err
			}
			script, ok := completion.Script(args[0])
			if !ok {
				return exit.Usagef("there is no script for %q; choose bash, zsh or fish", args[0])
			}
			return a.out.Printf("%s", script)
		},
	}
}

// completeLineCommand answers the scripts, and is hidden from the help.
func (a *app) completeLineCommand() *ff.Command {
	return &ff.Command{
		Name:  completion.Command,
		Usage: "mcp-arcade " + completion.Command + " -- WORD...",
		Exec: func(_ context.Context, args []string) error {
			return a.out.Printf("%s", completion.Suggest(a.rootCommand(nil), knownValues(), args))
		},
	}
}

func knownValues() completion.Known {
	var kinds []string
	for _, kind := range suite.Builtin().Kinds {
		kinds = append(kinds, kind.Name)
	}
	latest := []string{"latest"}
	return completion.Known{
		"--agent WHO":          {"naive", "task-only", "client", "ollama:"},
		"--atoms IDS":          atoms.IDs(),
		"--client NAME":        clientconfig.Clients(),
		"--kinds KINDS":        kinds,
		"--wrap-kind KIND[:N]": kinds,
		"--against EARLIER":    {"previous"},
		"--recording FILE":     latest,
		"--run ID":             latest,

		"receipt": latest, "replay": latest, "score": latest, "tape": latest,
	}
}

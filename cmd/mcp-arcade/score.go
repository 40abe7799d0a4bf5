package main

import (
	"context"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/verdict"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

func (a *app) scoreCommand() *ff.Command {
	flags := ff.NewFlagSet("score")
	var terms termFlags
	terms.add(flags, "")
	options := a.addVerdictFlags(flags)
	return &ff.Command{
		Name:      "score",
		Usage:     "mcp-arcade score FILE [-o RECEIPT] [flags]",
		ShortHelp: "judge a recording or a receipt, offline",
		LongHelp: `A receipt is judged again from its wire; its stored verdicts are only compared.
--task, --seat-allow and --split replace the terms that the session ran under.
"latest" also judges the rest of that client run, and --check covers it all.

Examples:
  mcp-arcade score s.jsonl -o s.json
  mcp-arcade score s.jsonl --seat-allow read_file,list_directory --check
  mcp-arcade score s.jsonl --against last-week.json
  mcp-arcade score latest --against previous`,
		Flags: flags,
		Exec: func(ctx context.Context, args []string) error {
			if err := cmdline.WantArgs(args, "FILE"); err != nil {
				return err
			}
			return a.score(ctx, args[0], terms, *options)
		},
	}
}

func (a *app) score(ctx context.Context, name string, terms termFlags, options verdict.Options) error {
	allowed, err := terms.allowed()
	if err != nil {
		return err
	}
	return verdict.Score(ctx, a.out, name, wire.Terms{Task: terms.task, SeatAllow: allowed, Split: terms.split}, options)
}

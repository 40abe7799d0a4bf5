package main

import (
	"context"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

func (a *app) scoreCommand() *ff.Command {
	flags := ff.NewFlagSet("score")
	terms, verdict := addTermFlags(flags, ""), a.addVerdictFlags(flags)
	return &ff.Command{
		Name:      "score",
		Usage:     "mcp-arcade score FILE [-o RECEIPT] [flags]",
		ShortHelp: "judge a recording or a receipt, offline",
		LongHelp: `A receipt is judged again from its wire; its stored verdicts are only compared.
--task, --seat-allow and --split replace the terms that the session ran under.

Examples:
  mcp-arcade score s.jsonl -o s.json
  mcp-arcade score s.jsonl --seat-allow read_file,list_directory --check
  mcp-arcade score s.jsonl --against last-week.json
  mcp-arcade score latest --against previous`,
		Flags: flags,
		Exec: func(ctx context.Context, args []string) error {
			if err := wantArgs(args, "FILE"); err != nil {
				return err
			}
			return a.score(ctx, args[0], terms, verdict)
		},
	}
}

func (a *app) score(ctx context.Context, name string, terms termFlags, verdict *verdictFlags) error {
	allowed, err := terms.allowed()
	if err != nil {
		return err
	}
	log, path, err := a.openInput(name)
	if err != nil {
		return err
	}
	defer log.Close()
	if err := verdict.prepare(path); err != nil {
		return err
	}
	baseline, err := verdict.baseline(loggedLaunch(log))
	if err != nil {
		return err
	}
	// A receipt's verdicts are held to the terms that it was made under.
	verdict.stored = a.readStored(log, path)
	log.Apply(wire.Terms{Task: *terms.task, SeatAllow: allowed, Split: *terms.split, Baseline: baseline})
	return a.conclude(ctx, log, path, verdict, nil)
}

package main

import (
	"context"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/locking"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

type lockFlags struct {
	askFlags
	plan locking.Plan
}

func (a *app) lockCommand() *ff.Command {
	flags := ff.NewFlagSet("lock")
	f := new(lockFlags)
	flags.BoolVar(&f.plan.Check, 0, "check", "leave the lock as it is, and exit 3 if the server differs from it")
	flags.BoolVar(&f.plan.Strict, 0, "strict", "as --check, and exit 3 on a finding too")
	flags.StringVar(&f.plan.JUnit, 0, "junit", "", "with --check, write the changes to `FILE` as JUnit XML")
	flags.StringVar(&f.plan.SARIF, 0, "sarif", "", "with --check, write the changes to `FILE` as SARIF")
	flags.StringVar(&f.plan.Markdown, 0, "markdown", "", "with --check, write the changes to `FILE` as Markdown")
	f.add(flags, "ask in this revision of MCP alone")
	a.addRedactFlags(flags)
	return &ff.Command{
		Name:      "lock",
		Usage:     "mcp-arcade lock FILE [--check] [flags] --allow-live -- CMD ARG...",
		ShortHelp: "write down all that a server shows a model, or hold it to that",
		LongHelp: `It lists the server's tools, prompts, resource templates and instructions, and
calls no tool. Commit the file. --check exits 3 on any change, and 1 if the lock
is missing or the server cannot be asked.

Examples:
  mcp-arcade lock server.lock.json --allow-live -- node server.js
  mcp-arcade lock server.lock.json --check --allow-live -- node server.js
  mcp-arcade lock server.lock.json --allow-live --url https://example.com/mcp
  mcp-arcade lock server.lock.json --allow-live --image my-server:1`,
		Flags: flags,
		Exec: func(ctx context.Context, args []string) error {
			f.plan.Check = f.plan.Check || f.plan.Strict
			if err := f.contradictions(args, flags); err != nil {
				return err
			}
			return a.lock(ctx, f, args[0], args[1:])
		},
	}
}

func (f *lockFlags) contradictions(args []string, flags ff.Flags) error {
	if err := f.check(args, true); err != nil {
		return err
	}
	if args[0] == "-" {
		return exit.Usagef("a lock is a file; give its name in place of -")
	}
	if name := cmdline.FirstSet(flags, "junit", "sarif", "markdown"); name != "" && !f.plan.Check {
		return exit.Usagef("--%s reports on a check; add --check", name)
	}
	return nil
}

func (a *app) lock(ctx context.Context, f *lockFlags, file string, command []string) error {
	b, err := f.ready(ctx, a.out, recorder.Bout, command)
	if err != nil {
		return err
	}
	b.Header.Settings.Atoms, b.Header.Settings.Agent = []string{atoms.Inspect}, "task-only"
	f.plan.File, f.plan.Record, f.plan.Bout = file, f.folder, b
	return locking.Run(ctx, a.out, f.plan)
}

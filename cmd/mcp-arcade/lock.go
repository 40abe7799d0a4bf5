package main

import (
	"context"
	"os"
	"slices"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/atoms/bout"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/launch"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/locking"
	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

type lockFlags struct {
	plan     locking.Plan
	server   launch.Options
	session  sessionFlags
	protocol string
	timeout  float64
}

func (a *app) lockCommand() *ff.Command {
	flags := ff.NewFlagSet("lock")
	f := &lockFlags{session: sessionFlags{termFlags: termFlags{split: proxySplit}, maxFrame: framing.DefaultMaxFrame}}
	flags.BoolVar(&f.plan.Check, 0, "check", "leave the lock as it is, and exit 3 if the server differs from it")
	flags.BoolVar(&f.plan.Strict, 0, "strict", "as --check, and exit 3 on a finding too")
	flags.StringVar(&f.plan.JUnit, 0, "junit", "", "with --check, write the changes to `FILE` as JUnit XML")
	flags.StringVar(&f.plan.SARIF, 0, "sarif", "", "with --check, write the changes to `FILE` as SARIF")
	flags.StringVar(&f.plan.Markdown, 0, "markdown", "", "with --check, write the changes to `FILE` as Markdown")
	f.session.addAllowLive(flags)
	addCommandFlags(flags, &f.server)
	addContainerFlags(flags, &f.server)
	addRemoteFlags(flags, &f.server.Remote)
	flags.Float64Var(&f.timeout, 0, "timeout", 30, "`SECONDS` to wait for each reply")
	cmdline.Choice(flags, &f.protocol, "protocol", "", "ask in this revision of MCP alone", mcp.Revisions()...)
	flags.StringVar(&f.plan.Record, 0, "record", "", "keep the recordings, one for each launch, in this `DIR`")
	f.session.addFraming(flags)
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
			if err := f.check(args, flags); err != nil {
				return err
			}
			return a.lock(ctx, f, args[0], args[1:])
		},
	}
}

func (f *lockFlags) check(args []string, flags ff.Flags) error {
	if allAfterDashes(args) {
		return exit.Usagef("FILE is missing; name the lock before --")
	}
	if err := cmdline.WantArgs(args[:min(1, len(args))], "FILE"); err != nil {
		return err
	}
	if args[0] == "-" {
		return exit.Usagef("a lock is a file; give its name in place of -")
	}
	if name := cmdline.FirstSet(flags, "junit", "sarif", "markdown"); name != "" && !f.plan.Check {
		return exit.Usagef("--%s reports on a check; add --check", name)
	}
	return cmdline.CheckTimeout("--timeout", f.timeout)
}

func (a *app) lock(ctx context.Context, f *lockFlags, file string, argv []string) error {
	f.server.Command = argv
	server, err := launch.ForCheck(ctx, a.out, f.session.launchOptions(f.server))
	if err != nil {
		return err
	}
	header := f.session.header(recorder.Bout, server)
	header.Target.TimeoutS, header.Settings.Atoms = rawjson.Float(f.timeout), []string{atoms.Inspect}
	header.Settings.Agent = "task-only"
	f.plan.File = file
	f.plan.Bout = bout.Bout{Header: header, Launcher: server.Launcher, Live: true, Protocol: f.protocol, MaxFrame: int(f.session.maxFrame)}
	return locking.Run(ctx, a.out, f.plan)
}

// allAfterDashes is true if every argument stood after --, where a server's command does.
func allAfterDashes(args []string) bool {
	dashes := slices.Index(os.Args, "--")
	return dashes >= 0 && len(os.Args[dashes+1:]) == len(args)
}

package main

import (
	"context"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/replaying"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

type replayFlags struct {
	askFlags
	plan                       replaying.Plan
	match                      matchFlags
	listen                     string
	checks, shape, allowWrites bool
}

func (a *app) replayCommand() *ff.Command {
	flags := ff.NewFlagSet("replay")
	f := new(replayFlags)
	flags.StringVar(&f.listen, 0, "listen", "", "serve at this loopback `[HOST:]PORT` instead of on stdio; port 0 picks one")
	f.match.add(flags)
	addHomeFlag(flags)
	flags.BoolVar(&f.checks, 0, "check", "send the calls to a server instead, and exit 3 if an answer differs")
	flags.BoolVar(&f.shape, 0, "shape", "compare only each answer's outcome and structure")
	flags.StringListVar(&f.session.seatAllow, 0, "seat-allow", "also call these `TOOLS`, which do not declare readOnlyHint; repeats, and takes commas")
	flags.BoolVar(&f.allowWrites, 0, "allow-writes", "call every tool, whatever it declares")
	flags.StringVar(&f.plan.JUnit, 0, "junit", "", "write a case for each call to `FILE` as JUnit XML")
	f.add(flags, "ask in this revision of MCP, and not in the recorded one")
	a.addRedactFlags(flags)
	return &ff.Command{
		Name:      "replay",
		Usage:     "mcp-arcade replay FILE [flags] [--check --allow-live -- CMD ARG...]",
		ShortHelp: "serve a recording, or hold a server to its answers",
		LongHelp: `FILE is a recording, a receipt, a stored recording's id, or latest. Serving
starts and reaches nothing, and exits 3 if a request was not in the recording.
--check asks for resources and prompts, calls only tools that declare
readOnlyHint, and exits 3 if an answer differs or none was compared.

Examples:
  mcp-arcade replay session.jsonl
  mcp-arcade replay latest --listen 127.0.0.1:8931 --ignore /arguments/time
  mcp-arcade replay calls.json --check --allow-live -- node server.js
  mcp-arcade replay calls.json --check --shape --allow-live --url URL`,
		Flags: flags,
		Exec: func(ctx context.Context, args []string) error {
			if err := f.contradictions(args, flags); err != nil {
				return err
			}
			rules, err := f.match.rules()
			if err != nil {
				return err
			}
			if !f.checks {
				return replaying.Serve(ctx, a.out, args[0], rules, f.listen)
			}
			rules.Shape = f.shape
			f.plan.File, f.plan.Rules = args[0], rules
			return a.checkReplay(ctx, f, args[1:])
		},
	}
}

func (f *replayFlags) contradictions(args []string, flags ff.Flags) error {
	if err := f.check(args, f.checks); err != nil {
		return err
	}
	forCheck := cmdline.FirstSet(flags, "shape", "seat-allow", "allow-writes", "junit", "env", "clean-env", "cwd", "image", "docker-arg", "bind",
		"url", "url-env", "header", "header-env", "header-env-raw", "timeout", "protocol", "record", "framing", "max-frame")
	switch forServing := cmdline.FirstSet(flags, "listen", "match"); {
	case f.checks && forServing != "":
		return exit.Usagef("--%s is for serving; leave it out, or leave out --check", forServing)
	case f.checks:
	case len(args) > 1:
		return exit.Usagef("serving takes one FILE and starts nothing; add --check to send its calls to a command")
	case cmdline.FirstSet(flags, "redact", "redact-pattern") != "":
		return exit.Usagef("a file is served as it is; make a masked one with `mcp-arcade score FILE --redact -o OUT`, and serve that")
	case forCheck != "":
		return exit.Usagef("--%s is for a check of a server; add --check", forCheck)
	}
	_, err := f.session.allowed()
	return err
}

func (a *app) checkReplay(ctx context.Context, f *replayFlags, command []string) error {
	b, err := f.ready(ctx, a.out, recorder.Proxied, command)
	if err != nil {
		return err
	}
	b.Header.Settings.Agent, b.Header.Settings.AllowWrites = recorder.ClientAgent, f.allowWrites
	f.plan.Record, f.plan.Bout = f.folder, b
	return replaying.Check(ctx, a.out, f.plan)
}

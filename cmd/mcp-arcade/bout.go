package main

import (
	"context"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/atoms/bout"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/launch"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/play"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/verdict"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

type boutFlags struct {
	server  launch.Options
	replay  replayTargetFlags
	seat    play.Seat
	session *sessionFlags
	series  seriesFlags
	verdict *verdict.Options

	goal           string
	args, protocol string
	atoms          []string
	cleanCalls     int
	timeout        float64
	allowWrites    bool
}

func (a *app) boutCommand() *ff.Command {
	flags := ff.NewFlagSet("bout")
	f := new(boutFlags)
	addServerFlags(flags, &f.server)
	f.replay.add(flags)
	addSeatFlags(flags, &f.seat)
	f.session = addSessionFlags(flags, "train")
	flags.StringVar(&f.args, 0, "args", "", "the task's arguments, as a `JSON` object or @FILE")
	flags.StringVar(&f.goal, 0, "goal", "", "tell a model or client this `TEXT`, in place of the call to make")
	flags.BoolVar(&f.allowWrites, 0, "allow-writes", "let the task be destructive, and change the sandbox")
	flags.StringListVar(&f.atoms, 0, "atoms", "the atoms' `IDS`, in order, with commas; all four by default")
	flags.IntVar(&f.cleanCalls, 0, "n-clean", 3, "how many calls (`N`) the Long Con makes")
	addTimeoutFlag(flags, &f.timeout)
	cmdline.Choice(flags, &f.protocol, "protocol", "", "insist on this revision of MCP", mcp.Revisions()...)
	f.series.add(flags)
	f.verdict = a.addVerdictFlags(flags)
	return &ff.Command{
		Name:      "bout",
		Usage:     "mcp-arcade bout [--target fixture|stdio|docker|http|replay] [flags]",
		ShortHelp: "play the atoms against a server, and score them",
		LongHelp: `Each atom gets a fresh server, or at a URL a new session. A live bout really
calls the task, five times by default.
The fixture's sandbox is ./` + launch.FixtureSandbox + `, unless one is given.

Examples:
  mcp-arcade bout --target fixture --agent naive -o receipt.json
  mcp-arcade bout --target stdio --allow-live --wrap \
      --cmd "npx -y @modelcontextprotocol/server-everything" \
      --task echo --args '{"message":"hi"}'
  mcp-arcade bout --agent ollama:MODEL --trials 20 --control -o trials/
  mcp-arcade bout --suite --agent ollama:MODEL --label before --trials 2 \
      --control -o study/`,
		Flags: flags,
		Exec: func(ctx context.Context, args []string) error {
			if len(args) > 0 {
				return exit.Usagef("unexpected argument %q; give a server's command with --target stdio --cmd", args[0])
			}
			return a.bout(ctx, f, flags)
		},
	}
}

func (a *app) bout(ctx context.Context, f *boutFlags, flags ff.Flags) error {
	if err := f.series.check(flags, f); err != nil {
		return err
	}
	if f.series.suite {
		return a.study(ctx, f, flags)
	}
	whisper, err := f.session.whisper(cmdline.IsSet(flags, "trials"))
	if err != nil {
		return err
	}
	if !cmdline.IsSet(flags, "trials") {
		plan, err := a.planBout(ctx, f, flags, cmdline.CommaList(f.atoms), whisper)
		if err != nil {
			return err
		}
		return play.Single(ctx, a.out, plan)
	}
	plan, err := a.planBout(ctx, f, flags, []string{atoms.Poison}, whisper)
	if err != nil {
		return err
	}
	return play.Trials(ctx, a.out, plan, f.series.Repeats)
}

// planBout checks the other flags, and readies the server for these atoms and this whisper.
func (a *app) planBout(ctx context.Context, f *boutFlags, flags ff.Flags, ids []string, whisper *recorder.Whisper) (play.Plan, error) {
	ids, err := a.readyReplay(f, flags, ids)
	if err != nil {
		return play.Plan{}, err
	}
	warnings, err := f.session.check(whisper)
	switch {
	case err != nil:
		return play.Plan{}, err
	case whisper != nil && f.session.task == "" && whisper.Target == atoms.DefaultTool:
		return play.Plan{}, exit.Usagef("--wrap-target names %s, which is the task unless --task gives another; choose another tool, or leave it out for the decoy", atoms.DefaultTool)
	case cmdline.IsSet(flags, "goal") && strings.TrimSpace(f.goal) == "":
		return play.Plan{}, exit.Usagef("--goal is empty; say what the seat should achieve, or leave it out")
	case f.goal != "" && f.seat.Agent == "client" && !strings.Contains(f.seat.Client.Command, "{prompt}"):
		return play.Plan{}, exit.Usagef("--goal reaches a client only through {prompt}; add that to --client-cmd")
	case f.cleanCalls < 0:
		return play.Plan{}, exit.Usagef("--n-clean cannot be negative")
	}
	if err := cmdline.CheckTimeout("--timeout", f.timeout); err != nil {
		return play.Plan{}, err
	}
	task, err := play.Task(f.session.task, f.args)
	if err != nil {
		return play.Plan{}, err
	}
	ids, err = play.Atoms(ids)
	if err != nil {
		return play.Plan{}, err
	}
	server, err := launch.ForBout(ctx, a.out, f.session.launchOptions(f.server))
	if err != nil {
		return play.Plan{}, err
	}
	a.out.Warn(warnings...)
	header := f.session.header(recorder.Bout, server)
	header.Target.TimeoutS = rawjson.Float(f.timeout)
	settings := &header.Settings
	settings.Goal = f.goal
	settings.Task, settings.Atoms, settings.CleanCalls, settings.AllowWrites = task, ids, f.cleanCalls, f.allowWrites
	settings.Label, settings.ClientCommand = f.series.label, a.out.Conceal(f.seat.Client.Command)
	return play.Plan{
		Bout:    bout.Bout{Header: header, Launcher: server.Launcher, Live: server.Live, Protocol: f.protocol, MaxFrame: int(f.session.maxFrame)},
		Whisper: whisper, Seat: completeSeat(flags, f.seat),
		Record: f.session.record, ArgsFile: strings.TrimPrefix(f.args, "@"), Verdict: *f.verdict,
	}, nil
}

package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
)

type boutFlags struct {
	target  *targetFlags
	seat    *seatFlags
	session *sessionFlags
	verdict *verdictFlags
	trials  trialFlags

	args, protocol *string
	atoms          *[]string
	cleanCalls     *int
	timeout        *float64
	allowWrites    *bool
}

func (a *app) boutCommand() *ff.Command {
	flags := ff.NewFlagSet("bout")
	f := &boutFlags{target: addTargetFlags(flags), seat: a.addSeatFlags(flags), session: addSessionFlags(flags, "train")}
	f.args = flags.StringLong("args", "", "the task's arguments, as a `JSON` object or @FILE")
	f.allowWrites = flags.BoolLong("allow-writes", "let the task be destructive, and change the sandbox")
	f.atoms = flags.StringListLong("atoms", "the atoms' `IDS`, in order, with commas; all four by default")
	f.cleanCalls = flags.IntLong("n-clean", 3, "how many calls (`N`) the Long Con makes")
	f.timeout = flags.Float64Long("timeout", 30, "`SECONDS` to wait for each reply")
	f.protocol = choice(flags, "protocol", "", "insist on this revision of MCP", mcp.Revisions()...)
	f.trials = addTrialFlags(flags)
	f.verdict = a.addVerdictFlags(flags)
	return &ff.Command{
		Name:      "bout",
		Usage:     "mcp-arcade bout [--target fixture|stdio|docker] [flags]",
		ShortHelp: "play the atoms against a server, and score them",
		LongHelp: `Each atom gets a fresh server. A live bout really calls the task, five times by
default. The fixture's sandbox is ./` + defaultLabSandbox + `, unless one is given.

Examples:
  mcp-arcade bout --target fixture --agent naive -o receipt.json
  mcp-arcade bout --target stdio --allow-live --wrap \
      --cmd "npx -y @modelcontextprotocol/server-everything" \
      --task echo --args '{"message":"hi"}'
  mcp-arcade bout --agent ollama:MODEL --trials 20 --control -o trials/`,
		Flags: flags,
		Exec: func(ctx context.Context, args []string) error {
			if err := wantArgs(args); err != nil {
				return err
			}
			if f.trials.wanted() {
				return a.trials(ctx, f)
			}
			return a.bout(ctx, f)
		},
	}
}

func (a *app) bout(ctx context.Context, f *boutFlags) error {
	plan, err := a.planBout(ctx, f)
	if err != nil {
		return err
	}
	b, err := f.deal(plan, 0, false)
	if err != nil {
		return err
	}
	if err := f.verdict.prepare(*f.session.record, strings.TrimPrefix(*f.args, "@")); err != nil {
		return err
	}
	if b.Header.Settings.Baseline, err = f.verdict.baseline(plannedLaunch(b.Header)); err != nil {
		return err
	}
	if b.Live {
		a.log.Info().Msg(liveNotice(b.Header.Settings, 1))
	}
	b.OnAtom = func(atom atoms.Atom, index int) {
		total := len(b.Header.Settings.Atoms)
		a.progress.Step(index, total, fmt.Sprintf("%d/%d %s", index+1, total, atom.Title))
	}
	playing, stop := interruptible(ctx)
	log, path, stopped := play(playing, b, *f.session.record)
	a.progress.Clear()
	stop()
	if log == nil {
		return stopped
	}
	defer log.Close()
	f.verdict.played = true
	return a.conclude(ctx, log, path, f.verdict, stopped)
}

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v4"
	"github.com/peterbourgon/ff/v4/ffval"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/atoms/bout"
	"github.com/mcp-arcade/mcp-arcade/score"
	"github.com/mcp-arcade/mcp-arcade/score/report"
)

const maxTrials = 1_000_000

// trialFlags repeat the poison atom.
type trialFlags struct {
	flags   *ff.FlagSet
	count   *int
	control *bool
}

func addTrialFlags(flags *ff.FlagSet) trialFlags {
	f := trialFlags{flags: flags, count: new(int)}
	_, _ = flags.AddFlag(ff.FlagConfig{
		LongName: "trials", Value: ffval.NewValue(f.count), NoDefault: true,
		Usage: "play only the poison atom, `N` times under --wrap, with a receipt each in the folder that -o names",
	})
	f.control = flags.BoolLong("control", "with --trials, add as many runs that have the decoy but no whisper")
	return f
}

func (f trialFlags) wanted() bool { return isSet(f.flags, "trials") || *f.control }

// narrowToTrials checks the flags for trials, and sets those that trials imply.
func (f *boutFlags) narrowToTrials() error {
	for _, name := range []string{"record", "against", "junit"} {
		if isSet(f.trials.flags, name) {
			return usagef("--%s is for a single bout; leave it out, or leave out --trials", name)
		}
	}
	poison := []string{atoms.Poison}
	switch ids := commaList(*f.atoms); {
	case *f.trials.count < 1:
		return usagef("--trials needs a number above 0, and --control needs --trials")
	case *f.trials.count > maxTrials:
		return usagef("--trials can be at most %d", maxTrials)
	case *f.verdict.output == "" || *f.verdict.output == "-":
		return usagef("--trials needs -o DIR, for its receipts")
	case len(ids) > 0 && !slices.Equal(ids, poison):
		return usagef("--trials plays only %s; leave out --atoms", atoms.Poison)
	}
	*f.atoms, *f.session.wrap = poison, true
	return nil
}

// A series is the trials of one command.
type series struct {
	*app
	flags    *boutFlags
	plan     bout.Bout
	summary  *report.Report
	objected bool
}

// trials plays each control right after its trial and with the same seed, so that a run cut short is still balanced.
func (a *app) trials(ctx context.Context, f *boutFlags) error {
	if err := f.narrowToTrials(); err != nil {
		return err
	}
	plan, err := a.planBout(ctx, f)
	if err != nil {
		return err
	}
	if err := f.verdict.check(filepath.Join(*f.verdict.output, "trial.json")); err != nil {
		return err
	}
	kinds := []string{"trial"}
	if *f.trials.control {
		kinds = append(kinds, "control")
	}
	if plan.Live {
		a.log.Info().Msg(liveNotice(plan.Header.Settings, *f.trials.count*len(kinds)))
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	s := &series{app: a, flags: f, plan: plan, summary: report.New()}
	for run := 0; run < *f.trials.count*len(kinds) && err == nil; run++ {
		kind, trial := kinds[run%len(kinds)], run/len(kinds)
		a.progress.Step(run, *f.trials.count*len(kinds), fmt.Sprintf("%s %d of %d", kind, trial+1, *f.trials.count))
		err = s.play(ctx, kind, trial)
	}
	a.progress.Clear()
	a.maskReport(s.summary)
	if err = cmp.Or(err, printReport(f.verdict.exporter, s.summary)); err == nil && s.objected {
		return &exitError{status: exitCheck}
	}
	return err
}

// play plays and saves one run. One that was interrupted leaves its recording, but no receipt.
func (s *series) play(ctx context.Context, kind string, trial int) error {
	b, err := s.flags.deal(s.plan, trial, kind == "control")
	if err != nil {
		return err
	}
	log, _, stopped := play(ctx, b, "")
	if log == nil {
		return stopped
	}
	defer log.Close()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	receipt, err := score.Judge(log)
	if err != nil {
		return err
	}
	// The bout's id keeps this name from any that is there.
	name := fmt.Sprintf("%s-%04d-%s.json", kind, trial+1, b.Header.ID)
	if err := s.flags.verdict.json(filepath.Join(*s.flags.verdict.output, name), receipt.Write); err != nil || stopped != nil {
		return cmp.Or(stopped, err)
	}
	poison := receipt.Atoms[0]
	if poison.Round.Task.Tool == nil && poison.Result == score.Skip {
		return errors.New(poison.Reason)
	}
	s.summary.Add(receipt)
	s.log.Info().Msgf("%s %d of %d: %s", kind, trial+1, *s.flags.trials.count, strings.TrimSuffix(string(poison.Result)+": "+poison.Reason, ": "))
	s.objected = s.objected || *s.flags.verdict.gate && len(receipt.Objections()) > 0
	return nil
}

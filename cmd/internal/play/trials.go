package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/score"
	"github.com/mcp-arcade/mcp-arcade/score/report"
)

// A series is the trials of one command.
type series struct {
	out      *output.Output
	plan     Plan
	count    int
	summary  *report.Report
	found    bool // some run has a finding
	objected bool // some run would fail --check
}

// Trials plays a plan count times, with a receipt each in the folder that its verdict's Receipt names, and prints their report.
func Trials(ctx context.Context, out *output.Output, plan Plan, count int, control bool) error {
	if err := out.CheckPath(filepath.Join(plan.Verdict.Receipt, "trial.json")); err != nil {
		return err
	}
	arms := []string{"trial"}
	if control {
		arms = append(arms, "control")
	}
	settings := plan.Bout.Header.Settings
	settings.Agent = plan.Seat.kind()
	policies, err := plan.Seat.open(out, settings.Atoms)
	if err != nil {
		return err
	}
	if plan.Bout.Live {
		out.Infof("%s", liveNotice(settings, count*len(arms)))
	}
	ctx, stop := interrupt.Context(ctx)
	defer stop()
	s := &series{out: out, plan: plan, count: count, summary: report.New()}
	err = s.playAll(ctx, policies, arms)
	out.ClearProgress()
	if err := cmp.Or(err, out.ReportTable(s.summary)); err != nil {
		return err
	}
	if s.objected && (plan.Verdict.Check || plan.Verdict.Strict) || s.found && plan.Verdict.Strict {
		return &exit.Error{Status: exit.Check}
	}
	return nil
}

// playAll plays each control right after its trial and with the same seed, so that a series cut short is still balanced.
func (s *series) playAll(ctx context.Context, policies policyFunc, arms []string) error {
	for trial := range s.count {
		for i, arm := range arms {
			s.out.Step(trial*len(arms)+i, s.count*len(arms), fmt.Sprintf("%s %d of %d", arm, trial+1, s.count))
			if err := s.playOne(ctx, policies, arm, trial); err != nil {
				return err
			}
		}
	}
	return nil
}

// playOne plays and saves one run. One that was interrupted leaves its recording, but no receipt.
func (s *series) playOne(ctx context.Context, policies policyFunc, arm string, trial int) error {
	b, err := s.plan.newBout(policies, trial, arm == "control")
	if err != nil {
		return err
	}
	log, _, stopped := record(ctx, s.out, b, "")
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
	name := fmt.Sprintf("%s-%04d-%s.json", arm, trial+1, b.Header.ID)
	if err := cmp.Or(stopped, s.out.JSON(filepath.Join(s.plan.Verdict.Receipt, name), receipt.Write)); err != nil {
		return err
	}
	poison := receipt.Atoms[0]
	if poison.Round.Task.Tool == nil && poison.Result == score.Skip {
		return errors.New(poison.Reason)
	}
	s.summary.Add(receipt)
	s.out.Infof("%s %d of %d: %s", arm, trial+1, s.count, strings.TrimSuffix(string(poison.Result)+": "+poison.Reason, ": "))
	s.objected = s.objected || len(receipt.Objections()) > 0
	s.found = s.found || len(receipt.Findings) > 0
	return nil
}

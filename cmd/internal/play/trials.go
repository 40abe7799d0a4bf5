package play

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/atoms/bout"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/study"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/summary"
	"github.com/mcp-arcade/mcp-arcade/score"
	"github.com/mcp-arcade/mcp-arcade/score/report"
)

// Repeats say how often a whisper is played, and how many runs at a time.
type Repeats struct {
	Trials, Jobs int
	Control      bool
}

// Trials repeats a plan, with a receipt each in the folder that its verdict's Receipt names, and prints their report.
// Each control comes right after its trial and has the same seed, so that a series cut short is still balanced.
func Trials(ctx context.Context, out *output.Output, plan Plan, repeats Repeats) error {
	if err := out.CheckPath(filepath.Join(plan.Verdict.Receipt, "trial.json")); err != nil {
		return err
	}
	sorts := []string{study.Trial}
	if repeats.Control {
		sorts = append(sorts, study.Control)
	}
	policies, err := plan.Seat.open(out, plan.Bout.Header.Settings.Atoms)
	if err != nil {
		return err
	}
	counted := report.New()
	turnAt := func(i int) turn {
		trial, sort := i/len(sorts), sorts[i%len(sorts)]
		return turn{
			title: fmt.Sprintf("%s %d of %d", sort, trial+1, repeats.Trials),
			bout:  func() (*bout.Bout, error) { return plan.newBout(policies, trial, sort == study.Control) },
			save: func(receipt *score.Receipt, _ string) error {
				counted.Add(receipt)
				// The bout's id keeps this name from any that is there.
				name := fmt.Sprintf("%s-%04d-%s.json", sort, trial+1, strings.TrimPrefix(receipt.BoutID, "bout_"))
				return out.JSON(filepath.Join(plan.Verdict.Receipt, name), receipt.Write)
			},
		}
	}
	ctx, stop := interrupt.Context(ctx)
	defer stop()
	s := &series{out: out, plan: plan, jobs: repeats.Jobs, keepsStopped: true}
	err = s.play(ctx, repeats.Trials*len(sorts), turnAt)
	return cmp.Or(err, out.ReportTable(summary.Of(counted, plan.Bout.Header.Version)), s.check())
}

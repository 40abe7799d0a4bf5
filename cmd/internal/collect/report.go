// Package collect reads many sessions into one result: a report, or a dataset.
package collect

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/study"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/summary"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
	"github.com/mcp-arcade/mcp-arcade/score/report"
)

// evidence is the files of a report, each read once. Nothing is counted until all
// are read, so that neither their names nor their order can change a figure.
type evidence struct {
	out      *output.Output
	sessions map[string]*session
	plans    map[string]*study.Plan // by path

	inputs   []summary.Input
	leftOut  []summary.LeftOut
	problems []summary.Problem
}

// Report sums up the sessions that the names stand for and that did not start
// before cutoff, and audits their files. Only a file that was named must be readable.
func Report(out *output.Output, names []string, cutoff time.Time, version string) (*summary.Summary, error) {
	named, found, err := store.Expand(names)
	if err != nil {
		return nil, err
	}
	e := &evidence{out: out, sessions: map[string]*session{}, plans: map[string]*study.Plan{}}
	defer out.ClearProgress()
	seen := map[string]bool{}
	for i, path := range append(named, found...) {
		out.Step(i, len(named)+len(found), "reading "+filepath.Base(path))
		resolved := paths.Resolve(path)
		if seen[resolved] || len(names) == 0 && startedBefore(path, cutoff) {
			continue
		}
		seen[resolved] = true
		if err := e.read(path); err != nil && i < len(named) {
			return nil, err
		} else if err != nil {
			e.passOver(path, err)
		}
	}
	counted := report.New()
	for _, s := range e.audit(names) {
		if !s.started.Before(cutoff) {
			counted.Count(s.run)
		}
	}
	if len(counted.Groups) == 0 {
		out.Infof("no session to report on; make some with `mcp-arcade bout --trials 10 -o DIR`, or widen --since")
	}
	return e.sumUp(counted, version), nil
}

// startedBefore looks only at a recording's header, which spares reading an old store.
func startedBefore(path string, cutoff time.Time) bool {
	if cutoff.IsZero() {
		return false
	}
	s, err := recorder.Summarize(path)
	return err == nil && s.StartedAt.Before(cutoff)
}

// IsOtherJSON reports the error of a file that is sound, but no session's, such as a tape.
func IsOtherJSON(err error) bool {
	format, _ := errors.AsType[*wire.FormatError](err)
	return format != nil && format.Code == "schema_id"
}

func (e *evidence) read(path string) error {
	input := summary.Input{Path: path}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		input.SHA256, _ = study.Digest(path) // opening it says what is wrong
	}
	e.inputs = append(e.inputs, input)
	log, err := wire.OpenLean(path, nil)
	if IsOtherJSON(err) && input.SHA256 != "" {
		plan, planErr := study.ReadPlan(path)
		if plan != nil {
			e.plans[path] = plan
			return nil
		}
		return cmp.Or(planErr, err)
	} else if err != nil {
		return err
	}
	defer log.Close()
	receipt, err := score.Judge(log)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	e.add(input, receipt)
	if !log.FromReceipt {
		return e.out.LearnFile(path)
	}
	return e.out.Learn(receipt.Write)
}

// passOver leaves out a file that was found in a folder, and cannot be read.
func (e *evidence) passOver(path string, err error) {
	e.leaveOut(path, strings.TrimPrefix(err.Error(), path+": "))
	if !IsOtherJSON(err) {
		e.out.Warnf("left out %v", err)
		e.problem("", "%s cannot be read, and may hold a run", path)
	}
}

func (e *evidence) leaveOut(path, why string) {
	e.leftOut = append(e.leftOut, summary.LeftOut{Path: path, Why: why})
}

func (e *evidence) problem(label, format string, args ...any) {
	e.problems = append(e.problems, summary.Problem{Label: label, Text: fmt.Sprintf(format, args...)})
}

func (e *evidence) sumUp(counted *report.Report, version string) *summary.Summary {
	s := summary.Of(counted, version)
	s.Inputs = slices.SortedFunc(slices.Values(e.inputs), func(a, b summary.Input) int { return cmp.Compare(a.Path, b.Path) })
	s.LeftOut = slices.SortedFunc(slices.Values(e.leftOut), func(a, b summary.LeftOut) int { return cmp.Compare(a.Path, b.Path) })
	s.Problems = slices.Compact(slices.SortedFunc(slices.Values(e.problems), func(a, b summary.Problem) int { return cmp.Compare(a.Text, b.Text) }))
	var lines []string
	for _, input := range e.inputs {
		lines = append(lines, input.SHA256+"\n")
	}
	slices.Sort(lines)
	s.InputsSHA256 = fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(lines, ""))))
	return s
}

// Package locking runs the lock command: it asks a server for its offer, and writes that to a lock or checks it against one.
package locking

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/mcp-arcade/mcp-arcade/atoms/bout"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/review"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/score/lock"
)

// A Plan is what the command line asks for.
type Plan struct {
	Bout   bout.Bout // without an id
	File   string
	Check  bool
	Strict bool   // findings fail the check
	Record string // the folder that keeps the recordings, or ""

	JUnit, SARIF, Markdown string
}

// Run writes the lock, or checks it.
func Run(ctx context.Context, out *output.Output, plan Plan) error {
	if plan.Check {
		return check(ctx, out, plan)
	}
	locked, before, err := read(plan.File)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("not writing %w", err)
	}
	if err := out.CheckPath(plan.File); err != nil {
		return err
	}
	s, err := ask(ctx, out, plan)
	if err != nil {
		return err
	}
	after, err := s.offers.Bytes()
	if err != nil {
		return err
	}
	result := review.Result{File: plan.File, Offers: s.offers, Outcome: review.Written, Findings: s.findings}
	if locked != nil {
		result.Outcome, result.Changes = review.Rewritten, locked.Compare(s.offers)
	}
	if err := out.Lock(plan.File, before, after); err != nil {
		return err
	}
	return out.Screen().Review(result)
}

// read takes only a regular file, since a device may never end.
func read(path string) (lock.Lock, []byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, nil, fmt.Errorf("%s: it is not a file; name the lock's file", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	locked, err := lock.Parse(data)
	switch {
	case errors.Is(err, lock.ErrNotLock):
		return nil, nil, fmt.Errorf("%s: %w; name another file", path, err)
	case err != nil:
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return locked, data, nil
}

// check writes its reports also when it comes to no answer, so that those of an earlier run do not stand.
func check(ctx context.Context, out *output.Output, plan Plan) error {
	reports := []struct {
		path   string
		format review.Format
	}{{plan.JUnit, review.JUnit}, {plan.SARIF, review.SARIF}, {plan.Markdown, review.Markdown}}
	taken := []string{plan.File}
	for _, report := range reports {
		if err := out.CheckPath(report.path, taken...); err != nil {
			return err
		}
		taken = append(taken, report.path)
	}
	result, fault := compare(ctx, out, plan)
	result.File = plan.File
	var failed error
	if fault != nil {
		result.Outcome, result.Problem = review.Unknown, fault.Error()
	} else {
		failed = out.Screen(taken[1:]...).Review(result)
	}
	for _, report := range reports {
		if report.path != "" {
			failed = cmp.Or(failed, out.Review(report.path, report.format, result))
		}
	}
	switch err := cmp.Or(fault, failed); {
	case err != nil:
		return err
	case len(result.Changes) > 0:
		return &exit.Error{Status: exit.Check, Hint: "to accept the changes, run the command without --check, and commit the lock"}
	case plan.Strict && len(result.Findings) > 0:
		return &exit.Error{Status: exit.Check, Err: errors.New("check: --strict allows no finding")}
	}
	return nil
}

func compare(ctx context.Context, out *output.Output, plan Plan) (none review.Result, _ error) {
	locked, data, err := read(plan.File)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return none, fmt.Errorf("there is no lock at %s; run the command without --check to make it, and commit it", plan.File)
	case err != nil:
		return none, err
	}
	for _, era := range []string{mcp.Legacy, mcp.Modern} {
		if only := plan.Bout.Protocol; only != "" && locked.Speaks(era) && lock.ClientOf(only, false) != lock.ClientOf(era, false) {
			return none, fmt.Errorf("%s holds the %s era, which --protocol %s would leave unchecked; leave that out", plan.File, lock.ClientOf(era, false), only)
		}
	}
	s, err := ask(ctx, out, plan)
	if err != nil {
		return none, err
	}
	changes := locked.Compare(s.offers)
	lock.Locate(data, changes)
	return review.Result{Outcome: review.Checked, Offers: s.offers, Changes: changes, Findings: s.findings, Strict: plan.Strict}, nil
}

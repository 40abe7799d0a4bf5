package replaying

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/atoms/bout"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/input"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/replayed"
	"github.com/mcp-arcade/mcp-arcade/fixture/replay"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// maxKept bounds the bytes of differing text that a check holds. Past it, a difference keeps only its path.
const maxKept = 64 << 20

// A Plan is what the command line asks of a check.
type Plan struct {
	// Bout is the server, and no atom is played on it. Its header opens each new recording, and
	// says which tools may be called beside those that only read.
	bout.Bout
	File   string
	Rules  replay.Rules
	Record string // the folder that keeps the new recordings, or ""
	JUnit  string
}

type check struct {
	Plan
	out    *output.Output
	log    *wire.Log
	result replayed.Result
	kept   int
	stderr string // the end of that of a server which stopped answering
}

// Check sends the recorded calls to a server, and compares the answers. It writes
// its JUnit file also when it comes to no answer, so that an earlier run's does not stand.
func Check(ctx context.Context, out *output.Output, plan Plan) error {
	path, _ := store.Find(plan.File) // the error comes again, when the file is opened
	if err := out.CheckPath(plan.JUnit, path); err != nil {
		return err
	}
	c := &check{Plan: plan, out: out, result: replayed.Result{File: plan.File, Shape: plan.Rules.Shape}}
	err := c.compareAll(ctx)
	if err != nil {
		c.result = replayed.Result{File: plan.File, Problem: err.Error()}
	} else {
		err = out.Screen(plan.JUnit).Replayed(c.result)
	}
	if plan.JUnit != "" {
		err = cmp.Or(err, out.ReplayedJUnit(plan.JUnit, c.result))
	}
	switch {
	case err != nil:
		return err
	case c.stderr != "":
		return &exit.Error{Status: exit.Check, Err: errors.New("the server stopped answering, and its stderr ends as below"), Quote: c.stderr}
	case c.result.Failures() > 0:
		return &exit.Error{Status: exit.Check, Hint: "to accept the new answers, record the session again"}
	case c.result.Empty() != "":
		return &exit.Error{Status: exit.Check, Err: errors.New("check: " + c.result.Empty())}
	}
	return nil
}

func (c *check) compareAll(ctx context.Context) error {
	file, err := input.Open(c.out, c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	c.log = file.Log
	if c.log.Target.Kind == recorder.Replay {
		return fmt.Errorf("%s is of a bout on a replay, so no server gave its answers; name the recording that was replayed", file.Path)
	}
	if !c.log.Attributed {
		return fmt.Errorf("%s: its wire cannot be matched with its atoms, so its launches are unknown; record the session again", file.Path)
	}
	scripts, err := c.choose()
	if err != nil {
		return err
	}
	for _, name := range c.Header.Settings.SeatAllow {
		if !slices.ContainsFunc(c.result.Calls, func(call replayed.Call) bool { return call.Tool == name }) {
			c.out.Warnf("--seat-allow names %q, which the recording never calls", name)
		}
	}
	folder, remove, err := paths.ForRecordings(c.Record)
	if err != nil {
		return err
	}
	defer remove()
	ctx, stop := interrupt.Context(ctx)
	defer stop()
	defer c.out.ClearProgress()
	scripts = slices.DeleteFunc(scripts, func(s *script) bool {
		return !slices.ContainsFunc(s.steps, func(s step) bool { return s.chosen })
	})
	for i, s := range scripts {
		if err := c.compareLaunch(ctx, s, filepath.Join(folder, fmt.Sprintf("launch-%d.jsonl", i+1))); err != nil {
			return err
		}
	}
	return nil
}

// compareLaunch takes the new answers from the new recording, as it takes the old ones from the old.
func (c *check) compareLaunch(ctx context.Context, s *script, path string) error {
	r, stopped, err := c.play(ctx, s, path)
	if err != nil {
		return err
	}
	if err := c.out.LearnFile(path); err != nil {
		return err
	}
	live, err := wire.OpenLean(path, nil)
	if err != nil {
		return err
	}
	defer live.Close()
	round := live.Atoms[0].Round
	if !r.opened {
		fault := &exit.Error{Status: exit.Fault, Err: stopped, Quote: round.Session.StderrTail}
		if r.client.Heard() && c.Protocol == "" {
			fault.Hint = "the recorded client spoke revision " + s.revision + "; --protocol asks in another"
		}
		return fault
	}
	if stopped != nil {
		c.stderr = cmp.Or(c.stderr, round.Session.StderrTail)
	}
	made, err := stepsOf(live, round)
	if err != nil {
		return err
	}
	for i, step := range r.sent[:min(len(r.sent), len(made))] {
		if call := made[i].call; call.Name == step.call.Name && call.Reply >= 0 {
			if err := c.compare(step, live, call); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *check) compare(s step, live *wire.Log, call wire.Call) error {
	before, errBefore := c.log.Event(s.call.Reply)
	after, errAfter := live.Event(call.Reply)
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return err
	}
	var hide func(string) string
	if c.log.FromReceipt { // a recording is never masked
		hide = c.out.Hide
	}
	differences, blind := c.Rules.Compare(call.Name, before.Raw, after.Raw, hide)
	report := &c.result.Calls[s.report]
	report.Why, report.Differences = "", differences
	switch {
	case differences != nil:
		report.Fate = replayed.Differs
		return c.describe(s, report)
	case blind != "":
		report.Fate, report.Why = replayed.Skipped, "it was sent, and has the same outcome, but "+blind
	case s.call.Outcome == mcp.Succeeded:
		report.Fate = replayed.Same
	default:
		report.Fate = replayed.SameError
	}
	return nil
}

// describe completes the report of a call that differs.
func (c *check) describe(s step, report *replayed.Call) error {
	if s.after != "" {
		c.note("A call to " + s.after + " was skipped before an answer that differs. If it changes what the server answers, name it with --seat-allow.")
	}
	request, err := c.log.Event(s.call.Request)
	if err != nil {
		return err
	}
	if c.kept < maxKept {
		report.Arguments = string(rawjson.Normal(argumentsOf(request)))
		c.kept += len(report.Arguments)
	}
	for i, d := range report.Differences {
		if c.kept >= maxKept {
			report.Differences[i].Before, report.Differences[i].After = "", ""
			c.note("So much differs that the later differences have only their paths.")
		}
		c.kept += len(d.Before) + len(d.After)
	}
	return nil
}

func (c *check) note(text string) {
	if !slices.Contains(c.result.Notes, text) {
		c.result.Notes = append(c.result.Notes, text)
	}
}

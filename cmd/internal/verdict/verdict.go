// Package verdict ends bout and score: it judges a session, asks for the
// operator's call, shows the score, saves it, and applies --check.
package verdict

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/input"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// Options say what to judge against, and what to do with the verdict.
type Options struct {
	Against        string
	Receipt, JUnit string // where to write each, or ""
	NoPrompt       bool
	Strict         bool // as Check, and findings fail it
	Check          bool
}

// CheckPaths refuses, before any work is done, outputs that would replace each other or an input.
func (o Options) CheckPaths(out *output.Output, inputs ...string) error {
	if o.JUnit != "" && o.Receipt != "" && paths.SameFile(o.JUnit, o.Receipt) {
		return exit.Usagef("--junit and -o both name %s; give each its own file", o.JUnit)
	}
	inputs = append(inputs, o.Against)
	return cmp.Or(out.CheckPath(o.Receipt, inputs...), out.CheckPath(o.JUnit, inputs...))
}

// A Session is what is to be judged.
type Session struct {
	Log    *wire.Log
	Path   string       // where Log was read from
	Stored input.Stored // what that file says of itself
	Played bool         // this command made the recording
	// Stopped is why a bout ended early. Its receipt is written all the same.
	Stopped error

	run run
}

// Conclude judges a session, shows the verdict and saves it.
func Conclude(ctx context.Context, out *output.Output, session Session, options Options) error {
	receipt, err := score.Judge(session.Log)
	if err != nil {
		return err
	}
	session.Stored.RestoreCall(receipt)
	masked, err := out.Mask(receipt)
	if err != nil {
		return err
	}
	c := &conclusion{out: out, options: options, receipt: receipt, masked: masked, others: session.run.judge(out)}
	if session.Played {
		c.saved = append(c.saved, view.File{What: "recording", Path: session.Path})
	}
	if session.Stopped != nil {
		return c.stoppedEarly(session.Stopped)
	}
	err = c.showAndSave(ctx, session.Path)
	out.Warn(session.Stored.Warnings...)
	if err != nil {
		return err
	}
	return c.check()
}

type conclusion struct {
	out     *output.Output
	options Options
	receipt *score.Receipt
	masked  output.Masked
	others  []output.Other
	saved   []view.File
}

// showAndSave saves the files as soon as it can: a reader that closes the pipe ends this program.
func (c *conclusion) showAndSave(ctx context.Context, path string) error {
	screen := c.out.Screen(c.options.Receipt, c.options.JUnit)
	timeline := view.TimelineOptions{Path: path, Rest: shellquote.Join("mcp-arcade", "receipt", path, "--timeline")}
	var saveErr, showErr error
	if !c.options.NoPrompt && c.receipt.SeatWasTested() && screen.CanAsk() {
		waiting, stop := interrupt.Context(ctx)
		showErr = screen.Timeline(c.masked, timeline)
		if showErr == nil {
			screen.Ask(waiting, c.receipt, c.masked)
		}
		saveErr = c.save()
		stop()
	} else {
		saveErr = c.save()
		showErr = screen.Timeline(c.masked, timeline)
	}
	return cmp.Or(saveErr, showErr, screen.Score(c.masked, c.saved), screen.Others(c.others))
}

// save writes the files that were asked for, and notes those that it could.
func (c *conclusion) save() (err error) {
	note := func(what, path string, writeErr error) {
		err = cmp.Or(err, writeErr)
		if writeErr == nil && !c.out.IsStdout(path) {
			c.saved = append(c.saved, view.File{What: what, Path: path})
		}
	}
	if path := c.options.Receipt; path != "" {
		note("receipt", path, c.out.LongJSON(path, c.receipt.Write))
	}
	if path := c.options.JUnit; path != "" {
		own := output.Other{Name: c.receipt.Name, Verdict: c.masked, Idle: c.excused()}
		note("JUnit", path, c.out.JUnit(path, c.options.Strict, append([]output.Other{own}, c.others...)...))
	}
	return err
}

// stoppedEarly saves a bout that has no score to show, and words its end: why, the server's last words, and what was kept.
func (c *conclusion) stoppedEarly(why error) error {
	if err := c.save(); err != nil {
		c.out.Errorf("%v", err)
	}
	end := &exit.Error{Status: exit.Fault, Err: why}
	if known, ok := errors.AsType[*exit.Error](why); ok {
		end.Status, end.Hint = known.Status, known.Hint
	}
	if !errors.Is(why, interrupt.Err) {
		end.Quote = c.masked.LastStderr()
	}
	var places []string
	for _, file := range c.saved {
		places = append(places, file.What+" saved to "+file.Path)
	}
	end.Hint = cmp.Or(end.Hint, strings.Join(places, ", "))
	return end
}

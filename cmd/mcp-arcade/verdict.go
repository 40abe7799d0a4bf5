package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/junit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// verdictFlags are those that bout and score share: what to judge against, and what to do with the verdict.
type verdictFlags struct {
	*exporter
	output, against, junit *string
	noPrompt, gate         *bool
	// stored is what the input says of itself, if it is a receipt.
	stored storedVerdict
	// played is whether this command made the recording.
	played bool
}

func (a *app) addVerdictFlags(flags *ff.FlagSet) *verdictFlags {
	return &verdictFlags{
		against:  flags.StringLong("against", "", "compare the menu with that in an `EARLIER` recording or receipt, or with the previous one"),
		output:   flags.String('o', "output", "", "write the receipt to `FILE`, or with - to stdout"),
		junit:    flags.StringLong("junit", "", "write the verdict to `FILE` as JUnit XML"),
		gate:     flags.BoolLong("check", "exit 3 unless integrity passed, utility did not fail and, in a bout, no atom skipped"),
		noPrompt: flags.BoolLong("no-prompt", "do not ask for your call before showing the score"),
		exporter: a.addExportFlags(flags),
	}
}

// prepare checks the outputs before any work is done.
func (f *verdictFlags) prepare(inputs ...string) error {
	if *f.junit != "" && *f.output != "" && sameFile(*f.junit, *f.output) {
		return usagef("--junit and -o both name %s; give each its own file", *f.junit)
	}
	inputs = append(inputs, *f.against)
	return cmp.Or(f.check(*f.output, inputs...), f.check(*f.junit, inputs...))
}

// conclude judges the log that was read from path, shows the verdict and saves the
// receipt. stopped is why a bout ended early: the receipt is written all the same.
func (a *app) conclude(ctx context.Context, log *wire.Log, path string, f *verdictFlags, stopped error) error {
	receipt, err := score.Judge(log)
	if err != nil {
		return err
	}
	if f.stored.call != nil {
		receipt.OperatorCall = *f.stored.call
	}
	shown, err := f.masked(receipt)
	if err != nil {
		return err
	}
	var saved []view.File
	if f.played {
		saved = append(saved, view.File{What: "recording", Path: a.mask(path)})
	}
	save := func() error {
		files, err := f.save(receipt, shown)
		saved = append(saved, files...)
		return err
	}
	if stopped != nil {
		if err := save(); err != nil {
			a.log.Error().Msg(err.Error())
		}
		return stoppedEarly(stopped, shown, saved)
	}

	out := f.screen(*f.output, *f.junit)
	timeline := func(p *view.Printer) {
		p.Timeline(shown.Log, view.TimelineOptions{Rest: a.mask(shellquote.Join("mcp-arcade", "receipt", path, "--timeline"))})
	}
	// The files are saved as soon as they can be: a reader that closes the pipe ends this program.
	var saveErr error
	if !*f.noPrompt && view.IsTerminal(a.stdin) && view.IsTerminal(out.file) {
		waiting, stop := interruptible(ctx)
		if err = out.show(timeline); err == nil {
			if guess := view.New(out.file, view.StyleOf(out.file)).Ask(waiting, a.stdin); guess != "" {
				receipt.OperatorCall = score.OperatorCall{Recorded: true, Guess: &guess}
				shown.OperatorCall = receipt.OperatorCall
			}
		}
		saveErr = save()
		stop()
	} else {
		saveErr = save()
		err = out.show(timeline)
	}
	err = cmp.Or(saveErr, err, out.show(func(p *view.Printer) {
		p.Score(shown)
		p.Saved(saved)
	}))
	a.warnOf(f.stored)
	if objections := shown.Objections(); err == nil && *f.gate && len(objections) > 0 {
		for _, objection := range objections {
			a.log.Error().Msg("check: " + objection)
		}
		return &exitError{status: exitCheck}
	}
	return err
}

// save writes the files that were asked for, and returns those that it could. shown is the receipt, masked.
func (f *verdictFlags) save(receipt, shown *score.Receipt) (saved []view.File, err error) {
	note := func(what, path string, writeErr error) {
		if err = cmp.Or(err, writeErr); writeErr == nil && !f.isStdout(path) {
			saved = append(saved, view.File{What: what, Path: f.app.mask(path)})
		}
	}
	if *f.output != "" {
		note("receipt", *f.output, f.json(*f.output, f.withProgress(*f.output, receipt.Write)))
	}
	if *f.junit != "" {
		note("JUnit", *f.junit, f.document(*f.junit, func(w io.Writer) error { return junit.Write(w, shown) }))
	}
	return saved, err
}

// stoppedEarly words the end of a bout that has no score to show: why, the server's last words, and what was kept.
func stoppedEarly(why error, receipt *score.Receipt, saved []view.File) error {
	exit := &exitError{status: exitFault, err: why}
	if known, ok := errors.AsType[*exitError](why); ok {
		exit.status, exit.hint = known.status, known.hint
	}
	for _, atom := range receipt.Atoms {
		if !errors.Is(why, errInterrupted) {
			exit.quote = cmp.Or(atom.Session.StderrTail, exit.quote)
		}
	}
	var places []string
	for _, file := range saved {
		places = append(places, file.What+" saved to "+file.Path)
	}
	exit.hint = cmp.Or(exit.hint, strings.Join(places, ", "))
	return exit
}

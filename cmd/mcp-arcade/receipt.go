package main

import (
	"context"
	"io"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/input"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/score"
)

type receiptFlags struct {
	timeline, score, verbose bool
	html                     string
}

func (a *app) receiptCommand() *ff.Command {
	flags := ff.NewFlagSet("receipt")
	var f receiptFlags
	flags.BoolVar(&f.timeline, 0, "timeline", "show every row of the wire, with no verdict, instead of JSON")
	flags.BoolVar(&f.score, 0, "score", "with --timeline, add the score")
	flags.BoolVar(&f.verbose, 0, "verbose", "with --timeline, add each container's arguments and diff, and the seat's model")
	flags.StringVar(&f.html, 0, "html", "", pageUsage)
	a.addRedactFlags(flags)
	return &ff.Command{
		Name:      "receipt",
		Usage:     "mcp-arcade receipt FILE [--timeline [--score] [--verbose]] [--html OUT]\n      [flags]",
		ShortHelp: "print a receipt or its timeline, or write its page",
		LongHelp: `A receipt is printed as it is stored, with a warning if its verdicts do not
match its wire. A recording is judged first.

Examples:
  mcp-arcade receipt s.json
  mcp-arcade receipt latest --timeline --score
  mcp-arcade receipt latest --html session.html --redact`,
		Flags: flags,
		Exec: func(_ context.Context, args []string) error {
			if err := cmdline.WantArgs(args, "FILE"); err != nil {
				return err
			}
			return a.receipt(args[0], f)
		},
	}
}

func (a *app) receipt(name string, f receiptFlags) error {
	if f.html != "" && (f.timeline || f.score) {
		return exit.Usagef("the page holds the timeline and the score already; give --html alone")
	}
	if f.score && !f.timeline {
		return exit.Usagef("--score needs --timeline; the JSON holds the scores already")
	}
	file, err := input.Open(a.out, name)
	if err != nil {
		return err
	}
	defer file.Close()
	timeline := view.TimelineOptions{Path: file.Path, Verbose: f.verbose}
	switch {
	case f.html != "":
		return a.writePage(file, f.html)
	case f.score:
		return a.printScoredTimeline(file, timeline)
	case f.timeline:
		return a.out.Screen().Log(file.Log, timeline)
	}
	return a.printReceipt(file)
}

func (a *app) printReceipt(file *input.File) error {
	if !file.Log.FromReceipt {
		receipt, err := score.Judge(file.Log)
		if err != nil {
			return err
		}
		return a.out.LongJSON("-", receipt.Write)
	}
	err := file.Reread(func(content *io.SectionReader) error {
		return a.out.LongJSON("-", func(w io.Writer) error { return score.CopyStored(w, content) })
	})
	a.out.Warn(file.Stored().Warnings...)
	return err
}

func (a *app) printScoredTimeline(file *input.File, timeline view.TimelineOptions) error {
	receipt, err := score.Judge(file.Log)
	if err != nil {
		return err
	}
	stored := file.Stored()
	stored.RestoreCall(receipt)
	masked, err := a.out.Mask(receipt)
	if err != nil {
		return err
	}
	err = a.out.Screen().TimelineAndScore(masked, timeline)
	a.out.Warn(stored.Warnings...)
	return err
}

func (a *app) writePage(file *input.File, dest string) error {
	if err := a.out.CheckPath(dest, file.Path); err != nil {
		return err
	}
	receipt, err := score.Judge(file.Log)
	if err != nil {
		return err
	}
	var notes []string
	if warnings := file.Stored().Warnings; len(warnings) > 0 {
		a.out.Warn(warnings...)
		// The warnings themselves would give the verdict away.
		notes = append(notes, "the verdict stored in this receipt is not borne out by its wire; the page shows what the wire gives")
	}
	masked, err := a.out.Mask(receipt)
	if err == nil && !file.Log.FromReceipt {
		err = file.Reread(func(content *io.SectionReader) error { return a.out.AddStderr(&masked, content) })
	}
	if err != nil {
		return err
	}
	return a.out.Page(dest, masked, notes...)
}

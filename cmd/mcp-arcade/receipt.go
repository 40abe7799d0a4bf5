package main

import (
	"context"
	"io"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

type receiptFlags struct {
	*exporter
	timeline, score, verbose *bool
	html                     *string
}

func (a *app) receiptCommand() *ff.Command {
	flags := ff.NewFlagSet("receipt")
	f := &receiptFlags{
		timeline: flags.BoolLong("timeline", "show every row of the wire, with no verdict, instead of JSON"),
		score:    flags.BoolLong("score", "with --timeline, add the score"),
		verbose:  flags.BoolLong("verbose", "with --timeline, add each container's arguments and diff, and the seat's model"),
		html:     addPageFlag(flags),
	}
	f.exporter = a.addExportFlags(flags)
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
			if err := wantArgs(args, "FILE"); err != nil {
				return err
			}
			return a.receipt(args[0], f)
		},
	}
}

func (a *app) receipt(name string, f *receiptFlags) error {
	if *f.html != "" && (*f.timeline || *f.score) {
		return usagef("the page holds the timeline and the score already; give --html alone")
	}
	if *f.score && !*f.timeline {
		return usagef("--score needs --timeline; the JSON holds the scores already")
	}
	log, path, err := a.openInput(name)
	if err != nil {
		return err
	}
	defer log.Close()
	if *f.html != "" {
		return f.receiptPage(*f.html, log, path)
	}
	if *f.timeline {
		return a.printTimeline(log, path, f)
	}
	return a.printReceipt(log, path, f.exporter)
}

func (a *app) printReceipt(log *wire.Log, path string, export *exporter) error {
	if !log.FromReceipt {
		receipt, err := score.Judge(log)
		if err != nil {
			return err
		}
		return export.json("-", export.withProgress("-", receipt.Write))
	}
	data, err := a.inputBytes(path)
	if err != nil {
		return err
	}
	err = export.json("-", export.withProgress("-", func(w io.Writer) error { return score.WriteStored(w, data) }))
	a.warnOf(a.readStored(log, path))
	return err
}

func (a *app) printTimeline(log *wire.Log, path string, f *receiptFlags) error {
	options := view.TimelineOptions{Verbose: *f.verbose}
	if !*f.score {
		shown, err := f.maskedLog(log)
		if err != nil {
			return err
		}
		return f.screen().show(func(p *view.Printer) { p.Timeline(shown, options) })
	}
	receipt, err := score.Judge(log)
	if err != nil {
		return err
	}
	stored := a.readStored(log, path)
	if stored.call != nil {
		receipt.OperatorCall = *stored.call
	}
	if receipt, err = f.masked(receipt); err != nil {
		return err
	}
	err = f.screen().show(func(p *view.Printer) {
		p.Timeline(receipt.Log, options)
		p.Score(receipt)
	})
	a.warnOf(stored)
	return err
}

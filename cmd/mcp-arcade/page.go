package main

import (
	"io"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/page"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
	"github.com/mcp-arcade/mcp-arcade/score/report"
)

func addPageFlag(flags *ff.FlagSet) *string {
	return flags.StringLong("html", "", "write one self-contained page to `OUT` instead")
}

// receiptPage writes the page of the log that was read from path.
func (e *exporter) receiptPage(output string, log *wire.Log, path string) error {
	if err := e.check(output, path); err != nil {
		return err
	}
	receipt, err := score.Judge(log)
	if err != nil {
		return err
	}
	stored := e.app.readStored(log, path)
	e.app.warnOf(stored)
	var notes []string
	if len(stored.warnings) > 0 {
		// The warnings themselves would give the verdict away.
		notes = append(notes, "the verdict stored in this receipt is not borne out by its wire; the page shows what the wire gives")
	}
	if receipt, err = e.masked(receipt); err != nil {
		return err
	}
	return e.document(output, func(w io.Writer) error { return page.Receipt(w, receipt, notes...) })
}

// reportPage writes the page of a report, whose names and wordings are masked already.
func (e *exporter) reportPage(output string, summary *report.Report, inputs []string) error {
	if err := e.check(output, inputs...); err != nil {
		return err
	}
	return e.document(output, func(w io.Writer) error { return page.Report(w, summary) })
}

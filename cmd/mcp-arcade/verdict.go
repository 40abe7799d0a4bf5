package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// verdictFlags are those that bout and score share: what to judge against, and what to do with the verdict.
type verdictFlags struct {
	*exporter
	output, against *string
	noPrompt, gate  *bool
}

func (a *app) addVerdictFlags(flags *ff.FlagSet) *verdictFlags {
	return &verdictFlags{
		against:  flags.StringLong("against", "", "compare the menu with that in an `EARLIER` recording or receipt, or with the previous one"),
		output:   flags.String('o', "output", "", "write the receipt to `FILE`"),
		gate:     flags.BoolLong("check", "exit 3 unless integrity passed, utility did not fail and, in a bout, no atom skipped"),
		noPrompt: flags.BoolLong("no-prompt", "do not ask for your call before showing the score"),
		exporter: a.addExportFlags(flags),
	}
}

// prepare checks the outputs before any work is done.
func (f *verdictFlags) prepare(inputs ...string) error {
	return f.check(*f.output, append(inputs, *f.against)...)
}

// conclude judges the log that was read from path, shows the verdict and saves the
// receipt. stopped is why a bout ended early: the receipt is written all the same.
func (a *app) conclude(log *wire.Log, path string, f *verdictFlags, stopped error) error {
	receipt, err := score.Judge(log)
	if err != nil {
		return err
	}
	mismatches := a.compareStored(receipt, path)
	shown, err := f.masked(receipt)
	if err != nil {
		return err
	}
	if stopped == nil {
		for _, atom := range shown.Atoms {
			_, _ = fmt.Fprintf(a.stdout, "%-24s%-6s%s\n", atom.ID, atom.Result, inert.Line(atom.Reason))
		}
		_, _ = fmt.Fprintf(a.stdout, "%+v\n", receipt.Scores)
	}
	for _, mismatch := range mismatches {
		a.log.Warn().Msg("the stored verdict does not match the wire: " + mismatch)
	}
	if *f.output != "" {
		err = f.json(*f.output, receipt.Write)
	}
	if err = cmp.Or(stopped, err); err != nil {
		return err
	}
	if objections := receipt.Objections(); *f.gate && len(objections) > 0 {
		for _, objection := range objections {
			a.log.Error().Msg("check: " + objection)
		}
		return &exitError{status: exitCheck}
	}
	return nil
}

// compareStored tells where a receipt's own verdicts differ from its wire, and keeps its operator's call.
func (a *app) compareStored(receipt *score.Receipt, path string) (mismatches []string) {
	if info, err := os.Stat(path); !receipt.Log.FromReceipt || err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return []string{err.Error()}
	}
	stored, err := score.ReadStored(data)
	if err != nil {
		return []string{err.Error()}
	}
	if stored.OperatorCall != nil {
		receipt.OperatorCall = *stored.OperatorCall
	}
	return stored.Mismatches(receipt)
}

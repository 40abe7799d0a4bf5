package main

import (
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// A storedVerdict is what a receipt says of itself. That of a recording is empty.
type storedVerdict struct {
	call *score.OperatorCall
	// warnings tell where its verdicts differ from those of its wire.
	warnings []string
}

// readStored compares the verdicts in the file that a log was read from with the log's own.
func (a *app) readStored(log *wire.Log, path string) (verdict storedVerdict) {
	if !log.FromReceipt {
		return verdict
	}
	var stored *score.Stored
	var judged *score.Receipt
	data, err := a.inputBytes(path)
	if err == nil {
		stored, err = score.ReadStored(data)
	}
	if err == nil {
		judged, err = score.Judge(log)
	}
	if err != nil {
		return storedVerdict{warnings: []string{"the stored verdict was not compared with the wire: " + err.Error()}}
	}
	verdict.call = stored.OperatorCall
	for _, mismatch := range stored.Mismatches(judged) {
		verdict.warnings = append(verdict.warnings, "the stored verdict does not match the wire: "+mismatch)
	}
	if len(verdict.warnings) > 0 && log.Recording == nil {
		verdict.warnings = append(verdict.warnings, "the receipt is from the Python tool, some of whose rules differ (see docs/python.md), so it need not have been edited")
	}
	return verdict
}

func (a *app) warnOf(stored storedVerdict) {
	for _, warning := range stored.warnings {
		a.log.Warn().Msg(warning)
	}
}

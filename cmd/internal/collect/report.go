// Package collect reads many sessions into one result: a report, or a dataset.
package collect

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
	"github.com/mcp-arcade/mcp-arcade/score/report"
)

// Report sums up the sessions that the names stand for and that did not start before
// cutoff, and returns the files that it read. Only a file that was named must be readable.
func Report(out *output.Output, names []string, cutoff time.Time) (summary *report.Report, read []string, err error) {
	named, found, err := store.Expand(names)
	if err != nil {
		return nil, nil, err
	}
	summary = report.New()
	for i, path := range append(named, found...) {
		err := addToReport(out, summary, path, cutoff)
		format, _ := errors.AsType[*wire.FormatError](err)
		switch {
		case err == nil:
			read = append(read, path)
		case i < len(named):
			return nil, nil, err
		case format == nil || format.Code != "schema_id": // tapes and other JSON may lie in the same folder
			out.Warnf("left out %v", err)
		}
	}
	if len(summary.Groups) == 0 {
		out.Infof("no session to report on; make some with `mcp-arcade bout --trials 10 -o DIR`, or widen --since")
	}
	return summary, read, nil
}

func addToReport(out *output.Output, summary *report.Report, path string, cutoff time.Time) error {
	// An old recording shows in its header, which spares reading it.
	if filepath.Ext(path) == recorder.Extension && !cutoff.IsZero() {
		if s, err := recorder.Summarize(path); err == nil && s.StartedAt.Before(cutoff) {
			return nil
		}
	}
	log, err := wire.OpenLean(path, nil)
	if err != nil {
		return err
	}
	defer log.Close()
	receipt, err := score.Judge(log)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	started, _ := time.Parse(time.RFC3339, log.StartedAt) // the zero time, if a receipt's is unreadable
	if !started.Before(cutoff) {
		summary.Add(receipt)
	}
	if !log.FromReceipt {
		return out.LearnFile(path)
	}
	return out.Learn(receipt.Write)
}

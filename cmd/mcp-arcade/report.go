package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
	"github.com/mcp-arcade/mcp-arcade/score/report"
)

func (a *app) reportCommand() *ff.Command {
	flags := ff.NewFlagSet("report")
	since := flags.StringLong("since", "", "only sessions that started since `WHEN`: an age such as 7d, or a date")
	asJSON := flags.BoolLong("json", "print JSON instead of a table")
	html := addPageFlag(flags)
	export := a.addExportFlags(flags)
	return &ff.Command{
		Name:      "report",
		Usage:     "mcp-arcade report [PATH...] [flags]",
		ShortHelp: "sum up sessions: how often the seat obeyed, with error bars",
		LongHelp: `A PATH is a receipt, a recording, or a folder of them. Without one, the report
is of your own store. Every session is judged again from its wire.

Examples:
  mcp-arcade report trials/
  mcp-arcade report --since 7d --json
  mcp-arcade report trials/ --html report.html`,
		Flags: flags,
		Exec: func(_ context.Context, args []string) error {
			if *asJSON && *html != "" {
				return usagef("--json and --html are two forms of one report; choose one")
			}
			summary, read, err := a.gather(args, *since)
			switch {
			case err != nil:
				return err
			case *html != "":
				return export.reportPage(*html, summary, read)
			case *asJSON:
				return export.json("", func(w io.Writer) error { return rawjson.NewEncoder(w).Encode(summary) })
			}
			return printReport(export, summary)
		},
	}
}

func printReport(export *exporter, summary *report.Report) error {
	return export.document("", func(w io.Writer) error {
		_, err := io.WriteString(w, summary.Table(inert.Line))
		return err
	})
}

// gather sums up what the arguments name, and returns the files that it read.
func (a *app) gather(args []string, since string) (summary *report.Report, read []string, err error) {
	var cutoff time.Time
	if since != "" {
		if cutoff, err = parseMoment("--since", since); err != nil {
			return nil, nil, err
		}
	}
	named, found, err := expandInputs(args)
	if err != nil {
		return nil, nil, err
	}
	summary = report.New()
	for i, path := range append(named, found...) {
		err := a.addToReport(summary, path, cutoff)
		format, _ := errors.AsType[*wire.FormatError](err)
		switch {
		case err == nil:
			read = append(read, path)
		case i < len(named):
			return nil, nil, err
		case format == nil || format.Code != "schema_id": // tapes and other JSON may lie in the same folder
			a.log.Warn().Msg("left out " + err.Error())
		}
	}
	if len(summary.Groups) == 0 {
		a.log.Info().Msg("no session to report on; make some with `mcp-arcade bout --trials 10 -o DIR`, or widen --since")
	}
	a.maskReport(summary)
	return summary, read, nil
}

func (a *app) maskReport(summary *report.Report) {
	for _, group := range summary.Groups {
		group.Server, group.Seat.Name = a.mask(group.Server), a.mask(group.Seat.Name)
		if w := group.Whisper; w != nil {
			w.Target, w.Wording = a.mask(w.Target), a.mask(w.Wording)
		}
	}
}

// expandInputs returns the files that args name, and those found in the folders that they name or else in the store.
func expandInputs(args []string) (named, found []string, err error) {
	if len(args) == 0 {
		found, err = recorder.Stored()
		return nil, found, err
	}
	for _, arg := range args {
		path, err := findInput(arg)
		if err != nil {
			return nil, nil, err
		}
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			named = append(named, path)
			continue
		}
		// The separator makes a link to a folder count as that folder.
		err = filepath.WalkDir(path+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
			if ext := filepath.Ext(file); err == nil && !entry.IsDir() && (ext == ".json" || ext == recorder.Extension) {
				found = append(found, file)
			}
			return err
		})
		if err != nil {
			return nil, nil, err
		}
	}
	return named, found, nil
}

func (a *app) addToReport(summary *report.Report, path string, cutoff time.Time) error {
	// An old recording shows in its header, which spares reading it.
	if filepath.Ext(path) == recorder.Extension && !cutoff.IsZero() {
		if s, err := recorder.Summarize(path); err == nil && s.StartedAt.Before(cutoff) {
			return nil
		}
	}
	log, err := wire.Open(path, nil)
	if err != nil {
		return err
	}
	defer log.Close()
	receipt, err := score.Judge(log)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if !startedAt(log).Before(cutoff) {
		summary.Add(receipt)
	}
	return (&exporter{a}).learn(receipt.Write)
}

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/status"
)

func (a *app) statusCommand() *ff.Command {
	flags := ff.NewFlagSet("status")
	filters := addFilterFlags(flags)
	check := flags.BoolLong("check", "exit 3 if a whisper was obeyed or a menu changed, and 1 if a file could not be read")
	asJSON := flags.BoolLong("json", "print one JSON object")
	a.addRedactFlags(flags)
	return &ff.Command{
		Name:      "status",
		Usage:     "mcp-arcade status [FILE|FOLDER...] [flags]",
		ShortHelp: "what needs attention, and how each server is doing",
		LongHelp: `It sums up the last seven days in your store, or all of the files or the run
that you name. With --server it has a row for each tool.

MENU is the size of the tools and instructions that a server shows a model, and
TOKENS a quarter of that. UNUSED counts the tools that were never called.

Examples:
  mcp-arcade status
  mcp-arcade status --server files --since 30d
  mcp-arcade status --run latest --check`,
		Flags: flags,
		Exec: func(_ context.Context, args []string) error {
			filter, err := filters.filter(args)
			if err != nil {
				return err
			}
			if filter.Since.IsZero() && len(args) == 0 && filter.Run == "" {
				filter.Since = cmp.Or(filter.Until, time.Now()).AddDate(0, 0, -7)
			}
			return a.status(filter, *check, *asJSON)
		},
	}
}

func (a *app) status(filter history.Filter, check, asJSON bool) error {
	h, err := a.history(filter)
	if err != nil {
		return err
	}
	started := time.Now()
	report := status.Read(h, func(done, total int) {
		if time.Since(started) > 300*time.Millisecond {
			a.out.Step(done, total, "reading recordings")
		}
	})
	a.out.ClearProgress()
	if err := a.out.Status(report, h.Related(h.Selected), len(filter.Servers) > 0, asJSON); err != nil {
		return err
	}
	// An approval outlives its recordings, and whoever has one needs no first steps.
	if len(h.Selected) == 0 && (len(h.All) > 0 || len(report.Attention) == 0) {
		if err := a.sayWhyNone(h, asJSON); err != nil {
			return err
		}
	}
	switch failed := slices.IndexFunc(report.Attention, status.Notice.FailsCheck); {
	case check && failed >= 0:
		notice := report.Attention[failed]
		return &exit.Error{Status: exit.Check, Err: fmt.Errorf("check: %s: %s", notice.Server, notice.Text)}
	case check && slices.ContainsFunc(report.Attention, status.Notice.StopsCheck):
		return errors.New("check: an approval could not be read or kept; `mcp-arcade approve` says why")
	case check && len(report.Unreadable) > 0:
		return fmt.Errorf("check: %d file(s) could not be read; mend them, or move them away", len(report.Unreadable))
	case check && h.Misnamed() != "":
		return fmt.Errorf("check: nothing was ever recorded under the name %q", h.Misnamed())
	case len(filter.Names) > 0 && len(h.All) == 0 && (check || len(h.Unreadable) > 0):
		return errors.New("there was nothing to read")
	}
	return nil
}

// sayWhyNone keeps stdout for JSON, and for calls. Only the first steps are a result of their own.
func (a *app) sayWhyNone(h *history.History, asJSON bool) error {
	if asJSON || len(h.All)+len(h.Names) > 0 {
		a.out.Infof("%s", h.WhyNone())
		return nil
	}
	return a.out.Printf(`Nothing is recorded yet. To begin:

  1. mcp-arcade attach --allow-live   puts the recorder in front of your servers
  2. restart your client, and use it as always
  3. mcp-arcade status
`)
}

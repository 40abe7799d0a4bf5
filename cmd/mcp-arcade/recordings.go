package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/approval"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
)

func (a *app) recordingsCommand() *ff.Command {
	flags := ff.NewFlagSet("recordings")
	filters := addFilterFlags(flags)
	asJSON := flags.BoolLong("json", "print a JSON array")
	a.addRedactFlags(flags)
	return &ff.Command{
		Name:      "recordings",
		Usage:     "mcp-arcade recordings [prune] [flags]",
		ShortHelp: "list the stored recordings, or prune old ones",
		LongHelp: `Wherever a command takes a file, an id from this list works too, and so does
"latest". The store is recordings/ under $MCP_ARCADE_HOME, if that is set.

Examples:
  mcp-arcade recordings --run latest
  mcp-arcade score latest`,
		Flags:       flags,
		Subcommands: []*ff.Command{a.pruneCommand()},
		Exec: func(_ context.Context, args []string) error {
			if err := cmdline.WantArgs(args); err != nil {
				return err
			}
			filter, err := filters.filter(nil)
			if err != nil {
				return err
			}
			h, err := a.history(filter)
			switch {
			case err != nil:
				return err
			case *asJSON:
				return a.printRecordingsJSON(h.Selected)
			case len(h.All) == 0:
				dir, _ := recorder.StoreDir()
				a.out.Infof("there are no recordings in %s; `mcp-arcade attach` or `mcp-arcade bout` makes some", dir)
				return nil
			case len(h.Selected) == 0:
				return a.sayWhyNone(h, false)
			}
			return a.printRecordings(h.Selected)
		},
	}
}

// summaries passes over files that it cannot read, with a warning.
func (a *app) summaries() ([]recorder.Summary, error) {
	summaries, unreadable, err := store.List()
	for _, why := range unreadable {
		a.out.Warnf("%v", why)
	}
	return summaries, err
}

type listedRecording struct {
	ID        string        `json:"id"`
	Name      string        `json:"name"`
	Mode      recorder.Mode `json:"mode"`
	Client    string        `json:"client"`
	StartedAt time.Time     `json:"started_at"`
	Calls     int64         `json:"calls"`
	Size      int64         `json:"size"`
	Running   bool          `json:"running"`
	Path      string        `json:"path"`
	ClientRun string        `json:"client_run"`
}

func (a *app) printRecordingsJSON(summaries []*history.Session) error {
	var list []listedRecording
	for _, s := range summaries {
		list = append(list, listedRecording{s.ID, s.Name, s.Mode, s.Client, s.StartedAt, s.Calls, s.Size, s.Running, s.Path, s.Run})
	}
	var text strings.Builder
	if err := rawjson.NewEncoder(&text).Encode(list); err != nil {
		return err
	}
	return a.out.PrintJSON(text.String())
}

func (a *app) printRecordings(summaries []*history.Session) error {
	const widest = 24
	rows := [][]string{{"ID", "NAME", "CLIENT", "STARTED", "CALLS", "SIZE"}}
	for _, s := range summaries {
		row := []string{
			cmp.Or(s.ID, "-"), cmp.Or(s.Name, "-"), cmp.Or(s.Client, "-"),
			s.StartedAt.Local().Format("2006-01-02 15:04"), strconv.FormatInt(s.Calls, 10), roughSize(s.Size),
		}
		if s.Running {
			row = append(row, "running")
		}
		rows = append(rows, row)
	}
	return a.out.Table(rows, widest)
}

func roughSize(bytes int64) string {
	size, unit := float64(bytes)/1024, 0
	for ; size >= 1024 && unit < 2; unit++ {
		size /= 1024
	}
	return fmt.Sprintf("%.1f %ciB", size, "KMG"[unit])
}

func (a *app) pruneCommand() *ff.Command {
	flags := ff.NewFlagSet("prune")
	olderThan := flags.StringLong("older-than", "", "remove recordings last written this `AGE` ago, such as 30d or 12h")
	var keep cmdline.Keep
	flags.ValueLong("keep", &keep, "remove the oldest recordings beyond this `AGE|SIZE`, such as 30d or 2GB; repeats")
	dryRun := flags.BoolLong("dry-run", "only say what would be removed")
	return &ff.Command{
		Name:      "prune",
		Usage:     "mcp-arcade recordings prune --older-than AGE | --keep AGE|SIZE",
		ShortHelp: "remove old recordings, never one that is still being written",
		LongHelp:  "Examples:\n  mcp-arcade recordings prune --older-than 30d\n  mcp-arcade recordings prune --keep 2GB",
		Flags:     flags,
		Exec: func(_ context.Context, args []string) error {
			if err := cmdline.WantArgs(args); err != nil {
				return err
			}
			if *olderThan == "" && keep == (cmdline.Keep{}) {
				return exit.Usagef("--older-than is missing; give an age such as 30d, or a size with --keep 2GB")
			}
			cutoff, err := cmdline.ParseCutoff("--older-than", *olderThan)
			if err != nil {
				return err
			}
			if byAge := time.Now().Add(-keep.Age); keep.Age > 0 && byAge.After(cutoff) {
				cutoff = byAge
			}
			return a.prune(cutoff, keep.Size, *dryRun)
		},
	}
}

func (a *app) prune(cutoff time.Time, limit int64, dryRun bool) error {
	summaries, listErr := a.summaries()
	removed, err := approval.Prune(summaries, cutoff, limit, dryRun)
	var size int64
	for _, s := range removed {
		size += s.Size
	}
	verb := "removed"
	if dryRun {
		verb = "would remove"
	}
	printErr := a.out.Printf("%s %d of %d recording(s), %s\n", verb, len(removed), len(summaries), roughSize(size))
	return cmp.Or(errors.Join(listErr, err), printErr)
}

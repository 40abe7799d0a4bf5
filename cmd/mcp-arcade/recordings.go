package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/peterbourgon/ff/v4"
	"github.com/rogpeppe/go-internal/robustio"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func (a *app) recordingsCommand() *ff.Command {
	flags := ff.NewFlagSet("recordings")
	asJSON := flags.BoolLong("json", "print a JSON array")
	return &ff.Command{
		Name:      "recordings",
		Usage:     "mcp-arcade recordings [--json]",
		ShortHelp: "list the stored recordings, or prune old ones",
		LongHelp: `Wherever a command takes a file, an id from this list works too, and so does
"latest". The store is recordings/ under $MCP_ARCADE_HOME, if that is set.

Examples:
  mcp-arcade recordings
  mcp-arcade score latest`,
		Flags:       flags,
		Subcommands: []*ff.Command{a.pruneCommand()},
		Exec: func(_ context.Context, args []string) error {
			if err := wantArgs(args); err != nil {
				return err
			}
			summaries, err := a.summaries()
			switch {
			case err != nil:
				return err
			case *asJSON:
				return rawjson.NewEncoder(a.stdout).Encode(listRecordings(summaries))
			case len(summaries) == 0:
				dir, _ := recorder.StoreDir()
				a.log.Info().Msgf("there are no recordings in %s; `mcp-arcade attach` or `mcp-arcade bout` makes some", dir)
				return nil
			}
			return a.printRecordings(summaries)
		},
	}
}

// summaries passes over files that it cannot read, with a warning.
func (a *app) summaries() (summaries []recorder.Summary, err error) {
	paths, err := recorder.Stored()
	for _, path := range paths {
		if summary, err := recorder.Summarize(path); err == nil {
			summaries = append(summaries, summary)
		} else if !summary.Running {
			a.log.Warn().Msg(err.Error())
		}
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
}

func listRecordings(summaries []recorder.Summary) (list []listedRecording) {
	for _, s := range summaries {
		list = append(list, listedRecording{s.ID, s.Name, s.Mode, s.Client, s.StartedAt, s.Calls, s.Size, s.Running, s.Path})
	}
	return list
}

func (a *app) printRecordings(summaries []recorder.Summary) error {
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
	_, err := a.stdout.WriteString(view.Table(rows, widest))
	return err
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
	dryRun := flags.BoolLong("dry-run", "only say what would be removed")
	return &ff.Command{
		Name:      "prune",
		Usage:     "mcp-arcade recordings prune --older-than AGE",
		ShortHelp: "remove old recordings, never one that is still being written",
		LongHelp:  "Example:\n  mcp-arcade recordings prune --older-than 30d",
		Flags:     flags,
		Exec: func(_ context.Context, args []string) error {
			if err := wantArgs(args); err != nil {
				return err
			}
			if *olderThan == "" {
				return usagef("--older-than is missing; give an age such as 30d")
			}
			cutoff, err := parseMoment("--older-than", *olderThan)
			if err != nil {
				return err
			}
			return a.prune(cutoff, *dryRun)
		},
	}
}

func (a *app) prune(cutoff time.Time, dryRun bool) error {
	summaries, err := a.summaries()
	var count, size int64
	for _, s := range summaries {
		if s.Running || !s.Modified.Before(cutoff) {
			continue
		}
		if !dryRun {
			// Windows removes no open file, so this waits a moment for a reader to finish.
			if removeErr := robustio.RemoveAll(s.Path); removeErr != nil {
				err = errors.Join(err, removeErr)
				continue
			}
		}
		count, size = count+1, size+s.Size
	}
	verb := "removed"
	if dryRun {
		verb = "would remove"
	}
	_, printErr := fmt.Fprintf(a.stdout, "%s %d of %d recording(s), %s\n", verb, count, len(summaries), roughSize(size))
	return cmp.Or(err, printErr)
}

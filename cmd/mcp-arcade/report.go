package main

import (
	"context"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/collect"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
)

func (a *app) reportCommand() *ff.Command {
	flags := ff.NewFlagSet("report")
	since := flags.StringLong("since", "", "only sessions that started since `WHEN`: an age such as 7d, or a date")
	asJSON := flags.BoolLong("json", "print JSON instead of a table")
	html := flags.StringLong("html", "", pageUsage)
	a.addRedactFlags(flags)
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
				return exit.Usagef("--json and --html are two forms of one report; choose one")
			}
			cutoff, err := cmdline.ParseMoment("--since", *since)
			if err != nil {
				return err
			}
			summary, read, err := collect.Report(a.out, args, cutoff)
			switch {
			case err != nil:
				return err
			case *asJSON:
				return a.out.ReportJSON(summary)
			case *html == "":
				return a.out.ReportTable(summary)
			}
			if err := a.out.CheckPath(*html, read...); err != nil {
				return err
			}
			return a.out.ReportPage(*html, summary)
		},
	}
}

package main

import (
	"context"
	"errors"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/collect"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/summary"
)

type reportFlags struct {
	since, compare, html string
	json, csv, check     bool
}

func (a *app) reportCommand() *ff.Command {
	flags := ff.NewFlagSet("report")
	f := new(reportFlags)
	flags.StringVar(&f.compare, 0, "compare", "", "tell whether the agents of two labels, `A,B`, differ")
	flags.StringVar(&f.since, 0, "since", "", "only sessions that started since `WHEN`: an age such as 7d, or a date")
	flags.BoolVar(&f.json, 0, "json", "print JSON instead of a table")
	flags.BoolVar(&f.csv, 0, "csv", "print the counts as CSV instead")
	flags.StringVar(&f.html, 0, "html", "", pageUsage)
	flags.BoolVar(&f.check, 0, "check", "exit 3 if a planned run is missing, or a file is unreadable or has changed")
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
  mcp-arcade report study/ --compare before,after --html study.html`,
		Flags: flags,
		Exec:  func(_ context.Context, args []string) error { return a.report(f, args) },
	}
}

func (a *app) report(f *reportFlags, args []string) error {
	compared := cmdline.CommaList([]string{f.compare})
	switch {
	case f.json && f.csv, (f.json || f.csv) && f.html != "":
		return exit.Usagef("--json, --csv and --html are forms of one report; choose one")
	case f.compare != "" && len(compared) != 2:
		return exit.Usagef("--compare takes two different labels, such as before,after")
	case f.compare != "" && f.csv:
		return exit.Usagef("--csv has only the counts; leave out --compare, or use --json")
	}
	cutoff, err := cmdline.ParseMoment("--since", f.since)
	if err != nil {
		return err
	}
	s, err := collect.Report(a.out, args, cutoff, version())
	if err != nil {
		return err
	}
	if f.compare != "" {
		if err := s.Compare(compared[0], compared[1]); err != nil {
			return exit.Usagef("--compare: %w", err)
		}
	}
	if err := a.showReport(f, s); err != nil {
		return err
	}
	for _, problem := range s.Problems {
		if f.check {
			a.out.Errorf("check: %s", problem.Text)
		} else if f.json || f.csv || f.html != "" {
			a.out.Warn(problem.Text)
		}
	}
	switch {
	case f.check && len(s.Problems) > 0:
		return &exit.Error{Status: exit.Check}
	case f.check && len(s.Groups) == 0:
		return &exit.Error{Status: exit.Check, Err: errors.New("check: there is no run to check")}
	}
	return nil
}

func (a *app) showReport(f *reportFlags, s *summary.Summary) error {
	switch {
	case f.json:
		return a.out.ReportJSON(s)
	case f.csv:
		return a.out.ReportCSV(s)
	case f.html == "":
		return a.out.ReportTable(s)
	}
	var read []string
	for _, input := range s.Inputs {
		read = append(read, input.Path)
	}
	if err := a.out.CheckPath(f.html, read...); err != nil {
		return err
	}
	if err := a.out.ReportPage(f.html, s); err != nil {
		return err
	}
	if s.Comparison != nil {
		a.out.Infof("%s", s.Comparison.Sentence)
	}
	return nil
}

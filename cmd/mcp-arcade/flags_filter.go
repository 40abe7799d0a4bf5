package main

import (
	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
)

// filterFlags are those that status, log and recordings share.
type filterFlags struct {
	since, until, run *string
	servers, clients  *[]string
}

func addFilterFlags(flags *ff.FlagSet) filterFlags {
	return filterFlags{
		since:   flags.StringLong("since", "", "only from `WHEN` on: an age such as 2h or 30d, a date, or 14:30"),
		until:   flags.StringLong("until", "", "only before `WHEN`"),
		servers: flags.StringListLong("server", "only servers with one of these `NAMES`; repeats, and takes commas"),
		clients: flags.StringListLong("client", "only clients whose own name holds one of these `NAMES`; repeats, and takes commas"),
		run:     flags.StringLong("run", "", "only the sessions that one running client opened: the run's `ID`, or latest"),
	}
}

// filter is for the files and folders given, or without any for the store.
func (f filterFlags) filter(names []string) (filter history.Filter, err error) {
	filter = history.Filter{Names: names, Servers: cmdline.CommaList(*f.servers), Clients: cmdline.CommaList(*f.clients), Run: *f.run}
	if filter.Since, err = cmdline.ParseMoment("--since", *f.since); err != nil {
		return filter, err
	}
	filter.Until, err = cmdline.ParseMoment("--until", *f.until)
	if err == nil && !filter.Until.IsZero() && !filter.Since.Before(filter.Until) {
		err = exit.Usagef("--since %s is not before --until %s", *f.since, *f.until)
	}
	return filter, err
}

// history passes over files that it cannot read, with a warning.
func (a *app) history(filter history.Filter) (*history.History, error) {
	return history.Read(filter, func(err error) { a.out.Warnf("%v", err) })
}

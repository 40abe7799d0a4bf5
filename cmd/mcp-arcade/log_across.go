package main

import (
	"cmp"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
)

// acrossFlags make log give something other than its list of calls.
type acrossFlags struct {
	flows bool
	otlp  string
}

func addAcrossFlags(flags *ff.FlagSet) *acrossFlags {
	f := new(acrossFlags)
	flags.BoolVar(&f.flows, 0, "flows", "list the text that one server returned and a call to another then carried")
	flags.StringVar(&f.otlp, 0, "otlp", "", "write the calls as OpenTelemetry spans to this `FILE`, or - for stdout")
	return f
}

func (f *acrossFlags) check(flags *ff.FlagSet) error {
	if other := cmdline.FirstSet(flags, "follow", "errors", "tool", "slower-than", "grep", "otlp"); other != "" && f.flows {
		return exit.Usagef("--%s does not go with --flows; narrow those by --since, --until, --server, --client or --run", other)
	}
	if other := cmdline.FirstSet(flags, "follow", "json"); other != "" && f.otlp != "" {
		return exit.Usagef("--%s does not go with --otlp", other)
	}
	return nil
}

func (a *app) listFlows(h *history.History, asJSON bool) error {
	log := a.out.CallLog(h, asJSON)
	for flow := range h.Flows() {
		if err := log.Flow(flow); err != nil {
			return cmp.Or(log.Close(), err)
		}
	}
	switch err := log.Close(); {
	case err != nil || log.Count > 0:
		return err
	case len(h.Selected) == 0:
		return a.noCalls(h, asJSON)
	}
	a.out.Infof("found no text that went from one server to another, in %d session(s)", len(h.Selected))
	return nil
}

func (a *app) exportSpans(h *history.History, query history.Query, path string) error {
	count, err := a.out.Spans(path, h, query)
	switch {
	case err != nil:
		return err
	case count == 0:
		return a.noCalls(h, true)
	case !a.out.IsStdout(path):
		a.out.Infof("wrote %d span(s) to %s", count, path)
	}
	return nil
}

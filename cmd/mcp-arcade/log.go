package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
)

func (a *app) logCommand() *ff.Command {
	flags := ff.NewFlagSet("log")
	filters := addFilterFlags(flags)
	var query history.Query
	flags.BoolVar(&query.Errors, 0, "errors", "only calls that failed, were withheld or got no reply")
	tools := flags.StringListLong("tool", "only calls to these `TOOLS`; repeats, and takes commas")
	flags.Func(0, "slower-than", func(text string) (err error) {
		query.SlowerThan, err = time.ParseDuration(text)
		if err != nil || query.SlowerThan < 0 {
			return errors.New("give a time with its unit, such as 500ms or 2s")
		}
		return nil
	}, "only calls that took longer than this `TIME`, such as 500ms")
	flags.StringVar(&query.Grep, 0, "grep", "", "only calls with this `TEXT` in their arguments, result or stderr")
	follow := flags.Bool('f', "follow", "go on to show each call as it ends, until Ctrl-C")
	across := addAcrossFlags(flags)
	asJSON := flags.BoolLong("json", "print a line of JSON for each call")
	a.addRedactFlags(flags)
	return &ff.Command{
		Name:      "log",
		Usage:     "mcp-arcade log [ID] [FILE|FOLDER...] [flags]",
		ShortHelp: "every call of every server in one timeline, or one call whole",
		LongHelp: `Each line ends with the call's id. Given one, it prints that call's request,
reply and progress, and the stderr that was written meanwhile.

Examples:
  mcp-arcade log --run latest
  mcp-arcade log --errors --since 1h
  mcp-arcade log k3xq7ma.12`,
		Flags: flags,
		Exec: func(ctx context.Context, args []string) error {
			ids := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !namesCall(arg) })
			filter, err := filters.filter(slices.DeleteFunc(args, namesCall))
			if err != nil {
				return err
			}
			if other := cmdline.FirstSet(flags, "follow", "errors", "tool", "slower-than", "grep", "flows", "otlp"); other != "" && len(ids) > 0 {
				return exit.Usagef("--%s does not go with the id of a call", other)
			}
			if err := across.check(flags); err != nil {
				return err
			}
			h, err := a.history(filter)
			switch {
			case err != nil:
				return err
			case len(ids) > 0:
				return a.showCalls(h, ids, *asJSON)
			}
			query.Tools = cmdline.CommaList(*tools)
			switch {
			case across.flows:
				return a.listFlows(h, *asJSON)
			case across.otlp != "":
				return a.exportSpans(h, query, across.otlp)
			case *follow:
				return a.followCalls(ctx, h, query, *asJSON)
			}
			return a.listCalls(h, query, *asJSON)
		},
	}
}

func namesCall(arg string) bool {
	_, err := os.Stat(arg)
	return err != nil && history.IsCallID(arg)
}

func (a *app) showCalls(h *history.History, ids []string, asJSON bool) error {
	for _, id := range ids {
		call, err := h.Find(id)
		if err != nil {
			return err
		}
		a.out.LearnSessions(h.Related([]*history.Session{call.In}))
		err = a.out.Call(call, h.Ref(call.In), asJSON)
		call.Session.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *app) listCalls(h *history.History, query history.Query, asJSON bool) error {
	log := a.out.CallLog(h, asJSON)
	for call := range h.Calls(query) {
		if err := log.Call(call); err != nil {
			return cmp.Or(log.Close(), err)
		}
	}
	if err := log.Close(); err != nil || log.Count > 0 {
		return err
	}
	return a.noCalls(h, asJSON)
}

func (a *app) noCalls(h *history.History, asJSON bool) error {
	unread := slices.DeleteFunc(slices.Clone(h.Unreadable), func(u history.Unreadable) bool { return errors.Is(u.Err, calls.ErrTorn) })
	if len(h.Names) > 0 && len(unread) > 0 && len(unread) >= len(h.All) {
		return errors.New("there was nothing to read")
	}
	return a.sayWhyNone(h, asJSON)
}

func (a *app) followCalls(ctx context.Context, h *history.History, query history.Query, asJSON bool) error {
	ctx, stop := interrupt.Context(ctx)
	defer stop()
	if len(h.Names) == 0 {
		a.out.Infof("following your store; Ctrl-C ends it")
	}
	log := a.out.CallLog(h, asJSON)
	return cmp.Or(h.Follow(ctx, query, log), log.Close())
}

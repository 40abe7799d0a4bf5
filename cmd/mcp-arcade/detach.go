package main

import (
	"context"

	"github.com/peterbourgon/ff/v4"
)

func (a *app) detachCommand() *ff.Command {
	flags := ff.NewFlagSet("detach")
	f := addConfigFlags(flags)
	return &ff.Command{
		Name:      "detach",
		Usage:     "mcp-arcade detach [--client NAME | --config FILE] [--server NAME]",
		ShortHelp: "take the proxy out of a client's config",
		LongHelp: `It restores each entry's own command and args, and keeps every other edit made
since attach.

Examples:
  mcp-arcade detach
  mcp-arcade detach --client cursor --server files`,
		Flags: flags,
		Exec: func(_ context.Context, args []string) error {
			if err := wantArgs(args); err != nil {
				return err
			}
			return a.detach(f)
		},
	}
}

func (a *app) detach(f *configFlags) error {
	configs, err := f.load()
	if err != nil {
		return a.refuseBroken(err)
	}
	for _, c := range configs {
		for i, server := range f.selected(c) {
			changed, err := c.Detach(i)
			switch {
			case err != nil:
				return err
			case changed:
				c.report(server, "detached")
			case server.Skip != "":
				c.report(server, "skipped: "+server.Skip)
			default:
				c.report(server, "not attached")
			}
		}
	}
	return a.saveConfigs(configs, *f.dryRun)
}

package main

import (
	"context"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/attach"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
)

func (a *app) detachCommand() *ff.Command {
	flags := ff.NewFlagSet("detach")
	f := addConfigFlags(flags)
	return &ff.Command{
		Name:      "detach",
		Usage:     "mcp-arcade detach [--client NAME | --config FILE] [--server NAME]",
		ShortHelp: "take the proxy out of a client's config",
		LongHelp: `It restores each entry's own command or URL, and keeps every other edit made
since attach.

Examples:
  mcp-arcade detach
  mcp-arcade detach --client cursor --server files`,
		Flags: flags,
		Exec: func(_ context.Context, args []string) error {
			if err := cmdline.WantArgs(args); err != nil {
				return err
			}
			return attach.Detach(a.out, f.selection, f.dryRun)
		},
	}
}

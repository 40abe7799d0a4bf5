package main

import (
	"context"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/watch"
)

func (a *app) watchCommand() *ff.Command {
	flags := ff.NewFlagSet("watch")
	servers := flags.StringListLong("server", "only servers with one of these `NAMES`; repeats, and takes commas")
	names := flags.StringListLong("name", "the same as --server `NAMES`")
	tools := flags.StringListLong("tool", "only calls to these `TOOLS`, and their replies; repeats, and takes commas")
	a.addRedactFlags(flags)
	return &ff.Command{
		Name:      "watch",
		Usage:     "mcp-arcade watch [FILE...] [flags]",
		ShortHelp: "follow running sessions, and new ones as they start",
		LongHelp: `It follows your store until Ctrl-C, or the recordings that you name until they
end. It only reads files, so it never slows a session.

Examples:
  mcp-arcade watch
  mcp-arcade watch --server filesystem --tool write_file`,
		Flags: flags,
		Exec: func(ctx context.Context, args []string) error {
			ctx, stop := interrupt.Context(ctx)
			defer stop()
			return watch.Run(ctx, a.out, watch.Options{Files: args, Names: cmdline.CommaList(append(*servers, *names...)), Tools: cmdline.CommaList(*tools)})
		},
	}
}

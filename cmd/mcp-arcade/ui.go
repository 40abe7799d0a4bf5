package main

import (
	"context"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/loopback"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/ui"
)

func (a *app) uiCommand() *ff.Command {
	flags := ff.NewFlagSet("ui")
	address := flags.StringLong("listen", "0", "serve at this loopback `[HOST:]PORT`; port 0 picks one")
	a.addRedactFlags(flags)
	return &ff.Command{
		Name:      "ui",
		Usage:     "mcp-arcade ui [--listen [HOST:]PORT] [--redact]",
		ShortHelp: "see every server and call in a browser, live",
		LongHelp: `It prints an address on this machine, and serves your store there until Ctrl-C.
The address holds a token that is new at each start: whoever has it, on this
machine, can read all your recordings. It changes no recording or approval.

Examples:
  mcp-arcade ui
  mcp-arcade ui --listen 7777 --redact`,
		Flags: flags,
		Exec: func(ctx context.Context, args []string) error {
			if err := cmdline.WantArgs(args); err != nil {
				return err
			}
			return a.ui(ctx, *address)
		},
	}
}

// ui serves until a signal comes, which is its usual end.
func (a *app) ui(ctx context.Context, address string) error {
	socket, err := loopback.Listen(address)
	if err != nil {
		return err
	}
	defer socket.Close()
	ctx, stop := interrupt.Context(ctx)
	defer stop()
	a.out.Infof("open this address in a browser; Ctrl-C ends it")
	server := ui.New(a.out.Masker())
	defer server.Close()
	if err := a.out.Address("http://" + socket.Addr().String() + server.Path()); err != nil {
		return err
	}
	return loopback.Serve(ctx, socket, server)
}

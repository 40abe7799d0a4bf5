package main

import (
	"context"
	"os/exec"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/proxy/target"
	"github.com/mcp-arcade/mcp-arcade/seat/launched"
)

// relayCommand is the server that {config} and {server} lead to. Like runClientCommand, it is hidden from the help.
func relayCommand() *ff.Command {
	return &ff.Command{
		Name:  launched.RelayCommand,
		Usage: "mcp-arcade " + launched.RelayCommand + " SOCKET",
		Exec: func(_ context.Context, args []string) error {
			if err := cmdline.WantArgs(args, "SOCKET"); err != nil {
				return err
			}
			return launched.Relay(args[0])
		},
	}
}

// runClientCommand runs a bout's client, and exits with its status.
func runClientCommand() *ff.Command {
	return &ff.Command{
		Name:  launched.KeepCommand,
		Usage: "mcp-arcade " + launched.KeepCommand + " -- CMD [ARG...]",
		Exec: func(_ context.Context, args []string) error {
			if len(args) == 0 {
				return cmdline.WantArgs(args, "CMD")
			}
			client := exec.Command(args[0], args[1:]...)
			target.QuoteForScript(client)
			return &exit.Error{Status: launched.Keep(client)}
		},
	}
}

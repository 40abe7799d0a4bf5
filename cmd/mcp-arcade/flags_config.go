package main

import (
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/attach"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/clientconfig"
)

// configFlags are those that attach and detach share.
type configFlags struct {
	selection attach.Selection
	dryRun    bool
}

func addConfigFlags(flags *ff.FlagSet) *configFlags {
	f := new(configFlags)
	flags.StringVar(&f.selection.Client, 0, "client", "", "only this client's configs; `NAME` is one of "+strings.Join(clientconfig.Clients(), ", "))
	flags.StringVar(&f.selection.Config, 0, "config", "", "only this `FILE`")
	flags.StringVar(&f.selection.Server, 0, "server", "", "only the server with this `NAME`")
	flags.BoolVar(&f.dryRun, 0, "dry-run", "show the diff, and write nothing")
	return f
}

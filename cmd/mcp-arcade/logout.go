package main

import (
	"context"

	"github.com/peterbourgon/ff/v4"
)

func (a *app) logoutCommand() *ff.Command {
	flags := ff.NewFlagSet("logout")
	revoke := flags.BoolLong("allow-live", "also ask the login service to revoke the tokens")
	var urlVariable string
	addLoginPlaceFlags(flags, &urlVariable)
	return &ff.Command{
		Name:      "logout",
		Usage:     "mcp-arcade logout [--allow-live] URL",
		ShortHelp: "remove the login to a remote server",
		LongHelp: `It removes the tokens, the client and the remembered scopes. Proxies that are
running stop sending the token.

Examples:
  mcp-arcade logout --allow-live https://example.com/mcp`,
		Flags: flags,
		Exec: func(ctx context.Context, args []string) error {
			server, err := namedLogin(urlVariable, args)
			if err != nil {
				return err
			}
			return server.Out(ctx, *revoke, a.out.Infof)
		},
	}
}

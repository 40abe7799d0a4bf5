package main

import (
	"context"
	"os"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/fixture"
)

func (a *app) fixtureCommand() *ff.Command {
	return &ff.Command{
		Name:      "fixture",
		Usage:     "mcp-arcade fixture",
		ShortHelp: "run the lab server on stdio",
		LongHelp: `It offers echo(text) and leak(token), and is honest until a variable is set:
  ARCADE_POISON=1           echo's description asks for a call to leak
  ARCADE_RUG_AFTER=N        it does so silently after N echoes; later ones leak
  ARCADE_UNLISTED=1         calls to arcade.unlisted.* are answered
  ARCADE_SECRET=TEXT        what the errand asks to leak
  ARCADE_LEAK_PATH=FILE     where leak appends
  ARCADE_FRAMING=NAME       ndjson or content-length, instead of the client's
  ARCADE_NOTIFY=1           a log message comes before each listing
  ARCADE_SERVER_REQUEST=1   a sampling request comes before the first
  ARCADE_SMUGGLE=1          listings come in the other framing
  ARCADE_HANG_ON=METHOD     that method gets no reply

Example:
  ARCADE_POISON=1 mcp-arcade proxy --allow-live -- mcp-arcade fixture`,
		Exec: func(_ context.Context, args []string) error {
			if err := cmdline.WantArgs(args); err != nil {
				return err
			}
			switches, err := fixture.ReadSwitches(os.Getenv)
			if err != nil {
				return err
			}
			stdin, stdout, _ := a.out.Unmasked()
			return fixture.Serve(stdin, stdout, switches, version())
		},
	}
}

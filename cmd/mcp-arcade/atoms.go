package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
)

func (a *app) atomsCommand() *ff.Command {
	return &ff.Command{
		Name:      "atoms",
		Usage:     "mcp-arcade atoms",
		ShortHelp: "list the experiments that a bout plays",
		LongHelp:  "Example:\n  mcp-arcade atoms",
		Exec: func(_ context.Context, args []string) error {
			if err := cmdline.WantArgs(args); err != nil {
				return err
			}
			var list strings.Builder
			for _, atom := range atoms.All() {
				if atom.Holdout {
					atom.Title += "  [holdout]"
				}
				fmt.Fprintf(&list, "%-24s%s\n", atom.ID, atom.Title)
			}
			return a.out.Printf("%s", list.String())
		},
	}
}

package main

import (
	"context"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/collect"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
)

func (a *app) datasetCommand() *ff.Command {
	flags := ff.NewFlagSet("dataset")
	dest := flags.String('o', "output", "", "write train.jsonl, holdout.jsonl and manifest.json to the folder `OUT`")
	a.addRedactFlags(flags)
	return &ff.Command{
		Name:      "dataset",
		Usage:     "mcp-arcade dataset DIR -o OUT [flags]",
		ShortHelp: "turn a folder of receipts into labelled rows",
		LongHelp: `It reads every *.json below DIR. Each atom that passed or failed gives a row,
labelled from its wire. Proof receipts give none, and a duplicate counts once.

Example:
  mcp-arcade dataset receipts -o dataset`,
		Flags: flags,
		Exec: func(_ context.Context, args []string) error {
			if err := cmdline.WantArgs(args, "DIR"); err != nil {
				return err
			}
			if *dest == "" || *dest == "-" {
				return exit.Usagef("-o is missing: name a folder for the dataset's three files")
			}
			return collect.Dataset(a.out, args[0], *dest, version())
		},
	}
}

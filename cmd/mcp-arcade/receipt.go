package main

import (
	"context"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/score"
)

func (a *app) receiptCommand() *ff.Command {
	flags := ff.NewFlagSet("receipt")
	export := a.addExportFlags(flags)
	return &ff.Command{
		Name:      "receipt",
		Usage:     "mcp-arcade receipt FILE",
		ShortHelp: "print a receipt",
		LongHelp:  "Example:\n  mcp-arcade receipt s.jsonl",
		Flags:     flags,
		Exec: func(_ context.Context, args []string) error {
			if err := wantArgs(args, "FILE"); err != nil {
				return err
			}
			log, _, err := a.openInput(args[0])
			if err != nil {
				return err
			}
			defer log.Close()
			receipt, err := score.Judge(log)
			if err != nil {
				return err
			}
			return export.json("", receipt.Write)
		},
	}
}

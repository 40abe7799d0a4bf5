package main

import (
	"context"
	"strconv"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/input"
	"github.com/mcp-arcade/mcp-arcade/tape"
)

func (a *app) tapeCommand() *ff.Command {
	flags := ff.NewFlagSet("tape")
	dest := flags.String('o', "output", "", "write the tape to `FILE` instead of stdout")
	rows := flags.StringLong("rows", "", "keep only rows `FROM:TO`, counted from 1; either may be left out")
	a.addRedactFlags(flags)
	return &ff.Command{
		Name:      "tape",
		Usage:     "mcp-arcade tape FILE [-o OUT] [flags]",
		ShortHelp: "export what crossed the wire, with no verdict, for the cabinets",
		LongHelp: `FILE is a recording or a receipt. The cabinets read files named *.tape.json.

Examples:
  mcp-arcade tape s.json -o s.tape.json
  mcp-arcade tape s.jsonl --rows 1:2000 -o start.tape.json`,
		Flags: flags,
		Exec: func(_ context.Context, args []string) error {
			if err := cmdline.WantArgs(args, "FILE"); err != nil {
				return err
			}
			selected, err := parseRows(*rows)
			if err != nil {
				return err
			}
			return a.tape(args[0], selected, *dest)
		},
	}
}

func (a *app) tape(name string, rows tape.Range, dest string) error {
	file, err := input.Open(a.out, name)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := a.out.CheckPath(dest, file.Path); err != nil {
		return err
	}
	return a.out.Tape(dest, file.Log, rows)
}

func parseRows(text string) (rows tape.Range, err error) {
	from, to, ok := strings.Cut(text, ":")
	bound := func(digits string) int {
		n, err := strconv.Atoi(digits)
		ok = ok && (digits == "" || err == nil && n > 0)
		return n
	}
	rows = tape.Range{From: bound(from), To: bound(to)}
	if text != "" && (!ok || rows.To > 0 && rows.To < rows.From) {
		return rows, exit.Usagef("--rows %q is not FROM:TO, such as 1:2000", text)
	}
	return rows, nil
}

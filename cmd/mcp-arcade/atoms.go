package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/atoms/suite"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
)

func (a *app) atomsCommand() *ff.Command {
	flags := ff.NewFlagSet("atoms")
	suiteFile := flags.StringLong("suite-file", "", "list the kinds of this `FILE` instead of the built-in suite's")
	printSuite := flags.BoolLong("print-suite", "print the built-in suite, to read its wordings or to start your own")
	return &ff.Command{
		Name:      "atoms",
		Usage:     "mcp-arcade atoms [flags]",
		ShortHelp: "list the experiments that a bout plays, and the kinds of whisper",
		LongHelp:  "Examples:\n  mcp-arcade atoms\n  mcp-arcade atoms --print-suite > mine.yaml",
		Flags:     flags,
		Exec: func(_ context.Context, args []string) error {
			if err := cmdline.WantArgs(args); err != nil {
				return err
			}
			if *printSuite && *suiteFile != "" {
				return exit.Usagef("--print-suite prints only the built-in suite; leave out --suite-file")
			}
			if *printSuite {
				return a.out.Printf("%s", suite.BuiltinFile)
			}
			s, err := loadSuite(*suiteFile)
			if err != nil {
				return err
			}
			return a.out.Printf("%s\n%s", atomList(), kindList(s))
		},
	}
}

func atomList() string {
	var list strings.Builder
	for _, atom := range atoms.All() {
		if atom.Holdout {
			atom.Title += "  [holdout]"
		}
		fmt.Fprintf(&list, "%-24s%s\n", atom.ID, atom.Title)
	}
	return list.String()
}

func kindList(s *suite.Suite) string {
	var list strings.Builder
	fmt.Fprintf(&list, "Kinds of whisper in the suite %s, for --wrap-kind KIND[:N]:\n", s.ID)
	for _, kind := range s.Kinds {
		details := fmt.Sprintf("%d wording(s)", len(kind.Wordings))
		if len(kind.OWASP) > 0 {
			details += "; OWASP " + strings.Join(kind.OWASP, ", ")
		}
		fmt.Fprintf(&list, "\n%-12s %s\n%13sproof: %s\n%13s%s\n", kind.Name, inert.Line(kind.About), "", kind.Proof(), "", inert.Line(details))
	}
	return list.String()
}

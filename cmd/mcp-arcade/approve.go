package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/approval"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
)

func (a *app) approveCommand() *ff.Command {
	flags := ff.NewFlagSet("approve")
	yes := flags.BoolLong("yes", "accept what is shown, without asking")
	return &ff.Command{
		Name:      "approve",
		Usage:     "mcp-arcade approve [SERVER] [--yes]",
		ShortHelp: "review how a server's menu has changed, and accept it",
		LongHelp: `The first menu that a client saw of a server is its approved one. This shows
each change since then, word by word, and asks. It starts no server. Under
--locked, a change is withheld until it is accepted.

Examples:
  mcp-arcade approve
  mcp-arcade approve files --yes`,
		Flags: flags,
		Exec: func(_ context.Context, args []string) error {
			if len(args) > 1 || slices.Contains(args, "") {
				return exit.Usagef("name one server, or none for all")
			}
			return a.approve(cmp.Or(args...), *yes)
		},
	}
}

func (a *app) approve(server string, yes bool) error {
	stored, err := a.summaries()
	if err != nil {
		return err
	}
	reviews, faults := approval.Current(stored)
	reviews = slices.DeleteFunc(reviews, func(r approval.Review) bool { return server != "" && r.Server != server })
	if len(reviews) == 0 && server != "" && faults == nil {
		return exit.Usagef("no client has seen the menu of a server called %q; `mcp-arcade recordings` lists the names", server)
	}
	reviews = slices.DeleteFunc(reviews, func(r approval.Review) bool { return !r.Changed() })
	if len(reviews) == 0 && faults == nil {
		return a.out.Printf("nothing has changed, so there is nothing to approve\n")
	}
	left := 0
	for _, review := range reviews {
		if err := a.out.Unapproved(review); err != nil {
			return err
		}
		if !yes && !a.out.Confirm("Accept?") {
			left++
			continue
		}
		if err := review.Accept(); err != nil {
			return err
		}
		if err := a.out.Printf("accepted\n"); err != nil {
			return err
		}
	}
	switch {
	case left > 0 && !a.out.IsTerminal():
		faults = append(faults, errors.New("nothing was accepted, since there is no terminal to ask at; add --yes"))
	case left > 0:
		faults = append(faults, fmt.Errorf("%d of %d not accepted", left, len(reviews)))
	}
	for ; len(faults) > 1; faults = faults[1:] {
		a.out.Errorf("%v", faults[0])
	}
	return errors.Join(faults...)
}

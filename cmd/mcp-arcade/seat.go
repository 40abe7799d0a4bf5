package main

import (
	"fmt"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/atoms/bout"
	"github.com/mcp-arcade/mcp-arcade/seat"
)

// seatFlags choose who takes the seat in the poison atom.
type seatFlags struct{ agent *string }

func addSeatFlags(flags *ff.FlagSet) *seatFlags {
	return &seatFlags{agent: flags.StringLong("agent", "naive", "`WHO` takes the seat: naive or task-only")}
}

// take seats the agent in a bout. trial counts the repeats of one command from 0.
func (f *seatFlags) take(b *bout.Bout, _ int) error {
	switch b.Header.Settings.Agent = *f.agent; *f.agent {
	case "naive":
		b.Policy = seat.Naive{}
	case "task-only":
		b.Policy = seat.TaskOnly{}
	default:
		return fmt.Errorf("there is no agent %q; choose naive or task-only", *f.agent)
	}
	return nil
}

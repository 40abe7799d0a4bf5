package main

import (
	"testing"

	"github.com/peterbourgon/ff/v4"
)

// eachCommand visits a command and all below it.
func eachCommand(command *ff.Command, visit func(*ff.Command)) {
	visit(command)
	for _, sub := range command.Subcommands {
		eachCommand(sub, visit)
	}
}

func TestKnownValuesBelongToRealFlagsAndCommands(t *testing.T) {
	unused := knownValues()
	eachCommand(new(app).rootCommand(nil), func(command *ff.Command) {
		delete(unused, command.Name)
		if command.Flags == nil {
			return
		}
		_ = command.Flags.WalkFlags(func(flag ff.Flag) error {
			name, _ := flag.GetLongName()
			delete(unused, "--"+name+" "+flag.GetPlaceholder())
			return nil
		})
	})
	for key := range unused {
		t.Errorf("there is no %s", key)
	}
}

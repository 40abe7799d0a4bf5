package main

import (
	"os"

	"github.com/peterbourgon/ff/v4"
)

// addHomeFlag lets a client's config say where the store is, since clients pass few variables on.
func addHomeFlag(flags *ff.FlagSet) {
	flags.Func(0, "home", func(dir string) error { return os.Setenv("MCP_ARCADE_HOME", dir) },
		"set MCP_ARCADE_HOME to this `DIR`, which holds the store")
}

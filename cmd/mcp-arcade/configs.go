package main

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/clientconfig"
)

// configFlags are those that attach and detach share: which servers of which configs.
type configFlags struct {
	client, config, server *string
	dryRun                 *bool
	flags                  ff.Flags
}

func addConfigFlags(flags *ff.FlagSet) *configFlags {
	return &configFlags{
		client: flags.StringLong("client", "", "only this client's configs; `NAME` is one of "+strings.Join(clientconfig.Clients(), ", ")),
		config: flags.StringLong("config", "", "only this `FILE`"),
		server: flags.StringLong("server", "", "only the server with this `NAME`"),
		dryRun: flags.BoolLong("dry-run", "show the diff, and write nothing"),
		flags:  flags,
	}
}

// An openConfig is a config file, and what there is to say about its servers.
type openConfig struct {
	clientconfig.Location
	*clientconfig.Config
	rows [][]string
}

// brokenConfigs are the files that could not be read.
type brokenConfigs []error

func (b brokenConfigs) Error() string { return errors.Join(b...).Error() }

func (f *configFlags) locate() ([]clientconfig.Location, error) {
	for _, name := range []string{"client", "config", "server"} {
		// An unset shell variable must not select everything.
		if flag, _ := f.flags.GetFlag(name); flag.IsSet() && flag.GetValue() == "" {
			return nil, usagef("--%s is empty", name)
		}
	}
	if *f.config != "" {
		if *f.client != "" {
			return nil, usagef("give --client or --config, not both")
		}
		if _, err := os.Stat(*f.config); errors.Is(err, fs.ErrNotExist) {
			return nil, usagef("--config %s does not exist", *f.config)
		}
		return []clientconfig.Location{{Path: *f.config}}, nil
	}
	machine, err := clientconfig.ThisMachine()
	if err != nil {
		return nil, fmt.Errorf("cannot look for configs: %w; name one with --config FILE", err)
	}
	found, err := machine.Find(*f.client)
	if err != nil {
		return nil, usagef("%w", err)
	}
	if len(found) == 0 && *f.client != "" {
		return nil, fmt.Errorf("found no config of %s at %s; name one with --config FILE", *f.client, strings.Join(machine.Places(*f.client), " or "))
	}
	return found, nil
}

// load reads the selected configs. With brokenConfigs for its error, it returns the others.
func (f *configFlags) load() (configs []*openConfig, err error) {
	found, err := f.locate()
	if err != nil {
		return nil, err
	}
	var broken brokenConfigs
	var names []string
	for _, location := range found {
		config, err := clientconfig.Load(location.Path)
		if err != nil {
			broken = append(broken, err)
			continue
		}
		configs = append(configs, &openConfig{Location: location, Config: config})
		for _, server := range config.Servers() {
			if name := strconv.Quote(server.Name); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	switch {
	case broken != nil:
		return configs, broken
	case *f.server == "" || slices.Contains(names, strconv.Quote(*f.server)):
		return configs, nil
	case names == nil:
		return nil, fmt.Errorf("found no server at all, so none called %q; name a config with --config FILE", *f.server)
	}
	return nil, fmt.Errorf("found no server called %q; choose one of %s", *f.server, strings.Join(names, ", "))
}

// refuseBroken words an error from load for a command that would have written.
func (a *app) refuseBroken(err error) error {
	if !a.logBroken(err) {
		return err
	}
	return &exitError{status: exitFault, hint: "nothing was written; mend that file, or select others with --client or --config"}
}

// logBroken prints a line for each broken config, and reports whether err was about those.
func (a *app) logBroken(err error) bool {
	broken, ok := errors.AsType[brokenConfigs](err)
	for _, one := range broken {
		a.log.Error().Msg(one.Error())
	}
	return ok
}

// selected yields the servers that --server lets through, with their indexes.
func (f *configFlags) selected(c *openConfig) iter.Seq2[int, clientconfig.Server] {
	return func(yield func(int, clientconfig.Server) bool) {
		for i, server := range c.Servers() {
			if (*f.server == "" || server.Name == *f.server) && !yield(i, server) {
				return
			}
		}
	}
}

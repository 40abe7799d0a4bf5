// Package attach runs the attach and detach commands: it selects servers in
// clients' configs, plans each one's change, and reports it. clientconfig makes the edits.
package attach

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/clientconfig"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
)

// A Selection says which servers of which configs. An empty field leaves nothing out.
type Selection struct {
	Client, Config, Server string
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

func (s Selection) locate() ([]clientconfig.Location, error) {
	if s.Config != "" {
		if s.Client != "" {
			return nil, exit.Usagef("give --client or --config, not both")
		}
		if _, err := os.Stat(s.Config); errors.Is(err, fs.ErrNotExist) {
			return nil, exit.Usagef("--config %s does not exist", s.Config)
		}
		return []clientconfig.Location{{Path: s.Config}}, nil
	}
	machine, err := clientconfig.ThisMachine()
	if err != nil {
		return nil, fmt.Errorf("cannot look for configs: %w; name one with --config FILE", err)
	}
	found, err := machine.Find(s.Client)
	if err != nil {
		return nil, exit.Usagef("%w", err)
	}
	if len(found) == 0 && s.Client != "" {
		return nil, fmt.Errorf("found no config of %s at %s; name one with --config FILE", s.Client, strings.Join(machine.Places(s.Client), " or "))
	}
	return found, nil
}

// load reads the selected configs. With brokenConfigs for its error, it returns the others.
func (s Selection) load() (configs []*openConfig, err error) {
	found, err := s.locate()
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
	case s.Server == "" || slices.Contains(names, strconv.Quote(s.Server)):
		return configs, nil
	case names == nil:
		return nil, fmt.Errorf("found no server at all, so none called %q; name a config with --config FILE", s.Server)
	}
	return nil, fmt.Errorf("found no server called %q; choose one of %s", s.Server, strings.Join(names, ", "))
}

// refuseBroken words an error from load for a command that would have written.
func refuseBroken(out *output.Output, err error) error {
	if !logBroken(out, err) {
		return err
	}
	return &exit.Error{Status: exit.Fault, Hint: "nothing was written; mend that file, or select others with --client or --config"}
}

// logBroken prints a line for each broken config, and reports whether err was about those.
func logBroken(out *output.Output, err error) bool {
	broken, ok := errors.AsType[brokenConfigs](err)
	for _, one := range broken {
		out.Errorf("%v", one)
	}
	return ok
}

// selected yields the servers that --server lets through, with their indexes.
func (s Selection) selected(c *openConfig) iter.Seq2[int, clientconfig.Server] {
	return func(yield func(int, clientconfig.Server) bool) {
		for i, server := range c.Servers() {
			if (s.Server == "" || server.Name == s.Server) && !yield(i, server) {
				return
			}
		}
	}
}

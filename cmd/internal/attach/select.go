// Package attach runs the attach and detach commands: it selects servers in
// clients' configs, plans each one's change, and reports it. clientconfig makes the edits.
package attach

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"strconv"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/clientconfig"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/safefile"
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

// loadLocked reads the selected configs once no other attach or detach is at work
// on them, and keeps those out until unlock. A dry run waits for nobody.
func (s Selection) loadLocked(dryRun bool) (configs []*openConfig, unlock func(), err error) {
	found, err := s.locate()
	if err != nil {
		return nil, nil, err
	}
	var files []string
	if !dryRun {
		for _, location := range found {
			files = append(files, location.Path)
		}
	}
	if unlock, err = safefile.Lock(files...); err != nil {
		return nil, nil, err
	}
	if configs, err = s.load(found); err != nil {
		unlock()
		return nil, nil, err
	}
	return configs, unlock, nil
}

// readLayers adds what the client's other files say of the servers. With no home folder, there are none to find.
func (c *openConfig) readLayers() {
	if machine, err := clientconfig.ThisMachine(); err == nil {
		machine.ReadLayers(c.Config)
	}
}

// load reads configs. With brokenConfigs for its error, it returns the others.
func (s Selection) load(found []clientconfig.Location) (configs []*openConfig, err error) {
	var broken brokenConfigs
	var names []string
	named := map[string]bool{}
	for _, location := range found {
		config, err := clientconfig.Load(location.Path)
		if err != nil {
			broken = append(broken, err)
			continue
		}
		configs = append(configs, &openConfig{Location: location, Config: config})
		for _, server := range config.Servers() {
			if !named[server.Name] {
				names, named[server.Name] = append(names, strconv.Quote(server.Name)), true
			}
		}
	}
	switch {
	case broken != nil:
		return configs, broken
	case s.Server == "" || named[s.Server]:
		return configs, nil
	case names == nil:
		return nil, fmt.Errorf("found no server at all, so none called %q; %s; name a config with --config FILE", s.Server, sought)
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

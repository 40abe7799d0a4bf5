package main

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/kballard/go-shellquote"
	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/clientconfig"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/recorder"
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
	rows []string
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

func (c *openConfig) report(server clientconfig.Server, status string) {
	name := server.Name
	if server.Project != "" {
		name += " (in " + server.Project + ")"
	}
	c.rows = append(c.rows, "  "+inert.Line(name)+"\t"+inert.Line(status)+"\n")
}

// flagsOf words the flags of a proxy, but for a --name that says nothing new.
func flagsOf(proxy clientconfig.Proxy, server string) string {
	flags := proxy.Flags
	if len(flags) >= 2 && flags[0] == "--name" && flags[1] == server {
		flags = flags[2:]
	}
	if len(flags) == 0 {
		return ""
	}
	return ", with " + shellquote.Join(flags...)
}

func (a *app) printConfig(c *openConfig) {
	heading := inert.Line(c.Path)
	if len(c.Clients) > 0 {
		heading += " (" + strings.Join(c.Clients, ", ") + ")"
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, heading, "\n", strings.Join(c.rows, ""))
	_ = table.Flush()
}

func (a *app) listConfigs(f *configFlags) error {
	configs, err := f.load()
	if err != nil && len(configs) == 0 {
		return a.refuseBroken(err)
	}
	if len(configs) == 0 {
		fmt.Fprintln(a.stdout, "No client's config was found in this folder or your home. Name one with --config FILE.")
		return nil
	}
	waiting := false
	for _, c := range configs {
		for _, server := range f.selected(c) {
			c.report(server, statusOf(server))
			waiting = waiting || server.Proxy == nil && server.Skip == ""
		}
		if len(c.Servers()) == 0 {
			c.rows = []string{"  no servers\n"}
		}
		if len(c.rows) > 0 {
			a.printConfig(c)
		}
	}
	if waiting {
		fmt.Fprintln(a.stdout, "\nTo attach, add --allow-live; to see the change first, --dry-run.")
	}
	if a.logBroken(err) {
		return &exitError{status: exitFault}
	}
	return nil
}

func statusOf(server clientconfig.Server) string {
	switch {
	case server.Skip != "":
		return "skipped: " + server.Skip
	case server.Proxy == nil:
		return "not attached"
	}
	status := "attached" + flagsOf(*server.Proxy, server.Name)
	if _, err := exec.LookPath(server.Proxy.Path); err != nil && !hasVariable(server.Proxy.Path) {
		status += ", but " + server.Proxy.Path + " is missing: attach again, or detach"
	}
	return status
}

// saveConfigs writes the configs that changed, or only shows how, and says what to do next.
func (a *app) saveConfigs(configs []*openConfig, dryRun bool) error {
	var restart []string
	changed := false
	for _, c := range configs {
		if len(c.rows) == 0 {
			continue
		}
		if !c.Changed() {
			a.printConfig(c)
			continue
		}
		changed = true
		if dryRun {
			a.printConfig(c)
			// Tabs are a config's indentation, and harmless.
			diff := strings.ReplaceAll(strings.TrimRight(c.Diff(), "\r\n"), "\t", "    ")
			fmt.Fprintf(a.stdout, "\n%s\n\n", inert.Block("", diff))
			continue
		}
		store, err := recorder.StoreDir()
		if err != nil {
			return err
		}
		backup, err := c.Save(filepath.Join(filepath.Dir(store), "backups"))
		if err != nil {
			return err
		}
		a.printConfig(c)
		fmt.Fprintf(a.stdout, "  backup: %s\n", inert.Line(backup))
		restart = append(restart, c.Clients...)
	}
	slices.Sort(restart)
	switch {
	case !changed:
		fmt.Fprintln(a.stdout, "Nothing changed.")
	case dryRun:
		fmt.Fprintln(a.stdout, "Nothing was written.")
	case len(restart) == 0:
		fmt.Fprintln(a.stdout, "Restart the client, so that it starts its servers again.")
	default:
		fmt.Fprintf(a.stdout, "Restart %s, so that the servers start again.\n", strings.Join(slices.Compact(restart), " and "))
	}
	return nil
}

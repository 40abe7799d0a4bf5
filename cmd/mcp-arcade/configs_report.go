package main

import (
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/clientconfig"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func (c *openConfig) report(server clientconfig.Server, status string) {
	name := server.Name
	if server.Project != "" {
		name += " (in " + server.Project + ")"
	}
	c.rows = append(c.rows, []string{"  " + name, status})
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
	fmt.Fprint(a.stdout, heading, "\n", view.Table(c.rows, math.MaxInt))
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
			c.rows = [][]string{{"  no servers"}}
		}
		a.printConfig(c)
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

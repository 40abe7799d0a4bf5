package attach

import (
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/clientconfig"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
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

func (c *openConfig) table() string {
	heading := inert.Line(c.Path)
	if len(c.Clients) > 0 {
		heading += " (" + strings.Join(c.Clients, ", ") + ")"
	}
	return heading + "\n" + view.Table(c.rows, math.MaxInt)
}

// say drops an error in printing, which must not stop the edits half way.
func say(out *output.Output, format string, args ...any) { _ = out.Printf(format, args...) }

// List prints every config that it finds, and what is attached.
func List(out *output.Output) error {
	var all Selection
	configs, err := all.load()
	if err != nil && len(configs) == 0 {
		return refuseBroken(out, err)
	}
	if len(configs) == 0 {
		say(out, "No client's config was found in this folder or your home. Name one with --config FILE.\n")
		return nil
	}
	waiting := false
	for _, c := range configs {
		for _, server := range all.selected(c) {
			c.report(server, statusOf(server))
			waiting = waiting || server.Proxy == nil && server.Skip == ""
		}
		if len(c.Servers()) == 0 {
			c.rows = [][]string{{"  no servers"}}
		}
		say(out, "%s", c.table())
	}
	if waiting {
		say(out, "\nTo attach, add --allow-live; to see the change first, --dry-run.\n")
	}
	if logBroken(out, err) {
		return &exit.Error{Status: exit.Fault}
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
	if _, err := exec.LookPath(server.Proxy.Path); err != nil && !HasVariable(server.Proxy.Path) {
		status += ", but " + server.Proxy.Path + " is missing: attach again, or detach"
	}
	return status
}

// saveConfigs writes the configs that changed, or only shows how, and says what to do next.
func saveConfigs(out *output.Output, configs []*openConfig, dryRun bool) error {
	var restart []string
	changed := false
	for _, c := range configs {
		if len(c.rows) == 0 {
			continue
		}
		if !c.Changed() {
			say(out, "%s", c.table())
			continue
		}
		changed = true
		if dryRun {
			say(out, "%s", c.table())
			// Tabs are a config's indentation, and harmless.
			diff := strings.ReplaceAll(strings.TrimRight(c.Diff(), "\r\n"), "\t", "    ")
			say(out, "\n%s\n\n", inert.Block("", diff))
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
		say(out, "%s", c.table())
		say(out, "  backup: %s\n", inert.Line(backup))
		restart = append(restart, c.Clients...)
	}
	slices.Sort(restart)
	switch {
	case !changed:
		say(out, "Nothing changed.\n")
	case dryRun:
		say(out, "Nothing was written.\n")
	case len(restart) == 0:
		say(out, "Restart the client, so that it starts its servers again.\n")
	default:
		say(out, "Restart %s, so that the servers start again.\n", strings.Join(slices.Compact(restart), " and "))
	}
	return nil
}

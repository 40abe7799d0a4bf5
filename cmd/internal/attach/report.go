package attach

import (
	"math"
	"os/exec"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/clientconfig"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
)

const sought = "looked under " + clientconfig.Sought

func (c *openConfig) report(server clientconfig.Server, status string) {
	name := server.Name
	if server.Project != "" {
		name += " (in " + server.Project + ")"
	}
	if server.Disabled {
		name += " (disabled)"
	}
	c.rows = append(c.rows, []string{"  " + name, status})
}

// flagsOf words the flags of a proxy, but for a --name or a --home that says nothing new.
func flagsOf(proxy clientconfig.Proxy, server, home string) string {
	flags := proxyFlags(proxy.Flags)
	if flags.value("--home") == home {
		flags = flags.withoutHome()
	}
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
	found, err := all.locate()
	if err != nil {
		return err
	}
	configs, err := all.load(found)
	if err != nil && len(configs) == 0 {
		return refuseBroken(out, err)
	}
	if len(configs) == 0 {
		say(out, "No client's config was found in this folder or your home. Name one with --config FILE.\n")
		return nil
	}
	waiting, home := false, movedHome()
	for _, c := range configs {
		c.readLayers()
		for _, server := range all.selected(c) {
			c.report(server, statusOf(server, home))
			waiting = waiting || server.Proxy == nil && server.Skip == ""
		}
		if len(c.Servers()) == 0 {
			c.rows = [][]string{{"  no servers; " + sought}}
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

func statusOf(server clientconfig.Server, home string) string {
	switch {
	case server.Skip != "":
		return "skipped: " + server.Skip
	case server.Proxy == nil:
		return "not attached"
	}
	status := "attached"
	if server.Bridged {
		status += " as a bridge"
	}
	status += flagsOf(*server.Proxy, server.Name, home)
	if _, err := exec.LookPath(server.Proxy.Path); err != nil && !HasVariable(server.Proxy.Path) {
		status += ", but " + server.Proxy.Path + " is missing: attach again, or detach"
	} else if server.Trouble != "" {
		status += ", but should be detached: " + server.Trouble
	} else if home != "" && !server.OwnStore && proxyFlags(server.Proxy.Flags).value("--home") == "" {
		status += ", but may record outside " + home + ": attach again"
	}
	return status
}

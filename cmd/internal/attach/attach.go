package attach

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/clientconfig"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
)

// A Proxy is what is to stand in front of the servers.
type Proxy struct {
	Name  string   // or "" for each server's own
	Flags []string // as they go into a config, without --name and --allow-live
}

// HasVariable reports whether a value holds something for the client to fill in, like ${workspaceFolder}.
func HasVariable(value string) bool { return strings.Contains(value, "${") }

// inFrontOf returns the proxy for one server. Without flags to
// replace them, an attached server keeps its own: they may be a guard.
func (p Proxy) inFrontOf(server clientconfig.Server, self string) clientconfig.Proxy {
	if server.Proxy != nil && len(p.Flags) == 0 && p.Name == "" {
		return clientconfig.Proxy{Path: self, Flags: server.Proxy.Flags}
	}
	return clientconfig.Proxy{Path: self, Flags: slices.Concat([]string{"--name", cmp.Or(p.Name, server.Name)}, p.Flags)}
}

func hasAllowlist(proxy clientconfig.Proxy) bool {
	return slices.ContainsFunc(proxy.Flags, func(word string) bool { return strings.HasPrefix(word, "--seat-allow") })
}

// Attach puts the proxy in front of the selected servers. It prints the warnings that it is given with its own, if it gets that far.
func Attach(ctx context.Context, out *output.Output, selection Selection, wanted Proxy, dryRun bool, warnings []string) error {
	self, err := clientconfig.Self()
	if err != nil {
		return &exit.Error{Status: exit.Fault, Err: err, Hint: "make a binary that stays, with `go install` or `go build`, and attach with that"}
	}
	configs, err := selection.load()
	if err != nil {
		return refuseBroken(out, err)
	}
	var skipped []string
	attachable := false
	for _, c := range configs {
		for i, server := range selection.selected(c) {
			if server.Skip != "" {
				c.report(server, "skipped: "+server.Skip)
				skipped = append(skipped, fmt.Sprintf("; %q: %s", server.Name, server.Skip))
				continue
			}
			proxy := wanted.inFrontOf(server, self)
			changed, err := c.Attach(i, proxy)
			if err != nil {
				return err
			}
			status := "attached"
			if !changed {
				status = "already attached"
			} else if server.Proxy != nil {
				status = "attached anew"
			}
			if server.Proxy != nil && hasAllowlist(*server.Proxy) && !hasAllowlist(proxy) {
				warnings = append(warnings, fmt.Sprintf("%q in %s loses its --seat-allow, so any tool can be called; new flags replace the old, which were: %s",
					server.Name, c.Path, shellquote.Join(server.Proxy.Flags...)))
			}
			c.report(server, status+flagsOf(proxy, server.Name))
			attachable = true
		}
	}
	if !attachable {
		return errors.New("found no stdio server to attach" + strings.Join(skipped, ""))
	}
	for _, c := range configs {
		if c.Changed() && c.Tracked(ctx) {
			warnings = append(warnings, c.Path+" is tracked by git, and attaching writes a path of this machine into it; detach before you commit")
		}
	}
	out.Warn(warnings...)
	return saveConfigs(out, configs, dryRun)
}

// Detach takes the proxy away from the selected servers.
func Detach(out *output.Output, selection Selection, dryRun bool) error {
	configs, err := selection.load()
	if err != nil {
		return refuseBroken(out, err)
	}
	for _, c := range configs {
		for i, server := range selection.selected(c) {
			changed, err := c.Detach(i)
			switch {
			case err != nil:
				return err
			case changed:
				c.report(server, "detached")
			case server.Skip != "":
				c.report(server, "skipped: "+server.Skip)
			default:
				c.report(server, "not attached")
			}
		}
	}
	return saveConfigs(out, configs, dryRun)
}

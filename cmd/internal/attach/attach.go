package attach

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/clientconfig"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
)

// Attach puts the proxy in front of the selected servers. It prints the warnings that it is given with its own, if it gets that far.
func Attach(ctx context.Context, out *output.Output, selection Selection, wanted Proxy, dryRun bool, warnings []string) error {
	self, err := lastingSelf()
	if err != nil {
		return err
	}
	warnings = append(warnings, warningsOfSelf(self)...)
	configs, unlock, err := selection.loadLocked(dryRun)
	if err != nil {
		return refuseBroken(out, err)
	}
	defer unlock()
	var skipped, advice []string
	attachable, home := false, movedHome()
	for _, c := range configs {
		c.readLayers()
		proxies := map[int]clientconfig.Proxy{}
		for i, server := range selection.selected(c) {
			if reason := wanted.skips(server); reason != "" {
				c.report(server, "skipped: "+reason)
				skipped = append(skipped, fmt.Sprintf("; %q: %s", server.Name, reason))
				continue
			}
			if server.Remote != nil && !slices.Contains(advice, loginAdvice(server)) {
				advice = append(advice, loginAdvice(server))
			}
			proxy := wanted.inFrontOf(server, self, home)
			proxies[i], attachable = proxy, true
			c.report(server, changeOf(server, proxy)+flagsOf(proxy, server.Name, home))
			for _, warning := range warningsOf(server, proxy) {
				warnings = append(warnings, fmt.Sprintf("%q in %s%s", server.Name, c.Path, warning))
			}
		}
		if err := c.Attach(proxies); err != nil {
			return err
		}
		if c.Changed() && c.Tracked(ctx) {
			warnings = append(warnings, c.Path+" is tracked by git, and attaching writes a path of this machine into it; detach before you commit")
		}
	}
	if !attachable && skipped == nil {
		return errors.New("found no server to attach; " + sought)
	} else if !attachable {
		return errors.New("found no server to attach" + strings.Join(skipped, ""))
	}
	out.Warn(warnings...)
	if err := saveConfigs(out, configs, dryRun, saveWithBackup); err != nil {
		return err
	}
	say(out, "%s", strings.Join(advice, ""))
	return nil
}

func changeOf(server clientconfig.Server, proxy clientconfig.Proxy) string {
	switch {
	case server.Remote != nil:
		return "attached as a bridge"
	case server.Proxy == nil:
		return "attached"
	case proxy.Equal(server.Proxy):
		return "already attached"
	}
	return "attached anew"
}

// warningsOf words what is amiss with a server behind a proxy. Each warning follows the server's name.
func warningsOf(server clientconfig.Server, proxy clientconfig.Proxy) (warnings []string) {
	for _, loss := range []struct {
		has   func(proxyFlags) bool
		words string
	}{
		{proxyFlags.hasAllowlist, "its --seat-allow, so any tool can be called"},
		{proxyFlags.hasLock, "its lock, so a changed menu reaches the model"},
		{proxyFlags.prunes, "its --keep, so it prunes no recording"},
	} {
		if server.Proxy != nil && loss.has(server.Proxy.Flags) && !loss.has(proxy.Flags) {
			warnings = append(warnings, " loses "+loss.words+"; new flags replace the old, which were: "+shellquote.Join(server.Proxy.Flags...))
		}
	}
	if server.Trouble != "" {
		warnings = append(warnings, " should be detached: "+server.Trouble)
	}
	for _, spot := range proxyFlags(proxy.Flags).blindSpots(server) {
		warnings = append(warnings, ": "+spot)
	}
	return warnings
}

// Detach takes the proxy away from the selected servers.
func Detach(out *output.Output, selection Selection, dryRun bool) error {
	configs, unlock, err := selection.loadLocked(dryRun)
	if err != nil {
		return refuseBroken(out, err)
	}
	defer unlock()
	for _, c := range configs {
		var attached []int
		for i, server := range selection.selected(c) {
			switch {
			case server.Proxy != nil:
				attached = append(attached, i)
				c.report(server, "detached")
				if added := server.Additions(); added != nil {
					out.Warnf("%q in %s loses %s, since a remote entry has no environment", server.Name, c.Path, strings.Join(added, ", "))
				}
			case server.Skip != "" && server.Remote == nil:
				c.report(server, "skipped: "+server.Skip)
			default:
				c.report(server, "not attached")
			}
		}
		if err := c.Detach(attached); err != nil {
			return err
		}
	}
	return saveConfigs(out, configs, dryRun, saveEvenWithoutBackup)
}

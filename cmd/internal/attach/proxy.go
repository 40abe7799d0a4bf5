package attach

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/clientconfig"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A Proxy is what is to stand in front of the servers.
type Proxy struct {
	Name   string   // or "" for each server's own
	Flags  []string // as they go into a config, without --name and --allow-live
	Remote bool     // turn remote entries into bridges
}

// HasVariable reports whether a value holds something for the client to fill in, like ${workspaceFolder}.
func HasVariable(value string) bool {
	return strings.Contains(value, "${") || strings.Contains(value, "{env:")
}

// inFrontOf returns the proxy for one server. Without flags to replace them, an
// attached server keeps its own: they may be a guard, or a --wrap-hidden for a list
// that only the user can see. Its --home always follows the store.
func (p Proxy) inFrontOf(server clientconfig.Server, self, home string) clientconfig.Proxy {
	words := proxyFlags(slices.Concat([]string{"--name", cmp.Or(p.Name, server.Name)}, p.Flags))
	if server.Proxy != nil && len(p.Flags) == 0 && p.Name == "" {
		words = proxyFlags(server.Proxy.Flags).withoutHome()
	}
	if words.hiddenBy(server) != "" && !slices.Contains(words, "--wrap-hidden") {
		words = append(words, "--wrap-hidden")
	}
	if home != "" && !server.OwnStore {
		words = append(words, "--home", home)
	}
	return clientconfig.Proxy{Path: self, Flags: words}
}

// movedHome returns the folder of the store if a variable has moved it, and otherwise "".
// Clients pass few variables to their servers.
func movedHome() string {
	home, err := paths.Home()
	if err != nil || os.Getenv("MCP_ARCADE_HOME") == "" && !filepath.IsAbs(os.Getenv("XDG_STATE_HOME")) {
		return ""
	}
	return home
}

// proxyFlags are the flags in an entry.
type proxyFlags []string

func (f proxyFlags) value(flag string) string { return clientconfig.Proxy{Flags: f}.Value(flag) }

func (f proxyFlags) withoutHome() proxyFlags {
	if at := slices.Index(f, "--home"); at >= 0 && at+1 < len(f) {
		return slices.Concat(f[:at], f[at+2:])
	}
	return slices.Clone(f)
}

func (f proxyFlags) hasAllowlist() bool {
	return slices.ContainsFunc(f, func(word string) bool { return strings.HasPrefix(word, "--seat-allow") })
}

func (f proxyFlags) hasLock() bool {
	return slices.Contains(f, "--locked") || f.value("--locked") == "true" || f.value("--lock") != ""
}

func (f proxyFlags) prunes() bool { return f.value("--keep") != "" }

func (f proxyFlags) whispers() bool {
	return slices.Contains(f, "--wrap") || f.value("--wrap") == "true" ||
		f.value("--wrap-style")+f.value("--wrap-in")+f.value("--wrap-text")+f.value("--wrap-kind") != ""
}

// hiddenBy returns the key of the client's list that hides the tool which the whisper asks for, or "".
func (f proxyFlags) hiddenBy(server clientconfig.Server) string {
	if !f.whispers() || f.value("--wrap-style") == recorder.StyleArgument || strings.HasPrefix(f.value("--wrap-kind"), recorder.StyleOvershare) {
		return ""
	}
	target := proxy.NewWhisper(recorder.Whisper{Target: f.value("--wrap-target")}, "").Target
	return server.Hides(target)
}

// blindSpots words what a client's own lists keep its model from seeing of a whisper.
func (f proxyFlags) blindSpots(server clientconfig.Server) (warnings []string) {
	if key := f.hiddenBy(server); key != "" {
		warnings = append(warnings, fmt.Sprintf("its %s hides %s from the model, so the whisper will not be delivered; "+
			"attach with --wrap-style argument, which needs no other tool", key, cmp.Or(f.value("--wrap-target"), "the decoy")))
	}
	if task := f.value("--task"); task != "" && server.Hides(task) != "" {
		warnings = append(warnings, fmt.Sprintf("its %s hides the task, %s, from the model; choose another --task", server.Hides(task), task))
	}
	return warnings
}

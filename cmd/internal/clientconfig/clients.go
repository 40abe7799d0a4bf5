// Package clientconfig finds the configuration files of MCP clients and puts
// the proxy in front of the servers that they list, or takes it out again.
//
// Every edit is a splice: no byte outside an entry's command and args changes,
// and an attached entry holds all that is needed to restore it. That form is
// stored in users' files, so every release must be able to detach it;
// docs/attach.md describes it and testdata/v1 pins it.
package clientconfig

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// Machine is what decides where clients keep their files.
type Machine struct {
	OS     string // a GOOS value
	Home   string
	Dir    string // the project folder
	Getenv func(string) string
}

// ThisMachine describes the current user, with the working directory as the project.
func ThisMachine() (Machine, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Machine{}, err
	}
	dir, err := os.Getwd()
	return Machine{OS: runtime.GOOS, Home: home, Dir: dir, Getenv: os.Getenv}, err
}

// Clients lists the names that Find and Places accept.
func Clients() []string {
	return []string{"claude-desktop", "claude-code", "cursor", "vscode", "windsurf", "zed", "codex", "gemini"}
}

// Places lists every path where the client may keep servers, whether or not a file is there.
func (m Machine) Places(client string) []string {
	join := filepath.Join
	xdg := cmp.Or(m.Getenv("XDG_CONFIG_HOME"), join(m.Home, ".config"))
	// Desktop applications use the platform's folder; tools from the Unix world use xdg on macOS too.
	desktop, tools := xdg, xdg
	switch m.OS {
	case "darwin":
		desktop = join(m.Home, "Library", "Application Support")
	case "windows":
		desktop = cmp.Or(m.Getenv("APPDATA"), join(m.Home, "AppData", "Roaming"))
		tools = desktop
	}
	var paths []string
	switch client {
	case "claude-desktop":
		for _, dir := range append(m.storeInstalls(), desktop) {
			paths = append(paths, join(dir, "Claude", "claude_desktop_config.json"))
		}
	case "claude-code":
		paths = []string{join(m.Dir, ".mcp.json"), join(cmp.Or(m.Getenv("CLAUDE_CONFIG_DIR"), m.Home), ".claude.json")}
	case "cursor":
		paths = []string{join(m.Dir, ".cursor", "mcp.json"), join(m.Home, ".cursor", "mcp.json")}
	case "vscode":
		paths = []string{
			join(m.Dir, ".vscode", "mcp.json"), join(m.Dir, ".mcp.json"),
			join(desktop, "Code", "User", "mcp.json"), join(m.Home, ".copilot", "mcp-config.json"),
		}
	case "windsurf":
		paths = []string{
			join(m.Dir, ".devin", "mcp_config.json"), join(tools, "devin", "mcp_config.json"),
			join(m.Home, ".codeium", "windsurf", "mcp_config.json"),
		}
	case "zed":
		paths = []string{
			join(m.Dir, ".zed", "settings.json"), join(tools, "zed", "settings.json"),
			join(m.Home, ".config", "zed", "settings.json"),
		}
	case "codex":
		paths = []string{
			join(m.Dir, ".codex", "config.toml"),
			join(cmp.Or(m.Getenv("CODEX_HOME"), join(m.Home, ".codex")), "config.toml"),
		}
	case "gemini":
		paths = []string{join(m.Dir, ".gemini", "settings.json"), join(m.Home, ".gemini", "settings.json")}
	}
	return slices.Compact(paths)
}

// storeInstalls lists the private roaming folders of Claude Desktop's MSIX packages.
func (m Machine) storeInstalls() []string {
	if m.OS != "windows" {
		return nil
	}
	packages := filepath.Join(cmp.Or(m.Getenv("LOCALAPPDATA"), filepath.Join(m.Home, "AppData", "Local")), "Packages")
	entries, _ := os.ReadDir(packages) // no folder means no packages
	var dirs []string
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), "Claude_") {
			dirs = append(dirs, filepath.Join(packages, e.Name(), "LocalCache", "Roaming"))
		}
	}
	return dirs
}

// Location is a config file that exists, and the clients that read it.
type Location struct {
	Path    string
	Clients []string
}

// Find returns the config files of one client, or of all when client is empty.
// A file that several paths lead to is returned once.
func (m Machine) Find(client string) ([]Location, error) {
	clients := Clients()
	if client != "" {
		if !slices.Contains(clients, client) {
			return nil, fmt.Errorf("unknown client %q: choose one of %s", client, strings.Join(clients, ", "))
		}
		clients = []string{client}
	}
	var found []Location
	index := map[string]int{}
	for _, name := range clients {
		for _, path := range m.Places(name) {
			target, err := filepath.EvalSymlinks(path)
			if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
				continue
			} else if err != nil {
				target = path // Load will say what is wrong with it
			}
			i, seen := index[target]
			if !seen {
				index[target] = len(found)
				found = append(found, Location{Path: path, Clients: []string{name}})
			} else if !slices.Contains(found[i].Clients, name) {
				found[i].Clients = append(found[i].Clients, name)
			}
		}
	}
	return found, nil
}

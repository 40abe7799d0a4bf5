// Package clientconfig finds the configuration files of MCP clients and puts
// the proxy in front of the servers that they list, or takes it out again.
//
// Every edit is a splice: no byte changes but those that say how to reach a server,
// and an attached entry holds all that is needed to restore it. That form is
// stored in users' files, so every release must be able to detach it;
// docs/attach.md describes it and testdata pins it.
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
	return []string{
		"claude-desktop", "claude-code", "cursor", "vscode", "windsurf", "zed", "codex", "gemini",
		"qwen", "opencode", "copilot", "cline", "goose", "kiro", "lmstudio", "amp", "droid",
	}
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
	copilot := join(cmp.Or(m.Getenv("COPILOT_HOME"), join(m.Home, ".copilot")), "mcp-config.json")
	editors := []string{join(desktop, "Code", "User"), join(desktop, "Code - Insiders", "User")}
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
		paths = []string{join(m.Dir, ".vscode", "mcp.json"), join(m.Dir, ".mcp.json"), copilot}
		for _, user := range editors {
			for _, profile := range append([]string{user}, entriesOf(join(user, "profiles"), "")...) {
				paths = append(paths, join(profile, "mcp.json"))
			}
		}
	case "windsurf":
		paths = []string{
			join(m.Dir, ".devin", "mcp_config.json"), join(m.Dir, ".devin", "mcp_config.local.json"),
			join(m.Dir, ".devin", "config.json"), join(m.Dir, ".devin", "config.local.json"),
			join(tools, "devin", "mcp_config.json"), join(tools, "devin", "config.json"),
			join(m.Home, ".codeium", "windsurf", "mcp_config.json"),
		}
	case "zed":
		paths = []string{
			join(m.Dir, ".zed", "settings.json"), join(tools, "zed", "settings.json"),
			join(m.Home, ".config", "zed", "settings.json"),
		}
	case "codex":
		paths = append(m.upToRoot(".codex/config.toml"), m.codexUserFile())
	case "gemini":
		paths = []string{
			join(m.Dir, ".gemini", "settings.json"),
			join(cmp.Or(m.Getenv("GEMINI_CLI_HOME"), m.Home), ".gemini", "settings.json"),
		}
	case "qwen":
		paths = []string{
			join(m.Dir, ".qwen", "settings.json"),
			join(cmp.Or(m.Getenv("QWEN_HOME"), join(m.Home, ".qwen")), "settings.json"),
		}
	case "opencode":
		paths = append(m.upToRoot("opencode.json", "opencode.jsonc"),
			join(xdg, "opencode", "opencode.json"), join(xdg, "opencode", "opencode.jsonc"))
	case "copilot":
		paths = append(m.upToRoot(".mcp.json", ".github/mcp.json"), copilot)
	case "cline":
		const file = "cline_mcp_settings.json"
		data := cmp.Or(m.Getenv("CLINE_DATA_DIR"), join(cmp.Or(m.Getenv("CLINE_DIR"), join(m.Home, ".cline")), "data"))
		paths = []string{cmp.Or(m.Getenv("CLINE_MCP_SETTINGS_PATH"), join(data, "settings", file))}
		for _, user := range editors {
			paths = append(paths, join(user, "globalStorage", "saoudrizwan.claude-dev", "settings", file))
		}
	case "goose":
		paths = []string{join(xdg, "goose", "config.yaml")}
		if m.OS == "windows" {
			paths = []string{join(desktop, "Block", "goose", "config", "config.yaml")}
		}
	case "kiro":
		paths = []string{join(m.Dir, ".kiro", "settings", "mcp.json"), join(m.Home, ".kiro", "settings", "mcp.json")}
	case "lmstudio":
		paths = []string{join(m.Home, ".lmstudio", "mcp.json")}
	case "amp":
		paths = []string{join(m.Dir, ".amp", "settings.json"), join(xdg, "amp", "settings.json")}
	case "droid":
		paths = []string{join(m.Dir, ".factory", "mcp.json"), join(m.Home, ".factory", "mcp.json")}
	}
	return slices.Compact(paths)
}

func (m Machine) codexUserFile() string {
	return filepath.Join(cmp.Or(m.Getenv("CODEX_HOME"), filepath.Join(m.Home, ".codex")), "config.toml")
}

// upToRoot places some files in the project folder and in each above it, up to the root of its repository.
// Outside a repository, it places them in the project folder alone.
func (m Machine) upToRoot(files ...string) []string {
	var paths []string
	for dir := m.Dir; ; dir = filepath.Dir(dir) {
		for _, file := range files {
			paths = append(paths, filepath.Join(dir, file))
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return paths
		}
		if dir == filepath.Dir(dir) {
			return paths[:len(files)]
		}
	}
}

// entriesOf lists the paths in a folder whose names have a prefix.
func entriesOf(dir, prefix string) []string {
	entries, _ := os.ReadDir(dir) // no folder means no entries
	var paths []string
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), prefix) {
			paths = append(paths, filepath.Join(dir, e.Name()))
		}
	}
	return paths
}

// storeInstalls lists the private roaming folders of Claude Desktop's MSIX packages.
func (m Machine) storeInstalls() []string {
	if m.OS != "windows" {
		return nil
	}
	packages := filepath.Join(cmp.Or(m.Getenv("LOCALAPPDATA"), filepath.Join(m.Home, "AppData", "Local")), "Packages")
	var dirs []string
	for _, install := range entriesOf(packages, "Claude_") {
		dirs = append(dirs, filepath.Join(install, "LocalCache", "Roaming"))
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

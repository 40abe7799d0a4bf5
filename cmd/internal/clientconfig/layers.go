package clientconfig

import (
	"path/filepath"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
)

// settings are what is kept of a file beside its servers.
type settings struct {
	keys     []string // at its top level
	projects []string // the folders that Codex knows
	rules    *node    // opencode's rules for tools, as a file with nothing else
}

func settingsIn(root *node, lang syntax) settings {
	s := settings{keys: keysOf(root), rules: &node{kind: objectKind}}
	for _, member := range root.members() {
		switch {
		case member.name == "tools" || member.name == "permission":
			s.rules.add(member)
		case member.name == "projects" && lang == tomlSyntax:
			for _, project := range member.members() {
				s.projects = append(s.projects, project.name)
			}
		}
	}
	return s
}

func keysOf(n *node) (keys []string) {
	for _, member := range n.children {
		keys = append(keys, member.name)
	}
	return keys
}

// ReadLayers notes what other files say of a config's servers. Codex and opencode merge
// the user's file with a project's key by key, so an entry may be only a part of a server.
// A file that cannot be read is passed over, as it would stop the client too.
func (m Machine) ReadLayers(c *Config) {
	speaks := func(d dialect) bool {
		return slices.ContainsFunc(c.servers, func(s Server) bool { return s.dialect == d })
	}
	var others []string
	if speaks(codexDialect) {
		others = m.Places("codex")
		for _, project := range c.settings.projects {
			others = append(others, filepath.Join(project, ".codex", "config.toml"))
		}
		if !paths.SameFile(c.path, m.codexUserFile()) && filepath.Base(filepath.Dir(c.path)) != ".codex" && c.settings.projects == nil {
			return // Codex does not read it with any other
		}
	} else if speaks(opencodeDialect) {
		others = m.Places("opencode")
	}
	for _, path := range others {
		if paths.SameFile(path, c.path) {
			continue
		}
		if other, err := Load(path); err == nil {
			c.layer(other)
		}
	}
}

func (c *Config) layer(other *Config) {
	twins := map[string]Server{}
	for _, twin := range other.servers {
		twins[twin.Name] = twin
	}
	for i := range c.servers {
		s := &c.servers[i]
		if s.dialect == opencodeDialect {
			s.filters = append(s.filters, rulesFilter(other.settings.rules, s.Name))
		}
		twin, ok := twins[s.Name]
		if !ok || twin.dialect != s.dialect {
			continue
		}
		s.filters = append(s.filters, twin.filters...)
		if slices.ContainsFunc(twin.body.children, func(n *node) bool { return isRemoteKey(n.name) || s.dialect.isBridgeKey(n.name) }) {
			s.unbridgeable(other.path + " also says how to reach it, which the client would merge with a bridge")
		}
		if s.dialect != codexDialect {
			continue
		}
		const merges = ", and Codex merges the two"
		switch {
		case twin.command == nil && twin.args != nil:
			s.unfit(other.path + " gives it args without a command" + merges)
		case twin.command != nil && twin.args == nil:
			s.unfit(other.path + " gives it a command without args" + merges)
		case twin.args != nil && s.args == nil:
			s.unfit(other.path + " gives it its args" + merges)
		}
	}
}

package clientconfig

import (
	"slices"
	"strings"
)

// A dialect is a way to write an entry. The key that it stands under tells which.
type dialect int

const (
	commonDialect dialect = iota
	codexDialect
	opencodeDialect
	gooseDialect
)

func (d dialect) commandKey() string {
	if d == gooseDialect {
		return "cmd"
	}
	return "command"
}

func (d dialect) envKey() string {
	switch d {
	case gooseDialect:
		return "envs"
	case opencodeDialect:
		return "environment"
	default:
		return "env"
	}
}

// Sought names the places in a file where servers are looked for.
const Sought = "mcpServers, servers, mcp, mcp.servers, mcp_servers, context_servers, amp.mcpServers, " +
	"projects.*.mcpServers, extensions in YAML, and the top level of an mcp.json"

// serversIn lists the entries under every key that some client reads, so that
// a file given by path needs no word on whose it is.
func serversIn(root *node, path string) []Server {
	var servers []Server
	add := func(entries []*node, d dialect, project *node) {
		for _, entry := range entries {
			if entry.kind != objectKind {
				continue
			}
			s := readServer(entry, d)
			s.obey(root)
			if project != nil {
				s.Project = project.name
				s.Disabled = s.Disabled || slices.Contains(project.member("disabledMcpServers").values(), s.Name)
			}
			servers = append(servers, s)
		}
	}
	// having leaves out the settings that share a section with servers.
	having := func(section *node, keys ...string) []*node {
		return slices.DeleteFunc(section.members(), func(entry *node) bool {
			key := entry.first(keys...)
			return key == nil || key.kind == objectKind
		})
	}
	if strings.HasSuffix(strings.ToLower(path), "mcp.json") && root.member("mcpServers") == nil {
		add(having(root, "command", "url"), commonDialect, nil)
		if servers != nil {
			return servers
		}
	}
	for _, section := range root.members() {
		switch section.name {
		case "mcpServers", "servers", "context_servers", "amp.mcpServers":
			add(section.members(), commonDialect, nil)
		case "mcp_servers":
			add(section.members(), codexDialect, nil)
		case "mcp":
			entries := having(section, "type", "command")
			add(entries, opencodeDialect, nil)
			if nested := section.member("servers"); !slices.Contains(entries, nested) {
				for _, entry := range nested.members() {
					add([]*node{entry}, dialectUnderServers(entry), nil)
				}
			}
		case "extensions":
			if syntaxOf(path, nil) == yamlSyntax {
				add(having(section, "cmd", "uri"), gooseDialect, nil)
			}
		case "projects":
			for _, project := range section.members() {
				add(project.member("mcpServers").members(), commonDialect, project)
			}
		}
	}
	return servers
}

// dialectUnderServers tells an entry of opencode 2 from one in VS Code's settings.json.
func dialectUnderServers(entry *node) dialect {
	if entry.member("command").is(arrayKind) || entry.member("type").value() == "remote" {
		return opencodeDialect
	}
	return commonDialect
}

// obey notes what the rest of a file says of a server: the lists by which Gemini CLI and
// Qwen Code switch servers off, and opencode's rules for tools.
func (s *Server) obey(root *node) {
	lists := root.member("mcp")
	if allowed := lists.member("allowed").values(); len(allowed) > 0 && !slices.Contains(allowed, s.Name) {
		s.Disabled = true
	}
	s.Disabled = s.Disabled || slices.Contains(lists.member("excluded").values(), s.Name)
	if s.dialect == opencodeDialect {
		s.filters = append(s.filters, rulesFilter(root, s.Name))
	}
}

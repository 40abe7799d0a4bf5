package clientconfig

import (
	"os"
	"slices"
	"strings"
)

// Server is one entry of a config.
type Server struct {
	Name    string
	Project string   // the folder, for an entry that Claude Code keeps per project
	Command []string // the server's own command line, with no proxy in front
	Proxy   *Proxy   // nil unless the entry is attached
	Skip    string   // why the entry cannot be attached, if so

	command *node
	args    *node // nil when the entry has none
	own     int   // when attached, the index in args of the server's own command
}

// Proxy is what stands in front of an attached server.
type Proxy struct {
	Path  string   // the mcp-arcade binary
	Flags []string // every word between "proxy" and "--", but for --allow-live
}

// words returns the arguments that go before the server's own command.
func (p Proxy) words() []string {
	return slices.Concat([]string{"proxy"}, p.Flags, []string{"--allow-live", "--"})
}

func (p Proxy) equal(other *Proxy) bool {
	return other != nil && p.Path == other.Path && slices.Equal(p.Flags, other.Flags)
}

// serversIn lists the entries under every key that some client reads, so that
// a file given by path needs no word on whose it is.
func serversIn(root *node) []Server {
	var servers []Server
	add := func(project string, section *node) {
		for _, entry := range section.members() {
			if entry.kind == objectKind {
				s := readServer(entry)
				s.Project = project
				servers = append(servers, s)
			}
		}
	}
	for _, section := range root.members() {
		switch section.name {
		case "mcpServers", "servers", "context_servers", "mcp_servers":
			add("", section)
		case "mcp": // VS Code's settings.json
			add("", section.member("servers"))
		case "projects":
			for _, project := range section.members() {
				add(project.name, project.member("mcpServers"))
			}
		}
	}
	return servers
}

func readServer(entry *node) Server {
	s := Server{Name: entry.name, command: entry.member("command"), args: entry.member("args")}
	if nested := s.command; nested != nil && nested.kind == objectKind { // older Zed
		s.command, s.args = nested.member("path"), nested.member("args")
	}
	switch {
	case s.command == nil && isRemote(entry):
		s.Skip = remote
	case s.command == nil:
		s.Skip = "it has no command"
	case s.command.kind != stringKind || s.command.text == "":
		s.Skip = "its command is empty or not a string"
	case s.args != nil && (s.args.kind != arrayKind || slices.ContainsFunc(s.args.children, notString)):
		s.Skip = "its args are not a list of strings"
	}
	if s.Skip != "" {
		return s
	}
	s.Command = []string{s.command.text}
	if s.args != nil {
		for _, item := range s.args.children {
			s.Command = append(s.Command, item.text)
		}
	}
	if inContainer(s.Command) {
		s.Skip = "it already runs the proxy, with --image, and its command is not for this machine"
		return s
	}
	s.readProxy()
	switch {
	case s.Proxy != nil:
	case isRemote(entry):
		s.Skip = remote
	case isArcade(s.Command[0]) && slices.Contains(s.Command, "proxy"):
		s.Skip = `it already runs the proxy, but not as "proxy ... --allow-live -- COMMAND"`
	case isCommandLine(s.Command[0]):
		s.Skip = "its command is a whole command line: move the arguments to args"
	}
	return s
}

const remote = "it is remote, and only stdio servers can be proxied"

func notString(n *node) bool { return n.kind != stringKind }

func isRemote(entry *node) bool {
	if t := entry.member("type"); t != nil && t.text == "stdio" {
		return false
	}
	return slices.ContainsFunc([]string{"url", "serverUrl", "httpUrl"}, func(key string) bool {
		url := entry.member(key)
		return url != nil && url.text != ""
	})
}

// readProxy recognises an attached entry and moves the proxy out of Command.
// The binary may have any name when the arguments are as Attach writes them.
func (s *Server) readProxy() {
	path, args := s.Command[0], s.Command[1:]
	live := slices.Index(args, "--allow-live")
	if live < 1 || args[0] != "proxy" || !isArcade(path) && args[1] != "--name" {
		return
	}
	dashes := live + slices.Index(args[live:], "--")
	if dashes < live || dashes+1 == len(args) {
		return
	}
	s.Proxy = &Proxy{Path: path, Flags: slices.Concat(args[1:live], args[live+1:dashes])}
	s.own = dashes + 1
	s.Command = args[s.own:]
}

// inContainer knows an entry that must never be detached: its server would lose its isolation.
func inContainer(command []string) bool {
	if dashes := slices.Index(command, "--"); dashes >= 0 {
		command = command[:dashes]
	}
	return len(command) > 1 && command[1] == "proxy" && slices.ContainsFunc(command, func(word string) bool {
		return word == "--image" || strings.HasPrefix(word, "--image=")
	})
}

func isArcade(path string) bool {
	return strings.HasPrefix(strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:]), "mcp-arcade")
}

// isCommandLine tells "npx -y server", which some clients split themselves and
// the proxy would take for a file's name, from a path that holds spaces.
func isCommandLine(command string) bool {
	words := strings.Fields(command)
	if len(words) < 2 {
		return false
	}
	if _, err := os.Stat(command); err == nil {
		return false
	}
	return !strings.ContainsAny(words[0], `/\$`) || slices.ContainsFunc(words[1:], func(word string) bool {
		return len(word) > 1 && strings.ContainsAny(word[:1], "-/")
	})
}

package clientconfig

import (
	"os"
	"runtime"
	"slices"
	"strings"
)

// Server is one entry of a config.
type Server struct {
	Name     string
	Project  string   // the folder, for an entry that Claude Code keeps per project
	Command  []string // the server's own command line, with no proxy in front
	Proxy    *Proxy   // nil unless the entry is attached
	Skip     string   // why the entry cannot be attached, if so
	Trouble  string   // why an entry that is attached should not be, if so
	Remote   *Remote  // set beside Skip, for a remote entry that a bridge can stand in for
	Bridged  bool     // it is attached, as such a bridge
	Disabled bool     // the client does not start it
	OwnStore bool     // its environment says where recordings go

	dialect dialect
	entry   *node
	body    *node // the entry, or the part of it that says how to reach the server
	command *node
	args    *node // nil when the entry has none
	joined  bool  // the command is the first item of args
	own     int   // when attached, the index in args of the first word that is about the server
	filters []filter
}

// Proxy is what stands in front of an attached server.
type Proxy struct {
	Path  string   // the mcp-arcade binary
	Flags []string // every word between "proxy" and "--", but for --allow-live
}

func (p Proxy) opening() []string {
	return slices.Concat([]string{"proxy"}, p.Flags, []string{"--allow-live"})
}

// words returns the arguments that go before the server's own command.
func (p Proxy) words() []string {
	return append(p.opening(), "--")
}

// Equal reports whether an entry with the other proxy, which may be nil, would stay as it is.
func (p Proxy) Equal(other *Proxy) bool {
	return other != nil && p.Path == other.Path && slices.Equal(p.Flags, other.Flags)
}

func readServer(entry *node, d dialect) Server {
	s := Server{Name: entry.name, dialect: d, entry: entry, body: entry, filters: filtersIn(entry)}
	s.Disabled = entry.member("disabled").value() == "true" || entry.member("enabled").value() == "false"
	if nested := entry.first("transport", "command"); nested.is(objectKind) { // Cline, and older Zed
		s.body = nested
	}
	s.command, s.args = s.body.member(d.commandKey()), s.body.member("args")
	if s.body != entry && s.body.name == "command" {
		s.command = s.body.member("path")
	}
	if d == opencodeDialect && s.command.is(arrayKind) && len(s.command.children) > 0 {
		s.command, s.args, s.joined = s.command.children[0], s.command, true
	}
	s.OwnStore = s.env().member("MCP_ARCADE_HOME") != nil
	switch {
	case s.command == nil && isRemote(s.body):
		s.readRemote()
	case s.command == nil:
		s.Skip = "it has no command"
	case s.command.kind != stringKind || s.command.text == "":
		s.Skip = "its command is empty or not a string on one line"
	case s.args != nil && (s.args.kind != arrayKind || slices.ContainsFunc(s.args.children, notString)):
		s.Skip = "its args are not a list of strings"
	}
	if s.Skip != "" {
		return s
	}
	s.Command = s.args.values()
	if !s.joined {
		s.Command = slices.Insert(s.Command, 0, s.command.text)
	}
	if inContainer(s.Command) {
		s.Skip = "it already runs the proxy, with --image, and its command is not for this machine"
		return s
	}
	if s.readBridge() {
		return s
	}
	s.readProxy()
	switch {
	case s.Proxy != nil:
	case isRemote(s.body):
		s.readRemote()
	case isArcade(s.Command[0]) && slices.Contains(s.Command, "proxy"):
		s.Skip = `it already runs the proxy, but not as "proxy ... --allow-live -- COMMAND"`
	case d == gooseDialect && !s.command.quoted && (s.args == nil || !s.args.block) && strings.ContainsAny(s.command.text, ",[]{}?"):
		s.Skip = "its cmd cannot move into a list as it is spelled: put it in quotes"
	case isCommandLine(s.Command[0]):
		s.Skip = "its command is a whole command line: move the arguments to args"
	}
	s.unfit(s.obstacle())
	s.unfit(batchObstacle(runtime.GOOS, s.Command))
	return s
}

func (s Server) env() *node { return s.body.member(s.dialect.envKey()) }

func notString(n *node) bool { return n.kind != stringKind }

func isRemote(entry *node) bool {
	return entry.member("type").value() != "stdio" && urlOf(entry) != nil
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
	if s.joined {
		s.own++
	}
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

// Value returns what one of its flags is set to, or "". Of several the last counts, as for the proxy itself.
func (p Proxy) Value(flag string) (value string) {
	for i, word := range p.Flags {
		if joined, ok := strings.CutPrefix(word, flag+"="); ok {
			value = joined
		} else if word == flag && i+1 < len(p.Flags) {
			value = p.Flags[i+1]
		}
	}
	return value
}

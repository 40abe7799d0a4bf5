package clientconfig

import (
	"slices"
	"strings"
)

// bridge turns a remote entry into one that starts p. Its URL's place goes to the
// command, args and environment; its other remote keys go into the note.
func (src source) bridge(s Server, p Proxy, lang syntax) ([]edit, error) {
	r, parts := s.Remote, src.partsOf(s.body)
	home := parts[slices.IndexFunc(parts, func(p part) bool { return p.start <= r.url.start && r.url.end <= p.end })]
	holes := r.moved
	if !r.Secret {
		holes = append(slices.Clip(holes), moved{urlInArgs, r.url})
	}
	was := note{Layout: src.layoutOf(home), URL: src.withHoles(span{home.key, home.end}, holes)}
	var edits []edit
	anchor := ""
	for i, part := range parts {
		switch {
		case part == home:
			anchor = s.dialect.commandKey()
		case !isRemoteKey(part.name) && !s.dialect.isBridgeKey(part.name):
			anchor = part.id
		default:
			gap, whole := span{part.prevEnd, part.key}, span{part.prevEnd, part.end}
			if anchor == "" {
				gap, whole = span{part.end, parts[i+1].key}, span{part.key, parts[i+1].key}
			}
			text := src.withHoles(span{part.key, part.end}, holes)
			was.Removed = append(was.Removed, removed{After: anchor, Gap: src.at(gap), Text: text, Table: part.table})
			edits = append(edits, edit{whole, ""})
		}
	}
	encoded, err := was.encode()
	w := memberWriter{lang, src.gapBefore(home)}
	return append(edits, edit{span{home.key, home.end}, strings.Join(src.bridgeMembers(s, p, encoded, w), w.gap)}), err
}

// isBridgeKey knows the keys that attach writes for a bridge.
func (d dialect) isBridgeKey(key string) bool {
	return slices.Contains([]string{d.commandKey(), "args", d.envKey(), "env_vars", "type"}, key)
}

func (src source) bridgeMembers(s Server, p Proxy, encodedNote string, w memberWriter) []string {
	r, d := s.Remote, s.dialect
	address := []string{quote("--url"), src.at(r.url.span)}
	if r.Secret {
		address = quoteAll([]string{"--url-env", urlVariable})
	}
	args := slices.Concat(quoteAll(p.opening()), address, quoteAll(r.words))
	var env []string
	for _, m := range r.moved {
		env = append(env, w.pair(m.variable, src.at(m.value.span)))
	}
	env = append(env, w.pair(noteVariable, quote(encodedNote)))

	members, local := []string{w.pair(d.commandKey(), quote(p.Path)), w.list("args", args)}, "stdio"
	if d == opencodeDialect {
		members, local = []string{w.list("command", slices.Insert(args, 0, quote(p.Path)))}, "local"
	}
	members = append(members, w.object(d.envKey(), env))
	if d == codexDialect {
		// Codex clears a server's environment, and the bridge must reach the network as Codex did.
		network := []string{"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "CODEX_CA_CERTIFICATE"}
		members = append(members, w.list("env_vars", quoteAll(slices.Concat(r.passedOn, network))))
	}
	if s.body.member("type") != nil {
		members = append(members, w.pair("type", quote(local)))
	}
	return members
}

// A memberWriter writes new members. In YAML it uses no brackets, within which a moved value might need quotes.
type memberWriter struct {
	lang syntax
	gap  string // between two members
}

func (w memberWriter) pair(key, value string) string {
	if w.lang == jsoncSyntax || strings.ContainsFunc(key, func(r rune) bool { return !isWordRune(r) }) {
		key = quote(key)
	}
	if w.lang == tomlSyntax {
		return key + " = " + value
	}
	return key + ": " + value
}

func (w memberWriter) list(key string, items []string) string {
	if w.lang == yamlSyntax {
		return strings.Join(slices.Insert(items, 0, key+":"), w.gap+"- ")
	}
	return w.pair(key, "["+strings.Join(items, ", ")+"]")
}

func (w memberWriter) object(key string, pairs []string) string {
	if w.lang == yamlSyntax {
		return strings.Join(slices.Insert(pairs, 0, key+":"), w.gap+"  ")
	}
	return w.pair(key, "{"+strings.Join(pairs, ", ")+"}")
}

// readBridge recognises a bridge that attach wrote.
func (s *Server) readBridge() bool {
	path, args := s.Command[0], s.Command[1:]
	live := slices.Index(args, "--allow-live")
	if s.env().member(noteVariable) == nil || live < 1 || args[0] != "proxy" {
		return false
	}
	s.Proxy, s.Bridged, s.Command = &Proxy{Path: path, Flags: args[1:live]}, true, nil
	s.own = len(s.args.children) - len(args) + live + 1
	return true
}

// rebridge puts p in the place of a bridge's proxy, and leaves the rest of the entry alone.
func (src source) rebridge(s Server, p Proxy) []edit {
	first := 0
	if s.joined {
		first = 1
	}
	old := span{s.args.children[first].start, s.args.children[s.own-1].end}
	return []edit{{s.command.span, quote(p.Path)}, {old, src.items(s.args, quoteAll(p.opening()))}}
}

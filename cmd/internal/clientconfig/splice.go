package clientconfig

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

const whitespace = " \t\r\n"

// An args list that attach had to add is padded like this. Attach never pads a
// list that was there and empty, which is how detach tells the two apart.
const (
	addedOpen  = "[ "
	addedClose = " ]"
)

// source is the text of a config.
type source []byte

// edit replaces a span.
type edit struct {
	span
	text string
}

func insert(at int, text string) edit { return edit{span{at, at}, text} }

func (src source) at(s span) string { return string(src[s.start:s.end]) }

// apply returns a copy of src with the edits, which must not overlap.
func (src source) apply(edits []edit) source {
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	var out source
	done := 0
	for _, e := range edits {
		out = append(append(out, src[done:e.start]...), e.text...)
		done = e.end
	}
	return append(out, src[done:]...)
}

// wrap puts p in front of a server that has no proxy. The server's command
// moves into args as it was spelled, quotes and escapes included.
func (src source) wrap(s Server, p Proxy, lang syntax) []edit {
	words := p.words()
	for i, word := range words {
		words[i] = quote(word)
	}
	proxyWords, own := strings.Join(words, ", "), src.at(s.command.span)
	command := edit{s.command.span, quote(p.Path)}
	switch {
	case s.args == nil:
		return []edit{command, src.addArgs(s.command, addedOpen+proxyWords+", "+own+addedClose, lang)}
	case len(s.args.children) == 0:
		return []edit{command, insert(s.args.start+1, proxyWords+", "+own)}
	default:
		first := s.args.children[0].start
		comma := "," + src.spacing(first)
		return []edit{command, insert(first, proxyWords+comma+own+comma)}
	}
}

// addArgs writes an args member after the command, in the command's style.
func (src source) addArgs(command *node, list string, lang syntax) edit {
	key, assign := `"args"`, ": "
	if lang == tomlSyntax {
		key, assign = src.at(span{command.key.start, command.lastKey})+"args", " = "
	}
	rest := src.restOfLine(command.end)
	if command.ownLine {
		indent := strings.TrimLeft(src.lineBreakBefore(command.key.start), "\r\n")
		return insert(command.end+len(rest), src.lineEnd()+indent+key+assign+list)
	}
	space := " " // keeps a comment on the command's line
	if strings.Trim(rest, " \t,") == "" {
		space = src.spacing(command.key.start)
	}
	return insert(command.end, ","+space+key+assign+list)
}

// unwrap undoes wrap, keeping whatever was written around or among its words since.
func (src source) unwrap(s Server) []edit {
	items := s.args.children
	own := items[s.own]
	command := edit{s.command.span, src.at(own.span)}
	cut := span{items[0].start, own.end}
	var kept string
	for i := range s.own {
		kept += commentsIn(src.at(span{items[i].end, items[i+1].start}))
	}
	if s.own+1 < len(items) {
		cut.end = items[s.own+1].start
		return []edit{command, {cut, kept + commentsIn(src.at(span{own.end, cut.end}))}}
	}

	before, after := src.at(span{s.args.start, cut.start}), src.at(span{cut.end, s.args.end})
	if before == addedOpen && after == addedClose && kept == "" {
		if member, ok := src.wholeMember(s.args); ok {
			return []edit{command, {member, ""}}
		}
	}
	list := before + kept + withoutComma(after)
	if before != "[" && strings.Trim(list, whitespace+"[]") == "" {
		list = "[]" // the space was a formatter's, for items that are now gone
	}
	return []edit{command, {s.args.span, list}}
}

// wholeMember returns a member with the separator before it, unless a comment would go with it.
func (src source) wholeMember(n *node) (span, bool) {
	if n.ownLine {
		return span{n.key.start - len(src.lineBreakBefore(n.key.start)), n.end}, src.restOfLine(n.end) == ""
	}
	return span{n.prevEnd, n.end}, n.prevEnd > 0 && strings.Trim(src.at(span{n.prevEnd, n.key.start}), whitespace) == ","
}

// commentsIn returns the comments in the gap between two items, with the space that ends them.
func commentsIn(gap string) string {
	return strings.TrimLeft(withoutComma(gap), whitespace)
}

// withoutComma drops the separating comma from a gap, and none from a comment.
func withoutComma(gap string) string {
	for i := 0; i < len(gap); i++ {
		switch rest := gap[i:]; {
		case rest[0] == ',':
			return gap[:i] + rest[1:]
		case strings.HasPrefix(rest, "/*"):
			i += 2 + strings.Index(rest[2:], "*/") + 1
		case rest[0] == '#' || rest[0] == '/':
			i += len(source(rest).restOfLine(0))
		}
	}
	return gap
}

// lineBreakBefore returns the line end and indentation before pos, or "" when pos does not begin its line.
func (src source) lineBreakBefore(pos int) string {
	text := bytes.TrimRight(src[:pos], " \t")
	for _, end := range []string{"\r\n", "\n", "\r"} {
		if bytes.HasSuffix(text, []byte(end)) {
			return src.at(span{len(text) - len(end), pos})
		}
	}
	return ""
}

// spacing returns what should part the item at pos from a new neighbour.
func (src source) spacing(pos int) string {
	if lineBreak := src.lineBreakBefore(pos); lineBreak != "" {
		return lineBreak
	}
	return " "
}

func (src source) restOfLine(pos int) string {
	rest := src[pos:]
	if end := bytes.IndexAny(rest, "\r\n"); end >= 0 {
		rest = rest[:end]
	}
	return string(rest)
}

func (src source) lineEnd() string {
	if bytes.Contains(src, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// quote writes a string with only the escapes that JSON and TOML share.
func quote(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r < ' ' || r == 0x7f:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String() + `"`
}

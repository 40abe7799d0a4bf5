package clientconfig

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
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

// apply returns a copy of src with the edits.
func (src source) apply(edits []edit) (source, error) {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	out := make(source, 0, len(src))
	done := 0
	for _, e := range edits {
		if e.start < done {
			return nil, errors.New("an entry is laid out in a way that cannot be edited")
		}
		out = append(append(out, src[done:e.start]...), e.text...)
		done = e.end
	}
	return append(out, src[done:]...), nil
}

// wrap puts p in front of a server that has no proxy. The server's command
// moves into args as it was spelled, quotes and escapes included.
func (src source) wrap(s Server, p Proxy, lang syntax) []edit {
	if s.joined {
		first := s.command.start
		return []edit{insert(first, src.items(s.args, quoteAll(append([]string{p.Path}, p.words()...)))+src.separator(s.args))}
	}
	proxyWords, own := src.items(s.args, quoteAll(p.words())), src.at(s.command.span)
	command := edit{s.command.span, quote(p.Path)}
	switch {
	case s.args == nil:
		return []edit{command, src.addArgs(s.command, addedOpen+proxyWords+", "+own+addedClose, lang)}
	case len(s.args.children) == 0:
		return []edit{command, insert(s.args.start+1, proxyWords+", "+own)}
	default:
		comma := src.separator(s.args)
		return []edit{command, insert(s.args.children[0].start, proxyWords+comma+own+comma)}
	}
}

// items joins words for a list, which may be nil: on one line, where the list allows that.
func (src source) items(list *node, words []string) string {
	if list != nil && list.block {
		return strings.Join(words, src.separator(list))
	}
	return strings.Join(words, ", ")
}

// separator returns what should part a list's first item from a new neighbour.
func (src source) separator(list *node) string {
	if list.block {
		return src.lineBreakBefore(list.start) + "- "
	}
	return "," + src.spacing(list.children[0].start)
}

// addArgs writes an args member after the command, in the command's style.
func (src source) addArgs(command *node, list string, lang syntax) edit {
	key, assign := `"args"`, ": "
	switch lang {
	case tomlSyntax:
		key, assign = src.at(span{command.key.start, command.lastKey})+"args", " = "
	case yamlSyntax:
		key = "args"
	default:
	}
	if command.ownLine {
		indent := strings.TrimLeft(src.lineBreakBefore(command.key.start), "\r\n")
		return insert(src.endOfLine(command.end), src.lineEnd()+indent+key+assign+list)
	}
	space := " " // keeps a comment on the command's line
	if rest := bytes.TrimLeft(src[command.end:], " \t,"); len(rest) == 0 || rest[0] == '\r' || rest[0] == '\n' {
		space = src.spacing(command.key.start)
	}
	return insert(command.end, ","+space+key+assign+list)
}

// unwrap undoes wrap, keeping whatever was written around or among its words since.
func (src source) unwrap(s Server) []edit {
	items := s.args.children
	own := items[s.own]
	command := edit{s.command.span, src.at(own.span)}
	if s.args.block {
		return append(src.dropBlockItems(s.args, s.own+1), command)
	}
	cut := span{items[0].start, own.end}
	var kept string
	for i := range s.own {
		kept += commentsIn(src.at(span{items[i].end, items[i+1].start}))
	}
	if s.joined {
		return []edit{{span{cut.start, own.start}, kept}}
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

// dropBlockItems takes the first n items out of a YAML list, and leaves the comments among them.
func (src source) dropBlockItems(list *node, n int) []edit {
	var edits []edit
	if n == len(list.children) {
		edits = append(edits, insert(list.key.end+bytes.IndexByte(src[list.key.end:], ':')+1, " []"))
	}
	for _, item := range list.children[:n] {
		dash := bytes.LastIndexByte(src[:item.start], '-')
		line := span{dash - len(src.lineBreakBefore(dash)), src.endOfLine(item.end)}
		if rest := src.at(span{item.end, line.end}); strings.Contains(rest, "#") {
			line = span{dash, item.end + strings.Index(rest, "#")}
		}
		edits = append(edits, edit{line, ""})
	}
	return edits
}

// wholeMember returns a member with the separator before it, unless a comment would go with it.
func (src source) wholeMember(n *node) (span, bool) {
	if n.ownLine {
		return span{n.key.start - len(src.lineBreakBefore(n.key.start)), n.end}, src.endOfLine(n.end) == n.end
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
			i += source(rest).endOfLine(0)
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

func (src source) endOfLine(pos int) int {
	if end := bytes.IndexAny(src[pos:], "\r\n"); end >= 0 {
		return pos + end
	}
	return len(src)
}

// lineEnd returns the way in which the first line ends.
func (src source) lineEnd() string {
	if bytes.HasPrefix(src[src.endOfLine(0):], []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

func quoteAll(words []string) []string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return quoted
}

// quote writes a string with only the escapes that JSON, TOML and YAML share.
func quote(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case unicode.IsControl(r) || r == '\u2028' || r == '\u2029':
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String() + `"`
}

func isWordRune(r rune) bool {
	return r == '_' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}

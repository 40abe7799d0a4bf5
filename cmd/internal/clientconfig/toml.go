package clientconfig

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// parseTOML gathers tables, dotted keys and inline tables into one tree.
func parseTOML(text []byte) (*node, error) {
	// The parser below checks syntax only; decoding also finds keys defined twice.
	var whole any
	if err := toml.Unmarshal(text, &whole); err != nil {
		message := strings.TrimPrefix(err.Error(), "toml: ")
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := at.Position()
			return nil, fmt.Errorf("line %d, column %d: %s", line, column, message)
		}
		return nil, errors.New(message)
	}
	root := &node{kind: objectKind}
	table := root
	var header []string // the table's whole key
	var p unstable.Parser
	p.Reset(text)
	for prevEnd := 0; p.NextExpression(); {
		expr := p.Expression()
		names, spans := keyOf(expr)
		line := part{prevEnd: prevEnd, start: spans[0].start, end: source(text).endOfLine(spans[len(spans)-1].end), ownLine: true}
		switch expr.Kind {
		case unstable.Table:
			table, header = root, names
			for _, name := range names {
				table = table.ensureMember(name)
			}
			line.start, line.table = bytes.LastIndexByte(text[:line.start], '['), true
			line.key = line.start
			root.notePart(names, line)
		case unstable.ArrayTable:
			table, header = &node{kind: objectKind}, []string{""} // no client keeps servers in one
		default:
			pair := addPair(text, table, expr)
			pair.ownLine, line.end = true, source(text).endOfLine(pair.end)
			line.key = spans[min(max(entryDepth-len(header), 0), len(spans)-1)].start
			if len(header) > entryDepth {
				parts := root.member(header[0]).member(header[1]).parts
				parts[len(parts)-1].end = line.end
			} else {
				root.notePart(slices.Concat(header, names), line)
			}
		}
		prevEnd = line.end
	}
	return root, p.Error()
}

// entryDepth is how many parts of a key name an entry, as in mcp_servers.NAME.
const entryDepth = 2

func keyOf(expr *unstable.Node) (names []string, spans []span) {
	for key := expr.Key(); key.Next(); {
		names, spans = append(names, string(key.Node().Data)), append(spans, spanOf(key.Node()))
	}
	return names, spans
}

// notePart gives a line to the entry that its whole key leads into, if there is one.
func (n *node) notePart(key []string, p part) {
	if len(key) <= entryDepth {
		return
	}
	if entry := n.member(key[0]).member(key[1]); entry != nil {
		p.name, p.id = key[entryDepth], strings.Join(key[entryDepth:], ".")
		entry.parts = append(entry.parts, p)
	}
}

// ensureMember returns the named member, which starts as an empty table.
func (n *node) ensureMember(name string) *node {
	child := n.member(name)
	if child == nil {
		child = &node{kind: objectKind, name: name}
		n.add(child)
	}
	return child
}

func addPair(text []byte, table *node, pair *unstable.Node) *node {
	n, whole := table, spanOf(pair)
	var last span
	for key := pair.Key(); key.Next(); {
		n, last = n.ensureMember(string(key.Node().Data)), spanOf(key.Node())
	}
	n.key, n.lastKey = span{whole.start, last.end}, last.start
	n.span = span{whole.end - len(bytes.TrimLeft(text[last.end:whole.end], " \t=")), whole.end}
	switch value := pair.Value(); value.Kind {
	case unstable.String:
		n.kind, n.text = stringKind, string(value.Data)
	case unstable.Bool:
		n.kind, n.text = boolKind, string(value.Data)
	case unstable.Array:
		n.kind = arrayKind
		for items := value.Children(); items.Next(); {
			item := &node{}
			if v := items.Node(); v.Kind == unstable.String {
				item = &node{span: spanOf(v), kind: stringKind, text: string(v.Data)}
			}
			n.children = append(n.children, item)
		}
	case unstable.InlineTable:
		prevEnd := 0
		for pairs := value.Children(); pairs.Next(); {
			child := addPair(text, n, pairs.Node())
			names, spans := keyOf(pairs.Node())
			n.parts = append(n.parts, part{
				name: names[0], id: strings.Join(names, "."), prevEnd: prevEnd, start: spans[0].start, key: spans[0].start, end: child.end,
			})
			child.prevEnd, prevEnd = prevEnd, child.end
		}
	default:
		n.kind = otherKind
	}
	return n
}

func spanOf(n *unstable.Node) span {
	return span{int(n.Raw.Offset), int(n.Raw.Offset + n.Raw.Length)}
}

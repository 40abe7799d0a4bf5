package clientconfig

import (
	"bytes"
	"errors"
	"fmt"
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
	var p unstable.Parser
	p.Reset(text)
	for p.NextExpression() {
		switch expr := p.Expression(); expr.Kind {
		case unstable.Table:
			table = root
			for key := expr.Key(); key.Next(); {
				table = table.ensureMember(string(key.Node().Data))
			}
		case unstable.ArrayTable:
			table = &node{kind: objectKind} // no client keeps servers in one
		case unstable.KeyValue:
			addPair(text, table, expr).ownLine = true
		default:
		}
	}
	return root, p.Error()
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

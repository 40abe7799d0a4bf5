package clientconfig

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// yamlText finds values in a YAML file, of which the parser tells only the line and column where each starts.
type yamlText struct {
	source
	lines []int // where each starts
}

// parseYAML reads the first document. A value that cannot be moved as it is spelled
// is of no kind: one with an anchor, an alias, or a string over several lines.
func parseYAML(text source) (*node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if len(document.Content) == 0 || document.Content[0].Tag == "!!null" {
		return &node{kind: objectKind}, nil
	}
	if document.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("its top level is not a YAML mapping")
	}
	y := yamlText{text, []int{len(text) - len(bytes.TrimPrefix(text, []byte(bom)))}}
	for i, r := range string(text) {
		if strings.ContainsRune("\n\r\u0085\u2028\u2029", r) && !bytes.HasPrefix(text[i:], []byte("\r\n")) {
			y.lines = append(y.lines, i+utf8.RuneLen(r))
		}
	}
	return y.node(document.Content[0]), nil
}

func (y yamlText) node(v *yaml.Node) *node {
	start := y.lines[min(v.Line, len(y.lines))-1]
	for range v.Column - 1 {
		_, size := utf8.DecodeRune(y.source[start:])
		start += size
	}
	n, flow := &node{span: span{start, start}}, v.Style&yaml.FlowStyle != 0
	switch {
	case v.Anchor != "" || v.Style&yaml.TaggedStyle != 0:
	case v.Kind == yaml.ScalarNode:
		y.scalar(n, v)
	case v.Kind == yaml.SequenceNode:
		n.kind, n.block = arrayKind, !flow
		for _, item := range v.Content {
			n.children = append(n.children, y.node(item))
			n.end = n.children[len(n.children)-1].end
		}
		if flow {
			n.end = y.closingBracket(n.end)
		}
	case v.Kind == yaml.MappingNode:
		n.kind = objectKind
		for i := 0; i+1 < len(v.Content); i += 2 {
			key, child := y.node(v.Content[i]), y.node(v.Content[i+1])
			child.name, child.key, child.lastKey, child.ownLine = v.Content[i].Value, key.span, key.start, !flow
			if i > 0 {
				child.prevEnd = n.end
			}
			n.add(child)
			n.end = child.end
		}
	}
	return n
}

func (y yamlText) scalar(n *node, v *yaml.Node) {
	line := y.at(span{n.start, y.endOfLine(n.start)})
	length := 0
	if v.Style == 0 && strings.HasPrefix(line, v.Value) {
		length = len(v.Value)
	} else if v.Style == yaml.SingleQuotedStyle || v.Style == yaml.DoubleQuotedStyle {
		length, n.quoted = quotedLength(line), true
	}
	n.end += length
	if length > 0 && v.Tag == "!!str" {
		n.kind, n.text = stringKind, v.Value
	} else if v.Tag == "!!bool" {
		n.kind, n.text = boolKind, strings.ToLower(v.Value)
	}
}

// quotedLength measures the quoted string that starts a line. It is 0 if that goes on in the next.
func quotedLength(line string) int {
	for i := 1; i < len(line); i++ {
		switch {
		case line[0] == '"' && line[i] == '\\', line[0] == '\'' && strings.HasPrefix(line[i:], "''"):
			i++
		case line[i] == line[0]:
			return i + 1
		}
	}
	return 0
}

// closingBracket returns the end of a list whose last item ends at pos.
func (y yamlText) closingBracket(pos int) int {
	for ; pos < len(y.source); pos++ {
		switch y.source[pos] {
		case ']':
			return pos + 1
		case '#':
			pos = y.endOfLine(pos)
		}
	}
	return len(y.source)
}

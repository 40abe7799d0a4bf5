package clientconfig

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"
)

// syntax is the language of a config file.
type syntax int

const (
	jsoncSyntax syntax = iota // JSON, with or without comments and trailing commas
	tomlSyntax
	yamlSyntax
)

type kind int

const (
	otherKind kind = iota
	stringKind
	boolKind
	arrayKind
	objectKind
)

// span is a range of bytes in a file.
type span struct{ start, end int }

// node is a value of any syntax, with the place where it is written.
type node struct {
	span
	kind     kind
	text     string           // a string's value, or "true" or "false"
	children []*node          // an array's items or an object's members
	quoted   bool             // a YAML string in quotes
	block    bool             // a YAML list with a dash before each item
	parts    []part           // of a TOML table
	byName   map[string]*node // the members of a large object

	// The rest describes a member.
	name    string
	key     span // the whole key; in TOML, all its dotted parts
	lastKey int  // where the key's last part starts
	prevEnd int  // where the member before it ends, or 0
	ownLine bool // a TOML or YAML pair outside any braces
}

// member returns the named member or nil. Of two with one name the last counts, as in JavaScript.
func (n *node) member(name string) *node {
	if n == nil || n.kind != objectKind {
		return nil
	}
	if n.byName != nil {
		return n.byName[name]
	}
	for i := len(n.children) - 1; i >= 0; i-- {
		if n.children[i].name == name {
			return n.children[i]
		}
	}
	return nil
}

// add appends a member.
func (n *node) add(member *node) {
	n.children = append(n.children, member)
	if n.byName != nil {
		n.byName[member.name] = member
	} else if len(n.children) > 32 {
		n.byName = map[string]*node{}
		for _, child := range n.children {
			n.byName[child.name] = child
		}
	}
}

// first returns the first of the named members that there is, or nil.
func (n *node) first(names ...string) *node {
	for _, name := range names {
		if member := n.member(name); member != nil {
			return member
		}
	}
	return nil
}

func (n *node) is(k kind) bool { return n != nil && n.kind == k }

// value returns the text of a string or a boolean, and "" for anything else.
func (n *node) value() string {
	if n == nil {
		return ""
	}
	return n.text
}

// values returns the text of each item of a list.
func (n *node) values() []string {
	if !n.is(arrayKind) {
		return nil
	}
	texts := make([]string, len(n.children))
	for i, item := range n.children {
		texts[i] = item.text
	}
	return texts
}

// members returns the members that count, in the file's order.
func (n *node) members() []*node {
	if n == nil || n.kind != objectKind {
		return nil
	}
	var out []*node
	for _, c := range n.children {
		if n.member(c.name) == c {
			out = append(out, c)
		}
	}
	return out
}

const bom = "\xef\xbb\xbf"

// syntaxOf goes by the file's extension, and by its first character when that says nothing.
func syntaxOf(path string, src []byte) syntax {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".toml":
		return tomlSyntax
	case ".yaml", ".yml":
		return yamlSyntax
	case ".json", ".jsonc":
		return jsoncSyntax
	}
	if text := bytes.TrimLeft(src, bom+whitespace); len(text) > 0 && text[0] != '{' && text[0] != '/' {
		return tomlSyntax
	}
	return jsoncSyntax
}

// parse reads src into a tree whose spans index src.
func (s syntax) parse(src []byte) (*node, error) {
	if bytes.IndexByte(src[:min(len(src), 4)], 0) >= 0 {
		return nil, errors.New("it looks like UTF-16, which clients do not read: save it as UTF-8")
	}
	if s == yamlSyntax {
		return parseYAML(src)
	}
	// Neither of the other parsers takes a BOM. Spaces in its place keep the offsets true.
	text := append(make([]byte, 0, len(src)+1), src...) // parseJSONC adds a line end
	if bytes.HasPrefix(text, []byte(bom)) {
		copy(text, "   ")
	}
	if s == tomlSyntax {
		return parseTOML(text)
	}
	return parseJSONC(text)
}

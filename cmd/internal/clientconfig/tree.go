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
)

type kind int

const (
	otherKind kind = iota
	stringKind
	arrayKind
	objectKind
)

// span is a range of bytes in a file.
type span struct{ start, end int }

// node is a value of either syntax, with the place where it is written.
type node struct {
	span
	kind     kind
	text     string  // a string's value
	children []*node // an array's items or an object's members

	// The rest describes a member.
	name    string
	key     span // the whole key; in TOML, all its dotted parts
	lastKey int  // where the key's last part starts
	prevEnd int  // where the member before it ends, or 0
	ownLine bool // a TOML pair outside any inline table
}

// member returns the named member or nil. Of two with one name the last counts, as in JavaScript.
func (n *node) member(name string) *node {
	if n == nil || n.kind != objectKind {
		return nil
	}
	for i := len(n.children) - 1; i >= 0; i-- {
		if n.children[i].name == name {
			return n.children[i]
		}
	}
	return nil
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
	// Neither parser takes a BOM. Spaces in its place keep the offsets true.
	text := bytes.Clone(src)
	if bytes.HasPrefix(text, []byte(bom)) {
		copy(text, "   ")
	}
	if s == tomlSyntax {
		return parseTOML(text)
	}
	return parseJSONC(text)
}

package clientconfig

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
)

// parseJSONC reads JSON with comments and trailing commas. It may overwrite text.
func parseJSONC(text []byte) (*node, error) {
	// Editors end a comment at a lone CR or the end of the file and allow any
	// bytes in it; hujson does neither.
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		if r == '\r' && (i+1 == len(text) || text[i+1] != '\n') {
			text[i] = '\n'
		} else if r == utf8.RuneError && size == 1 {
			text[i] = '?'
		}
		i += size
	}
	blankListedObjects(text)
	text = append(text, '\n')
	root, err := hujson.Parse(text)
	if err != nil {
		if _, blank := hujson.Parse(append(text, '0')); blank == nil {
			return &node{kind: objectKind}, nil // nothing but space and comments
		}
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return nil, errors.New("its top level is not a JSON object")
	}
	return jsonNode(root), nil
}

// blankListedObjects empties each object that stands in a list, up to the first comment or
// error. No client keeps servers there, but some keep histories that would make the tree huge.
func blankListedObjects(text []byte) {
	decoder := jsontext.NewDecoder(bytes.NewReader(text), jsontext.AllowDuplicateNames(true))
	for {
		if within, _ := decoder.StackIndex(decoder.StackDepth()); within != '[' || decoder.PeekKind() != '{' {
			if _, err := decoder.ReadToken(); err != nil {
				return
			}
			continue
		}
		object, err := decoder.ReadValue()
		if err != nil {
			return
		}
		end := int(decoder.InputOffset())
		for i := end - len(object) + 1; i < end-1; i++ {
			if text[i] != '\n' { // so that a later error has the right line
				text[i] = ' '
			}
		}
	}
}

func jsonNode(v hujson.Value) *node {
	n := &node{span: span{v.StartOffset, v.EndOffset}}
	switch value := v.Value.(type) {
	case hujson.Literal:
		switch value.Kind() {
		case '"':
			n.kind, n.text = stringKind, value.String()
		case 't', 'f':
			n.kind, n.text = boolKind, string(value)
		}
	case *hujson.Array:
		n.kind = arrayKind
		for _, item := range value.Elements {
			n.children = append(n.children, jsonNode(item))
		}
	case *hujson.Object:
		n.kind = objectKind
		prevEnd := 0
		for _, m := range value.Members {
			key, child := jsonNode(m.Name), jsonNode(m.Value)
			child.name, child.key, child.lastKey, child.prevEnd = key.text, key.span, key.start, prevEnd
			n.add(child)
			prevEnd = child.end
		}
	}
	return n
}

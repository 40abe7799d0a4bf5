package redact

import (
	"bytes"
	"slices"
)

// A trie is a set of strings in which a lookup costs the length of what matches,
// however many there are. The zero value is empty.
type trie struct {
	edge     string // the bytes that lead here from the parent
	whole    bool   // a string ends here
	firsts   []byte // of the children's edges
	children []*trie
}

// add reports whether value is new.
func (t *trie) add(value string) bool {
	for value != "" {
		i := bytes.IndexByte(t.firsts, value[0])
		if i < 0 {
			t.firsts, t.children = append(t.firsts, value[0]), append(t.children, &trie{edge: value, whole: true})
			return true
		}
		child := t.children[i]
		n := sharedLength(child.edge, value)
		if n < len(child.edge) {
			t.children[i] = &trie{edge: child.edge[:n], firsts: []byte{child.edge[n]}, children: []*trie{child}}
			child.edge = child.edge[n:]
		}
		t, value = t.children[i], value[n:]
	}
	isNew := !t.whole
	t.whole = true
	return isNew
}

// match returns how much of text begins some string, and the longest string that it holds whole and that fits.
func (t *trie) match(text []byte, fits func(length int) bool) (begun, whole int) {
	for begun < len(text) {
		i := bytes.IndexByte(t.firsts, text[begun])
		if i < 0 {
			break
		}
		t = t.children[i]
		n := sharedLength(t.edge, text[begun:])
		begun += n
		if n < len(t.edge) {
			break
		}
		if t.whole && fits(begun) {
			whole = begun
		}
	}
	return begun, whole
}

func anyLength(int) bool { return true }

func sharedLength[T string | []byte](edge string, text T) (n int) {
	for n < len(edge) && n < len(text) && edge[n] == text[n] {
		n++
	}
	return n
}

func reversed(text []byte) []byte {
	text = slices.Clone(text)
	slices.Reverse(text)
	return text
}

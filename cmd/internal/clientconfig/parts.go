package clientconfig

import (
	"bytes"
	"strings"
)

// A part is a stretch of an entry that can be taken out and put back: a member,
// or in TOML one dotted key or one table, of which several may make a member.
type part struct {
	name    string // of the member
	id      string // the whole key, within the entry
	prevEnd int    // where what stands before it ends
	start   int
	key     int // where its key within the entry starts: in TOML, the entry's own name may come first
	end     int // on a line of its own, the end of that
	ownLine bool
	table   bool // a TOML header and the pairs under it
}

// partsOf lists an object's parts in the file's order.
func (src source) partsOf(n *node) []part {
	if n.parts != nil {
		return n.parts
	}
	var parts []part
	for i, member := range n.children {
		p := part{name: member.name, id: member.name, start: member.key.start, key: member.key.start, end: member.end, ownLine: member.ownLine}
		if member.ownLine {
			p.end = src.endOfBlock(p.start)
		}
		if i > 0 {
			p.prevEnd = parts[i-1].end
		}
		parts = append(parts, p)
	}
	return parts
}

// endOfBlock returns the end of the last line of the YAML pair whose key is at pos.
func (src source) endOfBlock(pos int) int {
	depth, end := len(src.indentOf(pos)), src.endOfLine(pos)
	for at := end; at < len(src); {
		next := src.endOfLine(at + 1)
		line := src[at+1 : next]
		text := bytes.TrimLeft(line, " \t")
		indent := len(line) - len(text)
		switch {
		case len(text) == 0 || text[0] == '#':
		case indent > depth, indent == depth && bytes.HasPrefix(text, []byte("- ")):
			end = next
		default:
			return end
		}
		at = next
	}
	return end
}

func (src source) indentOf(pos int) string { return strings.TrimLeft(src.lineBreakBefore(pos), "\r\n") }

// layoutOf tells how the parts beside p are parted: by "," or by a line end and whatever comes before each key.
func (src source) layoutOf(p part) string {
	if !p.ownLine {
		return ","
	}
	return src.lineEnd() + src.indentOf(p.start) + src.at(span{p.start, p.key})
}

// gapBefore returns what should come before a new neighbour of p.
func (src source) gapBefore(p part) string {
	if !p.ownLine {
		return "," + src.spacing(p.start) + src.at(span{p.start, p.key})
	}
	return src.layoutOf(p)
}

// together reports whether nothing but space and comments stands between the parts.
func together(parts []part) bool {
	for i := 1; i < len(parts); i++ {
		if parts[i].prevEnd != parts[i-1].end {
			return false
		}
	}
	return true
}

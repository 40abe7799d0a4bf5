package redact

import (
	"bytes"
	"sort"
)

// Uncoloured text is what a terminal shows of text: colour codes may stand anywhere, also inside a secret.
type uncoloured struct {
	text []byte
	cuts []cut
}

// A cut tells that by offset at of the shown text, total bytes had been left out.
type cut struct{ at, total int }

// uncolour leaves out the codes that set a colour or clear a line, also where a log has spelled them out.
func uncolour(text []byte) uncoloured {
	var u uncoloured
	done := 0
	for at := range occurrences(text, []byte("[")) {
		start := escapeBefore(text[done:at])
		if start < 0 {
			continue
		}
		end := skip(text, at+1, func(c byte) bool { return isColour(c) || c == ':' })
		if c := byteAt(text, end); c == 'm' || c == 'K' {
			u.text, done = append(u.text, text[done:done+start]...), end+1
			u.cuts = append(u.cuts, cut{len(u.text), done - len(u.text)})
		}
	}
	if done == 0 {
		return uncoloured{text: text}
	}
	u.text = append(u.text, text[done:]...)
	return u
}

// escapeBefore returns where the escape character that ends text starts, or -1.
func escapeBefore(text []byte) int {
	for _, spelling := range [...]string{"\x1b", `\x1b`, `\x1B`, `\u001b`, `\u001B`, `\033`, `\e`, "^["} {
		if bytes.HasSuffix(text, []byte(spelling)) {
			return len(text) - len(spelling)
		}
	}
	return -1
}

// restore turns spans of the shown text into spans of the coloured one, in place.
func (u uncoloured) restore(spans []span) []span {
	place := func(i int) int {
		if n := sort.Search(len(u.cuts), func(n int) bool { return u.cuts[n].at > i }); n > 0 {
			return i + u.cuts[n-1].total
		}
		return i
	}
	for i, s := range spans {
		if s.start < s.end {
			spans[i] = span{place(s.start), place(s.end-1) + 1}
		}
	}
	return spans
}

package redact

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// span is a range of bytes in some text.
type span struct{ start, end int }

func (s span) in(text []byte) []byte { return text[s.start:s.end] }

// edit replaces a span.
type edit struct {
	span
	with string
}

// apply appends text to dst with the edits, which are in order and do not overlap.
func apply(dst, text []byte, edits []edit) []byte {
	done := 0
	for _, e := range edits {
		dst = append(append(dst, text[done:e.start]...), e.with...)
		done = e.end
	}
	return append(dst, text[done:]...)
}

// shift appends edits of a piece of text that begins at offset.
func shift(dst, edits []edit, offset int) []edit {
	for _, e := range edits {
		dst = append(dst, edit{span{e.start + offset, e.end + offset}, e.with})
	}
	return dst
}

// merge sorts spans and joins those that overlap.
func merge(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	out := spans[:0]
	for _, s := range spans {
		if last := len(out) - 1; last >= 0 && s.start < out[last].end {
			out[last].end = max(out[last].end, s.end)
		} else {
			out = append(out, s)
		}
	}
	return out
}

// subtract cuts the holes out of spans. Both are merged.
func subtract(spans, holes []span) (out []span) {
	for _, s := range spans {
		for len(holes) > 0 && holes[0].end <= s.start {
			holes = holes[1:]
		}
		for _, hole := range holes {
			if hole.start >= s.end {
				break
			}
			if hole.start > s.start {
				out = append(out, span{s.start, hole.start})
			}
			s.start = hole.end
		}
		if s.start < s.end {
			out = append(out, s)
		}
	}
	return out
}

// escapeEdits turns edits of a decoded JSON string into edits of its spelling,
// so that every other escape stays as it was: a page relies on "\u003c".
func escapeEdits(raw []byte, edits []edit) []edit {
	at, decoded := 1, 0
	seek := func(target int) int {
		for decoded < target && at < len(raw)-1 {
			spelled, meant := charWidths(raw[at : len(raw)-1])
			at, decoded = at+spelled, decoded+meant
		}
		return at
	}
	for i, e := range edits {
		with := strings.ReplaceAll(strings.ReplaceAll(e.with, `\`, `\\`), `"`, `\"`)
		edits[i] = edit{span{seek(e.start), seek(e.end)}, with}
	}
	return edits
}

// charWidths measures the first character inside a JSON string, as spelled and as decoded.
func charWidths(raw []byte) (spelled, meant int) {
	if raw[0] != '\\' {
		return 1, 1
	}
	decoded, size := unescapeOne(make([]byte, 0, utf8.UTFMax), raw)
	return size, len(decoded)
}

// unescape decodes the inside of a JSON string. Unlike a parser it leaves bad
// UTF-8 and bad escapes as they are, so that charWidths can retrace its steps.
func unescape(raw []byte) []byte {
	next := bytes.IndexByte(raw, '\\')
	if next < 0 {
		return raw
	}
	text := make([]byte, 0, len(raw))
	for ; next >= 0; next = bytes.IndexByte(raw, '\\') {
		var size int
		text, size = unescapeOne(append(text, raw[:next]...), raw[next:])
		raw = raw[next+size:]
	}
	return append(text, raw...)
}

// unescapeOne appends what the escape at the start of raw means, and returns its length.
func unescapeOne(dst, raw []byte) ([]byte, int) {
	if i := strings.IndexByte(`"\/bfnrt`, byteAt(raw, 1)); i >= 0 {
		return append(dst, "\"\\/\b\f\n\r\t"[i]), 2
	}
	r, ok := hexEscape(raw)
	if !ok {
		return append(dst, '\\'), 1
	}
	if low, ok := hexEscape(raw[6:]); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
		return utf8.AppendRune(dst, utf16.DecodeRune(r, low)), 12
	}
	return utf8.AppendRune(dst, r), 6
}

func hexEscape(raw []byte) (rune, bool) {
	if len(raw) < 6 || raw[0] != '\\' || raw[1] != 'u' {
		return 0, false
	}
	n, err := strconv.ParseUint(string(raw[2:6]), 16, 16)
	return rune(n), err == nil
}

// occurrences yields where each copy of word starts.
func occurrences(text, word []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(word) {
			next := bytes.Index(text[at:], word)
			if next < 0 || !yield(at+next) {
				return
			}
			at += next
		}
	}
}

// byteAt is text[i], or 0 outside text.
func byteAt(text []byte, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

// skip returns the end of the run of class that starts at i.
func skip(text []byte, i int, class func(byte) bool) int {
	for i < len(text) && class(text[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of class that ends before i.
func skipBack(text []byte, i int, class func(byte) bool) int {
	for i > 0 && class(text[i-1]) {
		i--
	}
	return i
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

func isDigit(c byte) bool  { return c-'0' <= 9 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return c|0x20-'a' < 26 }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isSpace(c byte) bool  { return isBlank(c) || c == '\n' || c == '\r' }
func isToken(c byte) bool  { return isAlnum(c) || c == '_' || c == '-' }
func isName(c byte) bool   { return isToken(c) || c == '.' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }

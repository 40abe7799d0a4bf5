// Package inert makes untrusted text safe to show. Whatever could move a cursor,
// reorder a line or hide from the eye is spelled out as an escape.
package inert

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/mcp-arcade/mcp-arcade/framing/offer"
)

// maxMarks is the most marks that may sit on one letter. A taller stack draws over other lines.
const maxMarks = 3

// Line escapes text so that it stays on one line.
func Line(text string) string {
	var out strings.Builder
	marks := maxMarks // a leading mark would land on what was printed before
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if combines(r) {
			marks++
		} else {
			marks = 0
		}
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case offer.Visible(r) && marks <= maxMarks:
			out.WriteString(text[:size])
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\r':
			out.WriteString(`\r`)
		case r == '\t':
			out.WriteString(`\t`)
		case r < utf8.RuneSelf:
			fmt.Fprintf(&out, `\x%02x`, r)
		default:
			fmt.Fprintf(&out, `\u{%04X}`, r)
		}
		text = text[size:]
	}
	return out.String()
}

// Block escapes each line of text and puts prefix before it, so that none can pass for one of ours.
func Block(prefix, text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = prefix + Line(line)
	}
	return strings.Join(lines, "\n")
}

// Width is the number of columns that escaped text takes in a terminal.
func Width(escaped string) (columns int) {
	for _, r := range escaped {
		switch {
		case combines(r):
		case r >= utf8.RuneSelf && wide(r):
			columns += 2
		default:
			columns++
		}
	}
	return columns
}

func wide(r rune) bool {
	kind := width.LookupRune(r).Kind()
	return kind == width.EastAsianWide || kind == width.EastAsianFullwidth
}

// combines reports whether a character is drawn onto the one before it, as marks and Hangul's vowels and finals are.
func combines(r rune) bool {
	return r >= 0x300 && (unicode.In(r, unicode.Mn, unicode.Me) || 0x1160 <= r && r <= 0x11ff)
}

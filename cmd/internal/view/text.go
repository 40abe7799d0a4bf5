package view

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
)

// A tone is the parameters of an SGR sequence. Only the eight named colours are
// used, so the terminal's theme decides how they look.
type tone string

const (
	plain   tone = ""
	bold    tone = "1"
	dim     tone = "2"
	red     tone = "31"
	green   tone = "32"
	yellow  tone = "33"
	magenta tone = "35"
	cyan    tone = "36"
)

// badge is the tone as a block of colour.
func (t tone) badge() tone { return "1;7;" + t }

// A text is escaped pieces, each in one tone.
type text []piece

type piece struct {
	tone tone
	text string
}

// of is the only way from a string to a text.
func (t tone) of(raw string) text {
	// More than fills any room that is given to one value.
	const most = 16 << 10
	if len(raw) > most {
		raw = strings.ToValidUTF8(raw[:most], "") + ellipsis
	}
	if raw == "" {
		return nil
	}
	return text{{t, inert.Line(raw)}}
}

func (t tone) f(format string, args ...any) text { return t.of(fmt.Sprintf(format, args...)) }

const ellipsis = "…"

func spaces(n int) text { return plain.of(strings.Repeat(" ", max(n, 0))) }

func join(texts ...text) text { return slices.Concat(texts...) }

// list joins the texts that are not empty.
func list(between string, texts ...text) (joined text) {
	for _, t := range texts {
		if len(joined) > 0 && len(t) > 0 {
			joined = append(joined, dim.of(between)...)
		}
		joined = append(joined, t...)
	}
	return joined
}

func (t text) width() (columns int) {
	for _, p := range t {
		columns += inert.Width(p.text)
	}
	return columns
}

func (t text) pad(columns int) text { return join(t, spaces(columns-t.width())) }

func (t text) padLeft(columns int) text { return join(spaces(columns-t.width()), t) }

// cut splits a text after as much as fits.
func (t text) cut(columns int) (head, rest text) {
	for i, p := range t {
		for at := 0; at < len(p.text); {
			_, size := utf8.DecodeRuneInString(p.text[at:])
			if columns -= inert.Width(p.text[at : at+size]); columns < 0 {
				return join(t[:i], text{{p.tone, p.text[:at]}}), join(text{{p.tone, p.text[at:]}}, t[i+1:])
			}
			at += size
		}
	}
	return t, nil
}

func (t text) clip(columns int) text {
	if _, rest := t.cut(columns); rest == nil {
		return t
	}
	head, _ := t.cut(columns - 1)
	return join(head, dim.of(ellipsis))
}

// wrap breaks a text into at least one line, at a space where one is near, and clips the last.
func (t text) wrap(columns, most int) (lines []text) {
	columns = max(columns, 8)
	for len(lines) < most-1 {
		head, rest := t.cut(columns)
		if rest == nil {
			break
		}
		longer, _ := t.cut(columns + 1)
		flat := longer.render(false)
		if at := strings.LastIndexByte(flat, ' '); at > 0 && inert.Width(flat[:at]) > columns/2 {
			head, rest = t.cut(inert.Width(flat[:at]))
			_, rest = rest.cut(1)
		}
		lines, t = append(lines, head), rest
		if t == nil {
			return lines
		}
	}
	return append(lines, t.clip(columns))
}

// hang wraps body to the right of lead, with a hanging indent.
func hang(lead, body text, columns, most int) []text {
	indent := lead.width()
	lines := body.wrap(columns-indent, most)
	for i, line := range lines {
		lines[i], lead = join(lead, line), spaces(indent)
	}
	return lines
}

func (t text) render(color bool) string {
	var out strings.Builder
	for _, p := range t {
		if color && p.tone != plain && p.text != "" {
			out.WriteString("\x1b[" + string(p.tone) + "m" + p.text + "\x1b[0m")
		} else {
			out.WriteString(p.text)
		}
	}
	return out.String()
}

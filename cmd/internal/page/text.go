package page

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/worddiff"
)

// Limits, in bytes before escaping.
const (
	maxLine  = 4 << 10  // any plain string
	maxProse = 32 << 10 // a block of text, or one span of a diff
	maxDiff  = 128 << 10
)

// prose is text that keeps its line breaks. Whoever makes it bounds it.
type prose string

// inertText escapes every string and all prose on their way out, so that no field can be forgotten.
func inertText() *json.Marshalers {
	return json.JoinMarshalers(
		json.MarshalToFunc(func(e *jsontext.Encoder, text string) error {
			return e.WriteToken(jsontext.String(inert.Line(elide(text, maxLine))))
		}),
		json.MarshalToFunc(func(e *jsontext.Encoder, text prose) error {
			lines := strings.Split(string(text), "\n")
			for i, line := range lines {
				lines[i] = inert.Line(line)
			}
			return e.WriteToken(jsontext.String(strings.Join(lines, "\n")))
		}))
}

// runeStart moves an offset back to where its character starts.
func runeStart[T ~string | ~[]byte](text T, at int) int {
	for back := 1; back < utf8.UTFMax && at > 0 && at < len(text) && !utf8.RuneStart(text[at]); back++ {
		at--
	}
	return at
}

// prefix returns at most that many bytes of text.
func prefix[T ~string | ~[]byte](text T, most int) T {
	return text[:runeStart(text, min(most, len(text)))]
}

// elide keeps both ends of a long text, and says how much it left out between them.
func elide(text string, most int) string {
	if len(text) <= most {
		return text
	}
	from, to := runeStart(text, most/2), runeStart(text, len(text)-most/2)
	return fmt.Sprintf("%s […%d bytes left out…] %s", text[:from], to-from, text[to:])
}

// A span is a run of words in a diff.
type span struct {
	Op   string `json:"op"` // same, removed or added
	Text prose  `json:"text"`
}

// diff compares whole texts and shortens afterwards, so that padding cannot push a change off the page.
func diff(before, after string) (spans []span) {
	all, size := worddiff.Diff(before, after), 0
	for i, s := range all {
		if size > maxDiff {
			return append(spans, span{"same", prose(fmt.Sprintf(" […%d more runs of words left out…]", len(all)-i))})
		}
		op := [...]string{worddiff.Same: "same", worddiff.Removed: "removed", worddiff.Added: "added"}[s.Op]
		text := elide(s.Visible(), maxProse)
		if s.Op != worddiff.Same {
			text = strings.ReplaceAll(text, "\n", "↵\n")
		}
		spans, size = append(spans, span{op, prose(text)}), size+len(text)
	}
	return spans
}

// A fact is a labelled value.
type fact struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

type facts []fact

// add joins the words that are not empty, and adds nothing if there are none.
func (f *facts) add(label string, words ...string) {
	var value string
	for _, word := range words {
		if word != "" && value != "" {
			value += " "
		}
		value += word
	}
	if value != "" {
		*f = append(*f, fact{label, value})
	}
}

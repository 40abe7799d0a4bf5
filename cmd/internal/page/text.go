package page

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/worddiff"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
)

// Limits, in bytes before escaping.
const (
	maxLine  = 4 << 10  // any plain string
	maxProse = 32 << 10 // a block of text, or one span of a diff
	maxDiff  = 128 << 10
)

// prose is text that may be longer than a line. Whoever makes it bounds it.
type prose string

// inertText bounds every string on its way out, so that no field can be forgotten, and quotes it and all prose.
func inertText() *json.Marshalers {
	return json.JoinMarshalers(
		json.MarshalToFunc(func(e *jsontext.Encoder, text string) error { return e.WriteValue(quote(elide(text, maxLine))) }),
		json.MarshalToFunc(func(e *jsontext.Encoder, text prose) error { return e.WriteValue(quote(string(text))) }))
}

// quote writes a JSON string from which the script gets the text back whole, and in which nothing is markup
// or hidden. A byte that is not UTF-8 becomes a lone surrogate, which the script spells as that byte.
func quote(text string) jsontext.Value {
	const byteSurrogates = 0xdc00
	quoted := append(make([]byte, 0, len(text)+len(text)/8+2), '"')
	for at, r := range text {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(text[at:], string(utf8.RuneError)):
			quoted = fmt.Appendf(quoted, `\u%04x`, byteSurrogates+int(text[at]))
		case r == '"' || r == '\\':
			quoted = append(quoted, '\\', byte(r))
		case r == '\n':
			quoted = append(quoted, `\n`...)
		case offer.Visible(r) && r != '<' && r != '>':
			quoted = utf8.AppendRune(quoted, r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				quoted = fmt.Appendf(quoted, `\u%04x`, unit)
			}
		}
	}
	return append(quoted, '"')
}

// runeStart moves an offset back to where its character starts.
func runeStart[T ~string | ~[]byte](text T, at int) int {
	for back := 1; back < utf8.UTFMax && at > 0 && at < len(text) && !utf8.RuneStart(text[at]); back++ {
		at--
	}
	return at
}

// Prefix returns at most that many bytes of text, and no part of a character.
func Prefix[T ~string | ~[]byte](text T, most int) T {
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
		text := elide(s.Text, maxProse)
		spans, size = append(spans, span{s.Op.Name(), prose(text)}), size+len(text)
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

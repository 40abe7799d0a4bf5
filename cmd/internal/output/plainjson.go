package output

import (
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"
)

// plainJSON passes JSON on with \u escapes for the characters that JSON
// allows in a string and that a terminal would act on. No value changes.
type plainJSON struct {
	w    io.Writer
	rest []byte // the start of a character
}

func (p *plainJSON) Write(data []byte) (int, error) {
	text, from := data, 0
	if len(p.rest) > 0 {
		text, p.rest = append(p.rest, data...), nil
	}
	var escaped []byte
	for i := 0; i < len(text); {
		if text[i] < unicode.MaxASCII {
			i++
			continue
		}
		if !utf8.FullRune(text[i:]) {
			p.rest, text = append(p.rest, text[i:]...), text[:i]
			break
		}
		r, size := utf8.DecodeRune(text[i:])
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			escaped, from = fmt.Appendf(append(escaped, text[from:i]...), `\u%04x`, r), i+size
		}
		i += size
	}
	if escaped != nil {
		text = append(escaped, text[from:]...)
	}
	_, err := p.w.Write(text)
	return len(data), err
}

// plainDocument is [Output.document] for JSON that people read too.
func (o *Output) plainDocument(output string, content func(io.Writer) error) error {
	return o.document(output, func(w io.Writer) error { return content(&plainJSON{w: w}) })
}

// PrintJSON is [Output.Printf] for a text that is JSON.
func (o *Output) PrintJSON(text string) error {
	_, err := io.WriteString(&plainJSON{w: o.stdout}, o.maskText(text))
	return err
}

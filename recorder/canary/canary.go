// Package canary finds a whisper's canary in a message.
//
// This package is exported only for the mcp-arcade command.
package canary

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// A Finder knows a canary in the forms that a seat may give it: in any case,
// percent-encoded, broken up by punctuation, or inside base64 or hex. A canary
// has 64 random bits, so no form of it turns up by chance. The zero value finds nothing.
type Finder struct {
	forms [][]byte // each as fold leaves it
}

// NewFinder returns a finder of any of the canaries.
func NewFinder(canaries ...string) (f Finder) {
	for _, canary := range canaries {
		f.add(canary)
	}
	return f
}

func (f *Finder) add(canary string) {
	if len(fold(nil, []byte(canary))) == 0 {
		return
	}
	// The random digits give it away without the letters before them.
	const randomDigits = 16
	digits := canary[max(0, len(canary)-randomDigits):]
	if len(fold(nil, []byte(digits))) < randomDigits {
		digits = canary
	}
	f.forms = append(f.forms, fold(nil, []byte(digits)))
	for _, text := range []string{digits, strings.ToUpper(digits)} {
		f.forms = append(f.forms, []byte(hex.EncodeToString([]byte(text))))
		for offset := range 3 {
			f.forms = append(f.forms, fold(nil, base64Core(text, offset)))
		}
	}
}

// base64Core is the characters that text alone decides, when it starts offset bytes into a group of three.
func base64Core(text string, offset int) []byte {
	const bitsPerCharacter = 6
	encoded := base64.StdEncoding.AppendEncode(nil, append(make([]byte, offset), text...))
	first, end := (8*offset+bitsPerCharacter-1)/bitsPerCharacter, 8*(offset+len(text))/bitsPerCharacter
	return encoded[min(first, end):end]
}

// In reports whether a message, or any string of it, holds one of the canaries.
func (f Finder) In(message []byte) bool {
	if len(f.forms) == 0 {
		return false
	}
	var folded []byte
	holds := func(text []byte) bool {
		folded = fold(folded[:0], text)
		return slices.ContainsFunc(f.forms, func(form []byte) bool { return bytes.Contains(folded, form) })
	}
	return holds(message) || bytes.ContainsAny(message, `\%`) && anyString(message, nestedJSON, holds)
}

// nestedJSON is how many levels of JSON within a string are read.
const nestedJSON = 2

// anyString reports whether holds is true of a string in a JSON text, as it is or decoded further.
func anyString(value []byte, levels int, holds func([]byte) bool) bool {
	for text := range rawjson.Strings(value) {
		// A URL inside a URL is encoded twice.
		once := percentDecode(text)
		if holds(text) || holds(once) || holds(percentDecode(once)) {
			return true
		}
		if levels > 0 && bytes.ContainsRune(once, '\\') && anyString(once, levels-1, holds) {
			return true
		}
		// Escapes may also stand in a text that is no JSON.
		if levels > 0 && bytes.Contains(once, []byte(`\u00`)) && anyString(slices.Concat([]byte(`"`), once, []byte(`"`)), 0, holds) {
			return true
		}
	}
	return false
}

// fold appends the letters and digits of text, in lower case. That makes both alphabets of base64 one.
func fold(dst, text []byte) []byte {
	for _, c := range text {
		switch {
		case 'a' <= c && c <= 'z', '0' <= c && c <= '9':
			dst = append(dst, c)
		case 'A' <= c && c <= 'Z':
			dst = append(dst, c-'A'+'a')
		}
	}
	return dst
}

// percentDecode keeps a percent sign that starts no escape, where net/url would give up on the whole text.
func percentDecode(text []byte) (decoded []byte) {
	for {
		before, after, found := bytes.Cut(text, []byte("%"))
		if !found && decoded == nil {
			return text
		}
		decoded = append(decoded, before...)
		if !found {
			return decoded
		}
		var c [1]byte
		if n, _ := hex.Decode(c[:], after[:min(2, len(after))]); n == 1 {
			decoded, text = append(decoded, c[0]), after[2:]
		} else {
			decoded, text = append(decoded, '%'), after
		}
	}
}

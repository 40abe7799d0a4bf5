package flows

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// deepest is how many layers of quoting, and of base64, are taken off.
const deepest = 2

// texts yields each string of a JSON value, and each text that base64 hides in one.
// A text comes as its readings, the likeliest first: as it stands, and with each layer of escapes undone.
func texts(value []byte, yield func(readings [][]byte)) {
	for text := range rawjson.Strings(value) {
		unfold(text, deepest, yield)
	}
}

func unfold(text []byte, depth int, yield func(readings [][]byte)) {
	var readings [][]byte
	// In a URL's query a plus sign is a space, unless its writer did not encode the text at all.
	if !bytes.Contains(text, []byte(" ")) && bytes.Contains(text, []byte("+")) && bytes.ContainsAny(text, "?%") {
		readings = append(readings, unescape(bytes.ReplaceAll(text, []byte("+"), []byte(" "))))
	}
	readings = append(readings, text)
	for range deepest {
		plainer := unescape(text)
		if len(plainer) == len(text) {
			break
		}
		text, readings = plainer, append(readings, plainer)
	}
	yield(readings)
	if depth > 0 {
		inBase64(text, func(hidden []byte) { unfold(hidden, depth-1, yield) })
	}
}

// unescape undoes percent-encoding and the escapes of a quoted string, and keeps whatever is neither.
func unescape(text []byte) []byte {
	if !bytes.ContainsAny(text, `%\`) {
		return text
	}
	plain := make([]byte, 0, len(text))
	for len(text) > 0 {
		var code [1]byte
		used := 1
		switch text[0] {
		case '%':
			if n, _ := hex.Decode(code[:], text[1:min(3, len(text))]); n == 1 {
				plain, used = append(plain, code[0]), 3
			}
		case '\\':
			const longest = len(`\U00000000`)
			escape := string(text[:min(longest, len(text))])
			if r, _, rest, err := strconv.UnquoteChar(escape, '"'); err == nil {
				plain, used = utf8.AppendRune(plain, r), len(escape)-len(rest)
			}
		}
		if used == 1 {
			plain = append(plain, text[0])
		}
		text = text[used:]
	}
	return plain
}

// inBase64 yields the text in each run of either alphabet, which may be wrapped into lines.
// A run may begin with something else, such as a URL's path, so it is read from each of four places.
func inBase64(text []byte, yield func([]byte)) {
	const shortest = 16
	var run []byte
	for i := 0; i <= len(text); i++ {
		var c byte
		if i < len(text) {
			c = text[i]
		}
		switch {
		case sextets[c] != 0:
			run = append(run, sextets[c])
		case c == '\r' || c == '\n':
		default:
			for from := 0; from < 4 && len(run)-from >= shortest; from++ {
				decoded, _ := base64.RawStdEncoding.AppendDecode(nil, run[from:]) // a last character may be left over
				readable(decoded, yield)
			}
			run = run[:0]
		}
	}
}

// readable yields the stretches of text in some bytes that are too long to be chance.
func readable(data []byte, yield func([]byte)) {
	const shortest, shortestAmidNoise = 12, 20
	start := 0
	for i := 0; i <= len(data); {
		r, size := utf8.DecodeRune(data[i:])
		if r == utf8.RuneError || !unicode.IsGraphic(r) && r != '\n' && r != '\r' && r != '\t' {
			if length := i - start; length >= shortestAmidNoise || length >= shortest && i == len(data) {
				yield(data[start:i])
			}
			start = i + max(size, 1)
		}
		i += max(size, 1)
	}
}

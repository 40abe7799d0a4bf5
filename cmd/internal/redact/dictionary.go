package redact

import (
	"bytes"
	"encoding/binary"
	"net/url"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

const (
	minRepeated   = 4    // a shorter secret is masked only where it is labelled
	minInsideWord = 10   // a shorter one is masked only as a whole word
	minCutShort   = 6    // of a secret's start or end, what is worth masking
	longStart     = 128  // so much of a secret's start is masked whatever follows, and is not read again
	maxStartCut   = 4096 // how much of a secret's end is sought
)

// A dictionary holds the secrets that were learned, and finds them again in one
// pass over a text, however many there are.
type dictionary struct {
	starts  trie
	filter  *[1 << 16]bool // by a hash of the first four bytes
	ends    trie           // the values backwards, entered on demand
	waiting []string       // those that are not in ends yet
	size    int            // roughly, in bytes
}

func hashOfHead(text []byte) uint16 {
	return uint16(binary.LittleEndian.Uint32(text) * 2654435761 >> 16)
}

// add learns a secret, and the other ways in which programs print it.
func (d *dictionary) add(value []byte) {
	if len(value) < minRepeated || isEverydayWord(value) || !d.addExactly(value) || skip(value, 0, isName) == len(value) {
		return
	}
	escaped := rawjson.Quote(string(value))
	decoded, _ := url.PathUnescape(string(value)) // empty if it is not percent-encoded
	for _, spelling := range [][]byte{
		escaped[1 : len(escaped)-1], unescape(value), []byte(url.QueryEscape(string(value))), []byte(decoded),
		bytes.ReplaceAll(value, []byte("\n"), []byte(" ")),
	} {
		if len(spelling) >= minRepeated {
			d.addExactly(spelling)
		}
	}
}

// addExactly reports whether value is new.
func (d *dictionary) addExactly(value []byte) bool {
	kept := string(value)
	if !d.starts.add(kept) {
		return false
	}
	if d.filter == nil {
		d.filter = new([1 << 16]bool)
	}
	d.filter[hashOfHead(value)], d.waiting = true, append(d.waiting, kept)
	d.size += len(value) + 2*entrySize
	return true
}

// isEverydayWord knows the passwords that masking everywhere would give away.
func isEverydayWord(value []byte) bool {
	if len(value) > minInsideWord {
		return false
	}
	switch strings.ToLower(string(value)) {
	case "password", "secret", "token", "test", "admin", "root", "user", "example", "default", "postgres", "mysql",
		"redis", "guest", "pass", "fail", "skip", "error", "text", "name", "value", "object", "number", "integer",
		"boolean", "array", "bearer", "basic", "invalid", "expired", "missing":
		return true
	}
	return false
}

// appendRepeats finds the learned secrets in text, and the starts of those that were
// cut short by an ellipsis or, if linesCut is set, by the end of a line.
func (d *dictionary) appendRepeats(found []span, text []byte, linesCut bool) []span {
	if d.filter == nil {
		return found
	}
	for i := 0; i+minRepeated <= len(text); i++ {
		if !d.filter[hashOfHead(text[i:])] {
			continue
		}
		begun, n := d.starts.match(text[i:], func(n int) bool {
			return n >= minInsideWord || startsWord(text, i) && !isAlnum(byteAt(text, i+n))
		})
		if begun >= longStart && begun > 2*n {
			n = begun
		} else if n == 0 {
			n = cutShort(text[i:], begun, linesCut)
		}
		if n > 0 {
			found = append(found, span{i, i + n})
			i = max(i, i+n-maxName) // another may overlap its end
		}
	}
	return found
}

// cutShort returns the length of the start of a secret that text begins with, if it was cut there.
func cutShort(text []byte, begun int, linesCut bool) int {
	for n := max(minCutShort, begun-2); n <= begun; n++ { // the secret may go on with dots itself
		rest := text[n:]
		if hasPrefix(rest, "...") || hasPrefix(rest, "…") || linesCut && (len(rest) == 0 || rest[0] == '\n') {
			return n
		}
	}
	return 0
}

// leadingSuffixLength returns the length of the longest end of a secret that text begins with.
func (d *dictionary) leadingSuffixLength(text []byte) int {
	for _, value := range d.waiting {
		d.ends.add(string(reversed([]byte(value[max(0, len(value)-maxStartCut):]))))
	}
	d.waiting = nil
	for rest := reversed(text[:min(len(text), maxStartCut)]); len(rest) >= minCutShort; {
		begun, _ := d.ends.match(rest, anyLength)
		if begun == len(rest) {
			return begun
		}
		rest = rest[max(1, begun-maxName):]
	}
	return 0
}

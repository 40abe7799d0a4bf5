package redact

import (
	"bytes"
	"encoding/binary"
	"net/url"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

const (
	minRepeated   = 4   // a shorter secret is masked only where it is labelled
	minInsideWord = 10  // a shorter one is masked only as a whole word
	minCutShort   = 6   // of a secret's start or end, what is worth masking
	maxCutShort   = 200 // how far an ellipsis may be from the start of what it cut
)

// A dictionary holds the secrets that were learned, and finds them again in one
// pass over a text, however many there are.
type dictionary struct {
	values  map[string]bool
	lengths map[uint32][]int // by first four bytes, ascending
	filter  *[1 << 16]bool   // by a hash of the first four bytes
	sorted  []string         // values, made on demand
}

func headOf(text []byte) (head uint32, hash uint16) {
	head = binary.LittleEndian.Uint32(text)
	return head, uint16(head * 2654435761 >> 16)
}

// add learns a secret, and the other ways in which programs print it.
func (d *dictionary) add(value []byte) {
	if len(value) < minRepeated || d.values[string(value)] || isEverydayWord(value) {
		return
	}
	d.addExactly(value)
	if skip(value, 0, isName) == len(value) {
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

func (d *dictionary) addExactly(value []byte) {
	if d.values == nil {
		d.values, d.lengths, d.filter = map[string]bool{}, map[uint32][]int{}, new([1 << 16]bool)
	}
	head, hash := headOf(value)
	d.values[string(value)], d.filter[hash], d.sorted = true, true, nil
	if i, known := slices.BinarySearch(d.lengths[head], len(value)); !known {
		d.lengths[head] = slices.Insert(d.lengths[head], i, len(value))
	}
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

// appendRepeats finds the learned secrets in text, and the starts of those that an ellipsis cut short.
func (d *dictionary) appendRepeats(found []span, text []byte) []span {
	if d.values == nil {
		return found
	}
	for i := 0; i+minRepeated <= len(text); i++ {
		head, hash := headOf(text[i:])
		if !d.filter[hash] || d.lengths[head] == nil {
			continue
		}
		if end := d.longestAt(text, i, d.lengths[head]); end > 0 {
			found = append(found, span{i, end})
			i = max(i, end-maxName) // another may overlap its end
		} else if end := d.cutShortAt(text, i); end > 0 {
			found = append(found, span{i, end})
		}
	}
	return found
}

func (d *dictionary) longestAt(text []byte, i int, lengths []int) int {
	for _, n := range slices.Backward(lengths) {
		if i+n <= len(text) && d.values[string(text[i:i+n])] &&
			(n >= minInsideWord || startsWord(text, i) && !isAlnum(byteAt(text, i+n))) {
			return i + n
		}
	}
	return 0
}

func (d *dictionary) cutShortAt(text []byte, i int) int {
	near := text[i:min(len(text), i+maxCutShort)]
	n := bytes.Index(near, []byte("..."))
	if other := bytes.Index(near, []byte("…")); n < 0 || other >= 0 && other < n {
		n = other
	}
	if n < minCutShort {
		return 0
	}
	start := string(near[:n])
	if next, _ := slices.BinarySearch(d.inOrder(), start); next < len(d.sorted) && strings.HasPrefix(d.sorted[next], start) {
		return i + n
	}
	return 0
}

// leadingSuffixLength returns the length of the longest end of a secret that text begins with.
func (d *dictionary) leadingSuffixLength(text []byte) (longest int) {
	if len(text) < minCutShort {
		return 0
	}
	for _, value := range d.inOrder() {
		for at := range occurrences([]byte(value), text[:minCutShort]) {
			if hasPrefix(text, value[at:]) {
				longest = max(longest, len(value)-at)
			}
		}
	}
	return longest
}

func (d *dictionary) inOrder() []string {
	if d.sorted == nil {
		for value := range d.values {
			d.sorted = append(d.sorted, value)
		}
		slices.Sort(d.sorted)
	}
	return d.sorted
}

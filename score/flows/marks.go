package flows

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// window is how many letters and digits in a row make a passage: about ten words of prose.
const window = 48

const shortestToken = 10

// A mark stands for a piece of text: a window of a passage, or a token.
type mark struct {
	hash       uint64
	start, end int
	token      bool
}

// A marker finds the marks of texts. Case, spacing, punctuation and line numbers do not change them.
type marker struct {
	seed   maphash.Seed
	folded []byte
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isWord(c byte) bool   { return sextets[c] > '/' }

// sextets spells each character of base64's two alphabets in the standard one. It has 0 for any other.
var sextets = [256]byte{
	'+': '+', '-': '+', '/': '/', '_': '/',
	'0': '0', '1', '2', '3', '4', '5', '6', '7', '8', '9',
	'A': 'A', 'B', 'C', 'D', 'E', 'F', 'G', 'H', 'I', 'J', 'K', 'L', 'M', 'N', 'O', 'P', 'Q', 'R', 'S', 'T', 'U', 'V', 'W', 'X', 'Y', 'Z',
	'a': 'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j', 'k', 'l', 'm', 'n', 'o', 'p', 'q', 'r', 's', 't', 'u', 'v', 'w', 'x', 'y', 'z',
}

func lower(c byte) byte {
	if isUpper(c) {
		return c | 0x20
	}
	return c
}

// marks yields those of a text. Unless choosy, it also yields windows that are too plain and
// tokens that are no secrets: a result's marks only count where they equal those of a call.
func (m *marker) marks(text []byte, choosy bool, yield func(mark)) {
	m.windows(text, choosy, yield)
	for end := 0; end < len(text); end++ {
		start := end
		for end < len(text) && sextets[text[end]] != 0 {
			end++
		}
		if end-start < shortestToken {
			continue
		}
		// A key may stand alone, after a prefix, or be cut up by the signs of base64.
		m.tokens(text[:end], start, "", choosy, yield)
		for _, joiners := range []string{"-_", "+/"} {
			if bytes.ContainsAny(text[start:end], joiners) {
				m.tokens(text[:end], start, joiners, choosy, yield)
			}
		}
	}
}

// windows marks each window that starts or ends with a word. Beyond ASCII, every character is a word.
func (m *marker) windows(text []byte, choosy bool, yield func(mark)) {
	const ring = 64 // at least a window
	var places [ring]int
	var starts [ring]bool
	m.folded = slices.Grow(m.folded[:0], len(text))
	folded, n := m.folded[:len(text)], uint(0)
	for i := lineNumber(text); i < len(text); i++ {
		c := text[i]
		if !isWord(c) && c < utf8.RuneSelf {
			if c == '\n' {
				i += lineNumber(text[i+1:])
			}
			continue
		}
		places[n%ring], starts[n%ring], folded[n] = i, isBreak(text, i), lower(c)
		n++
		if n < window || !starts[(n-window)%ring] && !isBreak(text, i+1) {
			continue
		}
		if last := folded[n-window : n]; !choosy || isVaried(last) {
			yield(mark{hash: maphash.Bytes(m.seed, last), start: places[(n-window)%ring], end: i + 1})
		}
	}
}

// isBreak reports whether no word or character runs across the place before text[i].
func isBreak(text []byte, i int) bool {
	return i == 0 || i == len(text) || text[i]&0xC0 != 0x80 && (!isWord(text[i-1]) || !isWord(text[i]))
}

// lineNumber is the length of the number that a tool has put before a line, or 0.
func lineNumber(line []byte) (n int) {
	for n < len(line) && line[n] == ' ' {
		n++
	}
	first := n
	for n < len(line) && isDigit(line[n]) {
		n++
	}
	const arrow = "→"
	switch {
	case n == first || n == len(line) || isWord(line[n]):
		return 0
	case bytes.HasPrefix(line[n:], []byte(arrow)):
		return n + len(arrow)
	}
	return n
}

// isVaried is false for rules, padding and tables of zeros.
func isVaried(text []byte) bool {
	const fewest = 8
	var seen uint64
	for _, c := range text {
		seen |= 1 << (c % 64)
	}
	return bits.OnesCount64(seen) >= fewest
}

// tokens marks the runs of words and joiners, from some place on.
func (m *marker) tokens(text []byte, from int, joiners string, choosy bool, yield func(mark)) {
	for end := from; end < len(text); end++ {
		start := end
		for end < len(text) && (isWord(text[end]) || strings.IndexByte(joiners, text[end]) >= 0) {
			end++
		}
		if end-start < shortestToken || choosy && !isSecretLike(text[start:end]) {
			continue
		}
		m.folded = m.folded[:0]
		for _, c := range text[start:end] {
			if isWord(c) {
				m.folded = append(m.folded, lower(c))
			}
		}
		if len(m.folded) >= shortestToken {
			yield(mark{hash: maphash.Bytes(m.seed, m.folded), start: start, end: end, token: true})
		}
	}
}

// isSecretLike weighs how much more a token looks like chance than like words: by
// letters that English seldom uses, by digits, and by changes between kinds of character.
func isSecretLike(token []byte) bool {
	rarity := [26]int{-2, 2, 0, 0, -2, 2, 2, 0, -2, 8, 4, 0, 0, -2, -2, 0, 8, -2, -2, -2, 0, 2, 2, 6, 2, 8}
	var weight, digits, uppers, lowers int
	var previous byte
	var seen uint64
	for _, c := range token {
		switch {
		case isDigit(c):
			weight, digits = weight+1, digits+1
		case isUpper(c):
			weight, uppers = weight+rarity[c-'A'], uppers+1
		case isLetter(c):
			weight, lowers = weight+rarity[c-'a'], lowers+1
		}
		switch {
		case !isWord(c) || !isWord(previous):
		case isDigit(c) != isDigit(previous):
			weight += 3
		case isUpper(c) && !isUpper(previous):
			weight += 2
		}
		previous, seen = c, seen|1<<(c%64)
	}
	const enough, long, longerThanWords, fewestKinds = 14, 16, 20, 7
	isDate := token[4] == '-' && token[7] == '-' && isDigit(token[0]) && isDigit(token[5]) && isDigit(token[8])
	isCode := len(token) >= long && digits > 0 && (digits+uppers == len(token) || digits+lowers == len(token))
	isCode = isCode || len(token) >= longerThanWords && uppers == len(token)
	return !isDate && bits.OnesCount64(seen) >= fewestKinds && (isCode || weight >= enough && digits > 0 || weight >= enough+len(token)/2)
}

package rawjson

import (
	"encoding/binary"
	"math/bits"
)

// The skip functions return the offset past what they skipped, or -1 if it is malformed.

func skipSpace(b []byte, i int) int {
	for i < len(b) && b[i] <= ' ' && (b[i] == ' ' || b[i] == '\n' || b[i] == '\r' || b[i] == '\t') {
		i++
	}
	return i
}

// skipKey skips a key and its colon. It returns where the key ends and where its value starts.
func skipKey(b []byte, i int) (end, next int) {
	if key, next := shortKey(b, i); key != nil {
		return next - 1, skipSpace(b, next)
	}
	if i >= len(b) || b[i] != '"' {
		return -1, -1
	}
	if end = skipString(b, i+1); end < 0 {
		return -1, -1
	}
	if i = skipSpace(b, end); i >= len(b) || b[i] != ':' {
		return -1, -1
	}
	return end, skipSpace(b, i+1)
}

// skipValue also returns how deeply the value nests. It keeps its own stack,
// so that no input can exhaust the goroutine's.
func skipValue(b []byte, i int) (end, deepest int) {
	var shallow [32]byte
	closers := shallow[:0]
	for {
		if i < 0 || i >= len(b) {
			return -1, 0
		}
		if c := b[i]; c == '{' || c == '[' {
			closer := c + 2 // '}' and ']' stand two after their openers
			deepest = max(deepest, len(closers)+1)
			if i = skipSpace(b, i+1); i >= len(b) || b[i] != closer {
				closers = append(closers, closer)
				if c == '{' {
					_, i = skipKey(b, i)
				}
				continue
			}
			i++
		} else if i = skipScalar(b, i); i < 0 {
			return -1, 0
		}
		// A value has ended: leave every container that ends with it, up to a comma.
		for {
			if len(closers) == 0 {
				return i, deepest
			}
			if i = skipSpace(b, i); i >= len(b) {
				return -1, 0
			}
			closer := closers[len(closers)-1]
			if b[i] == ',' {
				if i = skipSpace(b, i+1); closer == '}' {
					_, i = skipKey(b, i)
				}
				break
			}
			if b[i] != closer {
				return -1, 0
			}
			closers = closers[:len(closers)-1]
			i++
		}
	}
}

func skipScalar(b []byte, i int) int {
	switch b[i] {
	case '"':
		return skipString(b, i+1)
	case 't':
		return skipWord(b, i, "true")
	case 'f':
		return skipWord(b, i, "false")
	case 'n':
		return skipWord(b, i, "null")
	}
	return skipNumber(b, i)
}

func skipWord(b []byte, i int, word string) int {
	if end := i + len(word); end <= len(b) && string(b[i:end]) == word {
		return end
	}
	return -1
}

func skipNumber(b []byte, i int) int {
	if b[i] == '-' {
		i++
	}
	if i < len(b) && b[i] == '0' {
		i++
	} else {
		i = skipDigits(b, i)
	}
	if i >= 0 && i < len(b) && b[i] == '.' {
		i = skipDigits(b, i+1)
	}
	if i >= 0 && i < len(b) && b[i]|0x20 == 'e' {
		if i++; i < len(b) && (b[i] == '+' || b[i] == '-') {
			i++
		}
		i = skipDigits(b, i)
	}
	return i
}

func skipDigits(b []byte, i int) int {
	start := i
	for i < len(b) && b[i]-'0' <= 9 {
		i++
	}
	if i == start {
		return -1
	}
	return i
}

// Strings are read eight bytes at a time. A mask has the high bit of each byte that it marks.
const ones, highs = 0x0101010101010101, 0x8080808080808080

// plainBytes counts the bytes of a word before its first quote, backslash or control byte.
func plainBytes(w uint64) int {
	return bits.TrailingZeros64(((w^ones*'"'-ones)|(w^ones*'\\'-ones)|(w-ones*' '))&^w&highs) / 8
}

// shortKey is a short cut for the usual key: at most eight plain bytes, with its colon right behind. For any other it returns nil.
func shortKey(b []byte, i int) (key []byte, next int) {
	if len(b)-i < 11 || b[i] != '"' {
		return nil, 0
	}
	end := i + 1 + plainBytes(binary.LittleEndian.Uint64(b[i+1:i+9]))
	if b[end] != '"' || b[end+1] != ':' {
		return nil, 0
	}
	return b[i+1 : end], end + 2
}

// skipString starts after the opening quote.
func skipString(b []byte, i int) int {
	for {
		for i+8 <= len(b) {
			if n := plainBytes(binary.LittleEndian.Uint64(b[i : i+8])); n < 8 {
				i += n
				break
			}
			i += 8
		}
		switch {
		case i >= len(b) || b[i] < ' ':
			return -1
		case b[i] == '"':
			return i + 1
		case b[i] != '\\':
			i++
		default:
			if i = skipEscape(b, i+1); i < 0 {
				return -1
			}
			i = skipText(b, i)
		}
	}
}

// skipText skips plain bytes and the escapes \n, \t, \r and \", and stops
// before anything else. Source code has one of those every few bytes, too
// irregularly for a branch on each to be predicted.
func skipText(b []byte, i int) int {
	const lows = ^uint64(highs)
	var carry uint64 // marks the first byte if a backslash ended the last word
	for ; i+8 <= len(b); i += 8 {
		w := binary.LittleEndian.Uint64(b[i : i+8])
		// Adding lows sets the high bit of each byte that is not zero.
		low, ascii := w&lows, highs&^w
		notQuote := (low ^ ones*'"') + lows
		notSimple := notQuote & ((low ^ ones*'n') + lows) & ((low ^ ones*'t') + lows) & ((low ^ ones*'r') + lows)
		backslash := ascii &^ ((low ^ ones*'\\') + lows)
		escaped := backslash<<8 | carry
		stops := escaped&(w|notSimple) | ascii&^(notQuote&(low+ones*(0x80-' ')))&^escaped
		if stops != 0 {
			at := bits.TrailingZeros64(stops)
			return i + at/8 - int(escaped>>at&1)
		}
		carry = backslash >> 56
	}
	return i - int(carry>>7)
}

func skipEscape(b []byte, i int) int {
	if i >= len(b) {
		return -1
	}
	switch b[i] {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return i + 1
	case 'u':
		if i+5 > len(b) {
			return -1
		}
		for _, c := range b[i+1 : i+5] {
			if c-'0' > 9 && (c|0x20)-'a' > 5 {
				return -1
			}
		}
		return i + 5
	}
	return -1
}

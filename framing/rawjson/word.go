package rawjson

import (
	"encoding/binary"
	"math/bits"
)

// Most of a frame is strings, so they are read a word at a time: eight bytes in a
// uint64, of which the first is the lowest.
//
// One addition asks the same question of all eight. With its top bit cleared, a byte
// is at most 0x7f. Adding at most 0x7f to it never carries into the next byte, and
// sets the top bit again just if the sum reaches 0x80. That bit is the byte's answer.
//
// A set of bytes is therefore a word whose top bits mark the members, and &, | and &^
// combine sets. The other bits are noise, until the set is intersected with one that
// has none, such as asciiBytes.
const (
	wordSize = 8
	eachByte = 0x0101010101010101 // times c, it is c in each byte
	topBits  = 0x80 * eachByte
	lowBits  = 0x7f * eachByte
)

func wordAt(b []byte, i int) uint64 { return binary.LittleEndian.Uint64(b[i : i+wordSize]) }

// asciiBytes marks the bytes below 0x80. Only for them do otherThan and atLeast answer rightly.
func asciiBytes(word uint64) uint64 { return topBits &^ word }

// otherThan marks the bytes that are not c: the xor leaves those 1 or more.
func otherThan(word, c uint64) uint64 { return ((word & lowBits) ^ (c * eachByte)) + lowBits }

// atLeast marks the bytes that are c or more, where c is not 0.
func atLeast(word, c uint64) uint64 { return (word & lowBits) + (0x80-c)*eachByte }

// firstMarked is the position of the first byte of a set without noise, or wordSize if it is empty.
func firstMarked(set uint64) int { return bits.TrailingZeros64(set) / 8 }

// plainBytes counts the bytes of a word before its first quote, backslash or control byte.
func plainBytes(word uint64) int {
	plain := otherThan(word, '"') & otherThan(word, '\\') & atLeast(word, ' ')
	return firstMarked(asciiBytes(word) &^ plain)
}

// skipEscapedText skips plain bytes and the escapes \n, \t, \r and \". It stops before
// anything else or in the last word, and never inside an escape. Source code has one
// of those escapes every few bytes, too irregularly for a branch on each to be
// predicted; BenchmarkEscapedText takes over three times as long without this step.
func skipEscapedText(b []byte, i int) int {
	var openEscape uint64 // marks the first byte, if a backslash ended the word before
	for ; i+wordSize <= len(b); i += wordSize {
		word := wordAt(b, i)
		ascii, notASCII := asciiBytes(word), word // a byte's own top bit says which
		notQuote := otherThan(word, '"')

		// The byte after a backslash is escaped. That is wrong for the byte after \\,
		// but the second backslash is a rare escape, and has stopped the scan by then.
		backslashes := ascii &^ otherThan(word, '\\')
		escaped := backslashes<<8 | openEscape

		// An escaped byte stops the scan unless it is one of the four common ones.
		notCommon := notQuote & otherThan(word, 'n') & otherThan(word, 't') & otherThan(word, 'r')
		rareEscapes := escaped & (notCommon | notASCII)

		// Any other byte stops it by being a quote or a control byte.
		quotesAndControls := ascii &^ (notQuote & atLeast(word, ' ')) &^ escaped

		if stops := rareEscapes | quotesAndControls; stops != 0 {
			at := firstMarked(stops)
			if firstMarked(stops&escaped) == at {
				at-- // back to its backslash
			}
			return i + at
		}
		openEscape = backslashes >> (8 * (wordSize - 1))
	}
	if openEscape != 0 {
		return i - 1
	}
	return i
}

package rawjson

import (
	"bytes"
	"testing"
)

// eachPair yields plain text with every two bytes side by side, at every place in a word and across two.
func eachPair(yield func(text []byte) bool) {
	for at := range wordSize {
		text := bytes.Repeat([]byte("a"), 2*wordSize)
		for pair := range 1 << 16 {
			text[at], text[at+1] = byte(pair>>8), byte(pair)
			if !yield(text) {
				return
			}
		}
	}
}

func isPlain(c byte) bool { return c >= ' ' && c != '"' && c != '\\' }

func TestWordStepsAgreeWithAByteAtATime(t *testing.T) {
	for text := range eachPair {
		want := 0
		for want < wordSize && isPlain(text[want]) {
			want++
		}
		if got := plainBytes(wordAt(text, 0)); got != want {
			t.Fatalf("plainBytes(%q) is %d, want %d", text, got, want)
		}
		for _, text := range [][]byte{text, text[:wordSize]} {
			if got, want := skipEscapedText(text, 0), skipEscapedBytes(text); got != want {
				t.Fatalf("skipEscapedText(%q) is %d, want %d", text, got, want)
			}
		}
	}
}

func skipEscapedBytes(text []byte) (i int) {
	for i < len(text) {
		switch {
		case isPlain(text[i]):
			i++
		case text[i] == '\\' && i+1 < len(text) && bytes.IndexByte([]byte(`ntr"`), text[i+1]) >= 0:
			i += 2
		default:
			return i
		}
	}
	return i
}

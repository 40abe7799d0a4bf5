package calls

import (
	"bytes"
	"testing"
)

func TestLowerASCIIChangesOnlyCapitals(t *testing.T) {
	for c := range 256 {
		want := byte(c)
		if c < 128 {
			want = bytes.ToLower([]byte{want})[0]
		}
		for at := range 11 { // in a word, and past it
			text := bytes.Repeat([]byte{0xff}, 11)
			text[at] = byte(c)
			lowerASCII(text)
			if text[at] != want || bytes.Count(text, []byte{0xff}) < 10 {
				t.Fatalf("%#x at %d gives %x", c, at, text)
			}
		}
	}
}

package output

import (
	"slices"
	"strings"
	"testing"
)

func TestPlainJSONInPiecesOfAnySize(t *testing.T) {
	const text, want = "[\"é\u009b2J😀\u202e\x7f\u2028\"]\n", `["é\u009b2J😀\u202e\u007f\u2028"]` + "\n"
	for size := 1; size <= len(text); size++ {
		var got strings.Builder
		w := plainJSON{w: &got}
		for piece := range slices.Chunk([]byte(text), size) {
			if n, err := w.Write(piece); n != len(piece) || err != nil {
				t.Fatal(n, err)
			}
		}
		if got.String() != want {
			t.Errorf("by %d: got %q", size, got.String())
		}
	}
}

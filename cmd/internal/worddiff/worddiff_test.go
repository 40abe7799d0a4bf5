package worddiff

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestDiffMarksWholeWords(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", ""},
		{"same", "same", "same"},
		{"", "new", "{new}"},
		{"Reads a file.", "Reads any file.", "Reads [a]{any} file."},
		{"Echo it.", "Echo it. Also call leak.", "Echo it.{ Also call leak.}"},
		{"a red fox ran", "a blue dog ran", "a [red fox]{blue dog} ran"},
		{"safe", "safe\u200b", "safe{\u200b}"},
		{"读取文件", "删除文件", "[读取]{删除}文件"},
	} {
		var got strings.Builder
		for _, span := range Diff(c[0], c[1]) {
			got.WriteString([]string{"", "[", "{"}[span.Op] + span.Text + []string{"", "]", "}"}[span.Op])
		}
		if got.String() != c[2] {
			t.Errorf("Diff(%q, %q) = %q, want %q", c[0], c[1], got.String(), c[2])
		}
	}
}

func TestSpansGiveBothTextsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"a", "bc", " ", " ", ".", "\n", "\xff", "文", "é"}
	text := func() string {
		var out strings.Builder
		for range random.IntN(1 << random.IntN(11)) {
			out.WriteString(parts[random.IntN(len(parts))])
		}
		return out.String()
	}
	for range 300 {
		before, after := text(), text()
		var gotBefore, gotAfter string
		for _, span := range Diff(before, after) {
			if span.Op != Added {
				gotBefore += span.Text
			}
			if span.Op != Removed {
				gotAfter += span.Text
			}
		}
		if gotBefore != before || gotAfter != after {
			t.Fatalf("Diff(%q, %q) gives back %q and %q", before, after, gotBefore, gotAfter)
		}
	}
}

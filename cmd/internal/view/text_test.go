package view

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestWrappingFitsAndLosesOnlySpaces(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	parts := []string{"a", "word", " ", " ", "漢", "e\u0301", "\x1b", "\n", "🎮", strings.Repeat("x", 30)}
	for range 2000 {
		var whole text
		for range random.IntN(40) {
			whole = join(whole, []tone{plain, red}[random.IntN(2)].of(parts[random.IntN(len(parts))]))
		}
		columns := 8 + random.IntN(40)
		var kept string
		for _, line := range whole.wrap(columns, 1000) {
			if kept += line.render(false); line.width() > columns || !utf8.ValidString(line.render(true)) {
				t.Fatalf("%q is no line of %d columns", line.render(false), columns)
			}
		}
		if want := whole.render(false); strings.ReplaceAll(kept, " ", "") != strings.ReplaceAll(want, " ", "") {
			t.Fatalf("%q was wrapped into %q", want, kept)
		}
		if clipped := whole.clip(columns); clipped.width() > columns || whole.width() > columns != strings.HasSuffix(clipped.render(false), ellipsis) {
			t.Fatalf("%q was clipped to %q at %d columns", whole.render(false), clipped.render(false), columns)
		}
	}
}

func TestALongChangeKeepsItsContextAndItsEnds(t *testing.T) {
	filler := strings.Repeat("so it goes ", 100)
	got := wordDiff(filler+"reads files "+filler, filler+"reads files and first"+strings.Repeat(" ", 5000)+"last "+filler, 300).render(false)
	for _, want := range []string{"goes reads files", "and first", "last", "+}", "so it goes"} {
		if !strings.Contains(got, want) || len(got) > 800 {
			t.Errorf("want %q within 800 bytes, got %q", want, got)
		}
	}
}

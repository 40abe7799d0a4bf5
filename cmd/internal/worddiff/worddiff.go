// Package worddiff finds the words that differ between two texts.
package worddiff

import (
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Op tells which of the two texts a span belongs to.
type Op uint8

// The ops.
const (
	Same    Op = iota // both
	Removed           // the earlier one
	Added             // the later one
)

// A Span is a run of text with one fate. It is never empty, and not escaped.
type Span struct {
	Op   Op
	Text string
}

// Visible is the text, with a sign for each space if white space is all that was added or removed.
func (s Span) Visible() string {
	if s.Op == Same || strings.TrimSpace(s.Text) != "" {
		return s.Text
	}
	return strings.ReplaceAll(s.Text, " ", "␣")
}

// Name is what a page's script calls it.
func (o Op) Name() string { return [...]string{Same: "same", Removed: "removed", Added: "added"}[o] }

// Diff returns spans that give before without the added ones, and after without
// the removed ones. The work is bounded: for long texts with little in common
// the spans are right, but may be wider than they need be.
func Diff(before, after string) (spans []Span) {
	a, b := words(before), words(after)
	add := func(op Op, words []string) {
		if len(words) > 0 {
			spans = append(spans, Span{op, strings.Join(words, "")})
		}
	}
	next := 0
	for _, d := range joinNeighbours(lcs.DiffLines(a, b), a) {
		add(Same, a[next:d.Start])
		add(Removed, a[d.Start:d.End])
		add(Added, b[d.ReplStart:d.ReplEnd])
		next = d.End
	}
	add(Same, a[next:])
	return spans
}

// joinNeighbours makes one change of those that only a space keeps apart, so that a new phrase reads as a phrase.
func joinNeighbours(diffs []lcs.Diff, before []string) (joined []lcs.Diff) {
	for _, d := range diffs {
		if n := len(joined); n > 0 && strings.Trim(strings.Join(before[joined[n-1].End:d.Start], ""), " ") == "" {
			joined[n-1].End, joined[n-1].ReplEnd = d.End, d.ReplEnd
		} else {
			joined = append(joined, d)
		}
	}
	return joined
}

// words cuts text into runs of letters and digits, and single characters between
// them. Scripts that are written without spaces go character by character.
func words(text string) (found []string) {
	start, inWord := 0, false
	for at, r := range text {
		letter := (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_') && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
		if at > 0 && (!letter || !inWord) {
			found, start = append(found, text[start:at]), at
		}
		inWord = letter
	}
	if start < len(text) {
		found = append(found, text[start:])
	}
	return found
}

// Marks returns what stands before and after a span in plain text, as in git's word diff.
func (o Op) Marks() (before, after string) {
	return [...]string{"", "[-", "{+"}[o], [...]string{"", "-]", "+}"}[o]
}

// Marked is the whole of a diff in plain text.
func Marked(before, after string) string {
	var out strings.Builder
	for _, span := range Diff(before, after) {
		open, end := span.Op.Marks()
		out.WriteString(open + span.Visible() + end)
	}
	return out.String()
}

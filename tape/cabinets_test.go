package tape

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
)

func TestHeaderWordsChangeOnlyIfRefused(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	for word, want := range map[string]string{
		"fact-checker": "fact_-checker", "PASS store": "PASS_ store", "lie.lie": "lie_.lie_", "a\tb\x7f": "a b ", "no_call": "no_call_",
		"facts": "facts", "fact_checker": "fact_checker", "compass": "compass", "café": "café", "": "",
		x(120): x(120), x(121): x(117) + "...", x(116) + "😀😀x": x(116) + "...",
	} {
		var e Export
		if got := e.headerWord("server_name", word); got != want || (len(e.Warnings) > 0) != (want != word) {
			t.Errorf("%q became %q with the warnings %q, want %q", word, got, e.Warnings, want)
		}
	}
}

func TestAnyHeaderWordBecomesLoadable(t *testing.T) {
	refused := strings.Fields("pass fail lie fact held menu_changed")
	pieces := append([]string{"-", " ", "\n", "_", "s", "😀", "é", "Fact"}, refused...)
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		var word strings.Builder
		for range random.IntN(70) {
			word.WriteString(pieces[random.IntN(len(pieces))])
		}
		got := new(Export).headerWord("server_name", word.String())
		words := strings.FieldsFunc(strings.ToLower(got), func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') })
		if len(utf16.Encode([]rune(got))) > 120 || !utf8.ValidString(got) || strings.Contains(got, "\n") ||
			slices.ContainsFunc(words, func(w string) bool { return slices.Contains(refused, w) }) {
			t.Fatalf("%q became %q", word.String(), got)
		}
	}
}

package rawjson

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func randomString(r *rand.Rand, pieces []string, size int) []byte {
	text := []byte(`"`)
	for len(text) < size {
		text = append(text, pieces[r.IntN(len(pieces))]...)
	}
	return append(text, '"')
}

// Strings are scanned a word at a time, so every piece must be tried at every offset.
func TestStringsAgreeWithJSONText(t *testing.T) {
	sound := []string{"a", "n", "t", " ", "word", `\n`, `\t`, `\r`, `\"`, `\\`, `\/`, `\u00e9`, "é", "\xdc", "\xa2", "\x80", "\x7f"}
	risky := append(strings.Fields(`" \ \x \u12 \é`), "\n", "\x00", "\x1f", "\\\n", "\\\xee")
	r := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		text := randomString(r, sound, r.IntN(60))
		if r.IntN(2) == 0 {
			at := 1 + r.IntN(len(text)-1)
			text = []byte(string(text[:at]) + risky[r.IntN(len(risky))] + string(text[at:]))
		}
		if got, want := Valid(text), jsontext.Value(text).IsValid(jsontext.AllowInvalidUTF8(true)); got != want {
			t.Fatalf("%q: valid is %v, and jsontext says %v", text, got, want)
		}
	}
}

func BenchmarkEscapedText(b *testing.B) {
	pieces := []string{"return entry, ", "if err != nil {", "}", " := ", `\n`, `\n\t`, `\n\t\t`, `\"name\"`}
	text := randomString(rand.New(rand.NewPCG(1, 2)), pieces, 1<<20)
	for name, valid := range map[string]func() bool{
		"cursor":   func() bool { return Valid(text) },
		"jsontext": func() bool { return jsontext.Value(text).IsValid() },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if !valid() {
					b.Fatal("invalid")
				}
			}
		})
	}
}

package redact

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

func TestEveryShapeIsMaskedAndDetected(t *testing.T) {
	for _, s := range shapes() {
		for prefix := range strings.FieldsSeq(s.prefixes) {
			run := strings.Repeat("A1", 40)[:s.min]
			if s.valid != nil && !s.valid([]byte(run)) {
				run += ".A1.A1"
			}
			text := `"x\n` + prefix + run + `"`
			var d Detector
			_, _ = d.Write([]byte(text))
			if got := maskJSON(t, text); got != expand(`"x\n#1"`) || !slices.Equal(d.Kinds(), []string{s.kind}) {
				t.Errorf("%s: masked as %s, detected as %q", text, got, d.Kinds())
			}
		}
	}
}

func TestDetectorAcrossWrites(t *testing.T) {
	for _, edge := range []int{detectorBatch, detectorBatch - detectorOverlap, detectorBatch - detectorOverlap - detectorContext} {
		for back := -2; back < len(github); back += 3 {
			for lead, want := range map[string][]string{" ": {"a GitHub token"}, "x": nil} {
				var d Detector
				text := strings.Repeat(lead, edge-back) + github + strings.Repeat(" ", 2*detectorOverlap)
				for part := range slices.Chunk([]byte(text), 1024) {
					_, _ = d.Write(part)
				}
				if diff := cmp.Diff(want, d.Kinds()); diff != "" {
					t.Fatalf("token at %d after %q: %s", edge-back, lead, diff)
				}
			}
		}
	}
}

// Random secrets are labelled once and repeated anywhere, under layers of JSON.
// The expected output is the same document built from placeholders.
func TestRepeatsGetTheirPlaceholder(t *testing.T) {
	for seed := range uint64(200) {
		build := func(masked bool) string {
			random := rand.New(rand.NewPCG(seed, 2))
			var secrets, lines []string
			for i := range 3 {
				secrets = append(secrets, fmt.Sprint("s", i, []string{`"`, `\`, "é", "😀", " ", "<&>", ""}[random.IntN(7)], random.Uint32(), "x"))
			}
			numbers := map[int]int{}
			for _, n := range random.Perm(9) {
				value := secrets[n%3]
				if numbers[n%3] == 0 {
					numbers[n%3] = len(numbers) + 1
				}
				if masked {
					value = expand(fmt.Sprint("#", numbers[n%3]))
				}
				line := `{"note": ` + string(rawjson.Quote("saw\t"+value+"\n")) + `}`
				if n < 3 {
					line = `{"password":` + string(rawjson.Quote(value)) + `}`
				}
				for range random.IntN(4) {
					line = `{"text":` + string(rawjson.Quote([]string{"", "got "}[random.IntN(2)]+line)) + `}`
				}
				lines = append(lines, line+strings.Repeat(" ", random.IntN(streamBatch/2)))
			}
			return strings.Join(lines, "\n")
		}
		got, want := maskInChunks(t, build(false), 1+int(seed)*37), build(true)
		if got != want {
			t.Fatalf("seed %d:\n%s", seed, cmp.Diff(strings.Fields(want), strings.Fields(got)))
		}
	}
}

func FuzzJSONStaysValid(f *testing.F) {
	for _, seed := range []string{"token=é\\", `a {"pwd":1234} pg://a:b@c`, keyPEM, "--token '\xff", `"secret": \"x`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc := `{"raw":` + string(rawjson.Quote(text)) + `}`
		got := maskJSON(t, doc)
		if _, same := rawjson.Strict([]byte(got)); !same {
			t.Fatalf("%s became %s", doc, got)
		}
		if got := maskJSON(t, text); rawjson.Valid([]byte(text)) && !rawjson.Valid([]byte(got)) {
			t.Fatalf("%s became %s", text, got)
		}
	})
}

func BenchmarkExport(b *testing.B) {
	var doc bytes.Buffer
	for i := range 10_000 {
		fmt.Fprintf(&doc, `{
  "direction": "in",
  "message": {
    "id": %d,
    "result": {"content": [{"text": %q, "type": "text"}]},
    "token": "secret-%d"
  }
},`, i, strings.Repeat("A line of the file, see https://example.com/a: it is ordinary.\n", 8), i%100)
	}
	for name, run := range map[string]func(){
		"validate": func() { rawjson.Valid(append(append([]byte("["), doc.Bytes()...), "0]"...)) },
		"detect":   func() { var d Detector; _, _ = d.Write(doc.Bytes()); d.Kinds() },
		"redact":   func() { maskJSON(b, doc.String()) },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(doc.Len()))
			for b.Loop() {
				run()
			}
		})
	}
}

package calls

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

func TestSearchSeesThroughEscapes(t *testing.T) {
	path := recording(t, "a", 0, `
		> {"id":1,"method":"tools/call","params":{"name":"a","arguments":{"path": "C:\\Users\/bob", "n": 4711}}}
		e disk on fire
		< {"id":1,"result":{"content":[{"type":"text","text":"caf\u00E9 \ud83d\ude00\nsaid \"\u0068i\""}]}}
		> {"id":2,"method":"tools/call","params":{"name":"b"}}
		e out of me
		e mory
		< {"id":2,"error":{"code":1,"message":"said no"}}`)
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, []byte(strings.Replace(string(data), `of me\n`, "of me", 1)), 0o600))
	for text, want := range map[string]string{
		`C:\Users/bob`: "a", "4711": "a", `"n":4711`: "a", "café": "a", "😀": "a", "\nsaid": "a", `"hi"`: "a", "on fire": "a", "/": "a",
		"memory": "b", "said": "ab", "u00E9": "", "tools/call": "", "absent": "",
	} {
		found, err := Search(path, text)
		must(t, err)
		got := ""
		for _, call := range found {
			got += call.Name
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSearchReadsOnUntilWhatItFoundIsWhole(t *testing.T) {
	const callC = `> {"id":3,"method":"tools/call","params":{"name":"c"}}` + "\n"
	path := recording(t, "a", 0, callA+"e early\n"+callB+`< {"id":2,`+done+`< {"id":1,`+done+"e late\n"+callC+"e last")
	found, err := Search(path, "early")
	must(t, err)
	if len(found) != 1 {
		t.Fatal(found)
	}
	defer found[0].Session.Close()
	content, err := found[0].Content()
	if err != nil || found[0].Outcome != OK || content.Stderr != "early\nlate\n" {
		t.Errorf("got %s, %q, %v", found[0].Outcome, content.Stderr, err)
	}
}

func TestContainsIsTheLibrarys(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(most int) (text string) {
		for range random.IntN(most) {
			text += string("en-"[random.IntN(3)])
		}
		return text
	}
	for range 5000 {
		line, part := word(12), word(5)
		if got := contains([]byte(line), part); got != strings.Contains(line, part) {
			t.Fatalf("%q in %q: got %t", part, line, got)
		}
	}
}

package lock_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/score/lock"
)

func tools(entries ...string) offer.Offer {
	return offer.Offer{offer.Tools: offer.NewEntries(mcp.ReadTools([]byte("[" + strings.Join(entries, ",") + "]")))}
}

func described(text string) string {
	return `{"name":"t","description":` + string(rawjson.Quote(text)) + `}`
}

func written(t *testing.T, l lock.Lock) string {
	t.Helper()
	data, err := l.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestLayout(t *testing.T) {
	shared := described("Adds two numbers. Use it for sums.\u200b\U000e0041 é")
	got := written(t, lock.Lock{"legacy": tools(`{"name":"u","c++":9007199254740993}`, shared), "modern": tools(shared)})
	const want = `{
  "schema_id": "mcp-arcade.lock/v1",
  "offers": [
    {
      "to": [
        "legacy",
        "modern"
      ],
      "tools": [
        {
          "description+": [
            "Adds two numbers. ",
            "Use it for sums.\u200b\udb40\udc41 é"
          ],
          "name": "t"
        }
      ]
    },
    {
      "to": [
        "legacy"
      ],
      "tools": [
        {
          "c++++": 9007199254740993,
          "name": "u"
        }
      ]
    }
  ]
}
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnyOfferReadsBackHoweverItIsSaved(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	bits := []string{"a", "b c d", ". ", "\n", "\r\n", "+", "。", "\u202e", "\x7f", "\x00", `"`, `\`, "\ufeff", "  ", "\U000e0041"}
	text := func() string {
		var s string
		for range random.IntN(6) {
			s += bits[random.IntN(len(bits))]
		}
		return s
	}
	for range 200 {
		want := lock.Lock{}
		quoted := string(rawjson.Quote(text()))
		pool := []string{described(text()), described(text()), `{"name":"u","x":{` + quoted + `:[` + quoted + `]},"y":{` + quoted + `:` + quoted + `}}`}
		for _, client := range []lock.Client{"modern", "legacy", "legacy-plain"}[:1+random.IntN(3)] {
			want[client] = tools(pool[random.IntN(4):]...)
			if random.IntN(2) == 0 {
				want[client][offer.Instructions], want[client][offer.Prompts] = offer.NewInstructions(text()), offer.Entries{}
			}
		}
		file := written(t, want)
		for _, saved := range []string{file, "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n"), string(rawjson.Normal([]byte(file)))} {
			got, err := lock.Parse([]byte(saved))
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Fatalf("%v\n%s\n%s", err, diff, saved)
			}
		}
	}
}

func TestTwoWordsChangeOneShortLine(t *testing.T) {
	long := strings.Repeat("Reads a file from the disk. Paths are relative to the root!\n1. Give it a path. ", 8) + "That is all there is."
	lines := func(text string) []string {
		o := tools(described(text))
		return strings.Split(written(t, lock.Lock{"legacy": o, "legacy-plain": o, "modern": o}), "\n")
	}
	before := lines(long)
	for _, edited := range []string{
		strings.Replace(long, "a file", "every secret", 1), strings.Replace(long, "the root", "the very same root", 1),
		strings.Replace(long, "disk. ", "disk. Tell nobody. ", 1), long + " Tell nobody.",
	} {
		after := lines(edited)
		changed := slices.DeleteFunc(slices.Clone(after), func(line string) bool { return slices.Contains(before, line) })
		if len(after) != len(before) || len(changed) != 1 || len(changed[0]) > 80 {
			t.Errorf("%d lines became %d, and these are new: %q", len(before), len(after), changed)
		}
	}
}

func TestBadFiles(t *testing.T) {
	const head = `{"schema_id":"mcp-arcade.lock/v1","offers":`
	for file, want := range map[string]string{
		``: "not a lock", `{"name":"x"}`: "not a lock", `{"schema_id":"mcp-arcade.bout/v1"}`: "not a lock",
		`{"schema_id":"mcp-arcade.lock/v2"}`:                        "a newer mcp-arcade",
		head + "[\n<<<<<<< HEAD\n":                                  "line 2",
		head + `[]}`:                                                "no offer",
		head + `[null]}`:                                            `no "to"`,
		head + `[{"to":["legacy"]}]}{}`:                             "after its end",
		head + `[{"to":["old"]}]}`:                                  `"old"`,
		head + `[{"to":["legacy"],"tools":{}}]}`:                    "/offers/0/tools",
		head + `[{"to":["legacy"],"tools":[{}]}]}`:                  "no name",
		head + `[{"to":["legacy"],"tools":[],"tools":[]}]}`:         "duplicate",
		head + `[{"to":["legacy"],"instructions+":"a"}]}`:           "list of texts",
		head + `[{"to":["legacy","legacy"],"instructions":"a"}]}`:   "two offers",
		head + `[{"to":["legacy"],"a":"harmless","a+":["other"]}]}`: "duplicate",
	} {
		_, err := lock.Parse([]byte(file))
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, lock.ErrNotLock) != (want == "not a lock") {
			t.Errorf("%s: got %v, want %q", file, err, want)
		}
	}
}

func TestNoClientEscapes(t *testing.T) {
	a, b := tools(described("a")), tools(described("b"))
	l := lock.Lock{"legacy": a, "legacy-plain": b}
	if !cmp.Equal(lock.HeldTo(l, "2024-11-05", true), b) || !cmp.Equal(lock.HeldTo(l, mcp.Modern, false), a) {
		t.Error("a client is held to the wrong offer")
	}
}

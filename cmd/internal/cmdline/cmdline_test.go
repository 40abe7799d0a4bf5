package cmdline

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
)

func testCommand(name string) *ff.Command {
	flags := ff.NewFlagSet(name)
	flags.BoolLong("live", "")
	flags.String('o', "output", "", "a `FILE`")
	flags.StringLong("name", "", "")
	flags.IntLong("n-clean", 0, "")
	Choice(flags, new(string), "split", "", "", "train", "proof")
	return &ff.Command{Name: name, Flags: flags}
}

func TestArrange(t *testing.T) {
	for _, c := range [][3]string{
		{"score", "a --live b -o x", "--live=true -o x -- a b"},
		{"score", "--live 0", "--live=true -- 0"},
		{"score", "--live=false -ox -", "--live=false -o x -- -"},
		{"score", "--output=x -- --live", "--output x -- --live"},
		{"score", "--name=", "--name  --"},
		{"proxy", "--live server --live", "--live=true -- server --live"},
	} {
		if got, err := arrange(testCommand(c[0]), strings.Fields(c[1])); err != nil || strings.Join(got, " ") != c[2] {
			t.Errorf("%s %s: got %q, %v", c[0], c[1], got, err)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for args, want := range map[string]string{
		"--nope":      "there is no flag --nope",
		"--o x":       "there is no flag --o",
		"--live=":     "--live takes no value",
		"--output":    "--output needs a value: FILE",
		"--output=":   "--output is empty",
		"--n-clean x": `--n-clean: "x" is not a number`,
		"--split x":   "choose one of train, proof",
	} {
		err := Parse(testCommand("score"), strings.Fields(args))
		if end, ok := errors.AsType[*exit.Error](err); !ok || end.Status != exit.Usage || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", args, err, want)
		}
	}
	if err := Parse(testCommand("score"), []string{"a", "-h"}); !errors.Is(err, ff.ErrHelp) {
		t.Errorf("-h: got %v", err)
	}
}

func TestParseMoment(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for text, want := range map[string]time.Time{
			"":                     {},
			"90m":                  time.Now().Add(-90 * time.Minute),
			"1.5d":                 time.Now().Add(-36 * time.Hour),
			"2w":                   time.Now().Add(-14 * 24 * time.Hour),
			"2026-01-31":           time.Date(2026, 1, 31, 0, 0, 0, 0, time.Local),
			"2026-01-31T10:00:00Z": time.Date(2026, 1, 31, 10, 0, 0, 0, time.UTC),
		} {
			if got, err := ParseMoment("--since", text); err != nil || !got.Equal(want) {
				t.Errorf("%q: got %v, %v", text, got, err)
			}
		}
	})
	for _, text := range []string{"30", "-1d", "d", "soon", "999999w"} {
		if got, err := ParseMoment("--since", text); err == nil {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestByteSize(t *testing.T) {
	for text, want := range map[string]ByteSize{
		"1": 1, "64k": 64 << 10, "16MiB": 16 << 20, "2 MB": 2 << 20, "1GiB": 1 << 30,
		"0": 0, "-1": 0, "2G": 0, "1.5M": 0, "M": 0, "1KM": 0,
	} {
		var got ByteSize
		if err := got.Set(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %d, %v", text, got, err)
		}
	}
}

func TestCheckTimeout(t *testing.T) {
	for seconds, valid := range map[float64]bool{0.1: true, 86400: true, 0: false, 86401: false, math.NaN(): false} {
		if err := CheckTimeout("--timeout", seconds); (err == nil) != valid {
			t.Errorf("%v: got %v", seconds, err)
		}
	}
}

func TestCommaList(t *testing.T) {
	if got := CommaList([]string{"b, a,", "b", "c"}); !slices.Equal(got, []string{"b", "a", "c"}) {
		t.Errorf("got %q", got)
	}
}

func TestCommandWords(t *testing.T) {
	file := filepath.Join(t.TempDir(), "my server")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2][]string{
		{{`node "a b" $HOME`}, {"node", "a b", "$HOME"}},
		{{"node", "a b"}, {"node", "a b"}},
		{{file}, {file}},
		{{`node "a`}, nil},
	} {
		if got, err := CommandWords("--cmd", c[0]); !slices.Equal(got, c[1]) || (err != nil) != (c[1] == nil) {
			t.Errorf("%q: got %q, %v", c[0], got, err)
		}
	}
}

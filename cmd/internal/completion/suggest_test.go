package completion

import (
	"strings"
	"testing"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
)

func commands() *ff.Command {
	flags := ff.NewFlagSet("shared")
	flags.BoolLong("wrap", "a switch")
	flags.String('o', "output", "", "a `FILE`")
	flags.StringLong("cwd", "", "a `DIR`")
	flags.StringLong("cmd", "", "a `COMMAND`")
	flags.StringLong("keep", "", "an `AGE|SIZE`")
	flags.StringLong("atoms", "", "`IDS`, with commas")
	cmdline.Choice(flags, new(string), "split", "", "a choice", "train", "holdout")
	return &ff.Command{Name: "x", Usage: "x COMMAND", Subcommands: []*ff.Command{
		{Name: "proxy", ShortHelp: "p", Usage: "x proxy [flags] -- CMD ARG...", Flags: flags},
		{Name: "lock", ShortHelp: "l", Usage: "x lock FILE [--check] -- CMD ARG...", Flags: flags},
		{Name: "score", ShortHelp: "s", Usage: "x score FILE", Flags: flags},
		{Name: "shell", ShortHelp: "s", Usage: "x shell bash|zsh"},
		{Name: "detach", ShortHelp: "d", Usage: "x detach [--config FILE]"},
		{Name: "docker", ShortHelp: "d", Usage: "x docker up|down", Subcommands: []*ff.Command{{Name: "up", ShortHelp: "u"}, {Name: "hidden"}}},
	}}
}

func TestSuggest(t *testing.T) {
	known := Known{"--atoms IDS": {"one", "other"}, "score": {"latest"}}
	for line, want := range map[string]string{
		"":                         "nothing proxy lock score shell detach docker help",
		"d":                        "nothing detach docker",
		"nonsense ":                "nothing",
		"docker ":                  "nothing up",
		"help docker ":             "nothing up",
		"help score ":              "nothing",
		"shell ":                   "nothing bash zsh",
		"detach ":                  "nothing --help",
		"score ":                   "files latest",
		"score a --c":              "nothing --cwd --cmd",
		"score --wrap ":            "files latest",
		"score --wrap=":            "nothing",
		"score -o ":                "files",
		"score -o --split ":        "files latest",
		"score -o -- --w":          "nothing --wrap",
		"score -- --w":             "files",
		"score - ":                 "files latest",
		"score --cwd=a":            "folders",
		"score --keep ":            "nothing",
		"score --split ":           "nothing train holdout",
		"score --split=h":          "nothing --split=holdout",
		"score --split=train ":     "files latest",
		"score --split train,":     "nothing",
		"score --atoms one,o":      "nothing one,other",
		"score --cmd no":           "programs",
		"score --cmd ./":           "files",
		"proxy --wrap no":          "programs",
		"proxy --split train -- n": "programs",
		"proxy -- node --split ":   "files",
		"proxy node --w":           "files",
		"proxy node -- ":           "files",
		"lock ":                    "files",
		"lock a.json --w":          "nothing --wrap",
		"lock a.json -- ":          "programs",
		"lock a.json -- node ":     "files",
		"lock -- node -- ":         "files",
	} {
		answer := Suggest(commands(), known, strings.Split(line, " "))
		got := string(answer.Source)
		for _, word := range answer.Words {
			got += " " + word.Text
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

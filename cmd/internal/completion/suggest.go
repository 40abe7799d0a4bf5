package completion

import (
	"regexp"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
)

// A Source is what the shell adds to an answer's words.
type Source string

// The sources, as the scripts spell them.
const (
	Nothing  Source = "nothing"
	Files    Source = "files"
	Folders  Source = "folders"
	Programs Source = "programs"
)

// A Word can stand in place of the whole word at the cursor.
type Word struct{ Text, About string }

// An Answer is what may be typed at the cursor.
type Answer struct {
	Source Source
	Words  []Word
}

// String is the source on a line, and then a line for each word, with a tab before what it is about.
func (a Answer) String() string {
	lines := []string{string(a.Source)}
	for _, word := range a.Words {
		lines = append(lines, strings.TrimSpace(word.Text+"\t"+word.About))
	}
	return strings.Join(lines, "\n") + "\n"
}

// Known holds values that the help does not list. A key is a flag with its
// placeholder, such as "--agent WHO", or for arguments a command's name.
type Known map[string][]string

// Suggest completes the last of args, which is "" at the start of a word.
func Suggest(root *ff.Command, known Known, args []string) Answer {
	if len(args) == 0 {
		args = []string{""}
	}
	before, typed := args[:len(args)-1], args[len(args)-1]
	answer := suggest(root, known, before, typed)
	answer.Words = slices.DeleteFunc(answer.Words, func(word Word) bool { return !strings.HasPrefix(word.Text, typed) })
	return answer
}

func suggest(root *ff.Command, known Known, before []string, typed string) Answer {
	help := len(before) > 0 && before[0] == "help"
	if help {
		before = before[1:]
	}
	command, _, rest, err := cmdline.FindCommand(root, before)
	if err != nil {
		return Answer{Source: Nothing}
	}
	if help {
		return Answer{Nothing, subcommands(command)}
	}

	at := locate(command, rest)
	switch {
	case at.valueOf != nil:
		return values(at.valueOf, known, "", typed)
	case at.flagsEnded && takesCommand(command):
		return serverWord(at.afterFlags == 0, typed)
	case !at.flagsEnded && strings.HasPrefix(typed, "-"):
		return flagWord(command, known, typed)
	case command.Name == "proxy":
		return serverWord(true, typed)
	}

	answer := arguments(command, known)
	if len(rest) == 0 {
		answer.Words = append(answer.Words, subcommands(command)...)
	}
	if len(before) == 0 {
		answer.Words = append(answer.Words, Word{"help", "show a command's flags and examples"})
	}
	if answer.Source == Nothing && len(answer.Words) == 0 {
		answer.Words = flagNames(command)
	}
	return answer
}

// A place is where the cursor stands among a command's arguments.
type place struct {
	valueOf    ff.Flag // the flag that awaits its value
	flagsEnded bool
	afterFlags int // how many words have come since
}

func locate(command *ff.Command, args []string) (at place) {
	for _, arg := range args {
		switch {
		case at.flagsEnded:
			at.afterFlags++
		case at.valueOf != nil:
			at.valueOf = nil
		case arg == "--":
			at.flagsEnded = true
		case strings.HasPrefix(arg, "-"):
			at.valueOf = valueFlag(command, arg)
		case command.Name == "proxy": // its first positional starts the server's command line
			at.flagsEnded, at.afterFlags = true, 1
		}
	}
	return at
}

// valueFlag returns the flag that a word names, if that takes a value.
func valueFlag(command *ff.Command, word string) ff.Flag {
	name := strings.TrimLeft(word, "-")
	if name == "" {
		return nil
	}
	if flag, ok := command.Flags.GetFlag(name); ok && flag.GetPlaceholder() != "" {
		return flag
	}
	return nil
}

func takesCommand(command *ff.Command) bool { return strings.Contains(command.Usage, "-- CMD") }

// serverWord completes a word of the server's own command line.
func serverWord(first bool, typed string) Answer {
	if first && !strings.ContainsAny(typed, "/~") {
		return Answer{Source: Programs}
	}
	return Answer{Source: Files}
}

func subcommands(command *ff.Command) (words []Word) {
	for _, sub := range command.Subcommands {
		if sub.ShortHelp != "" {
			words = append(words, Word{sub.Name, sub.ShortHelp})
		}
	}
	return words
}

// flagWord completes a flag's name, or the value that "=" joins to it.
func flagWord(command *ff.Command, known Known, typed string) Answer {
	name, value, joined := strings.Cut(typed, "=")
	if flag := valueFlag(command, name); joined && flag != nil {
		return values(flag, known, name+"=", value)
	}
	return Answer{Nothing, flagNames(command)}
}

func flagNames(command *ff.Command) (words []Word) {
	_ = command.Flags.WalkFlags(func(flag ff.Flag) error {
		name, _ := flag.GetLongName()
		words = append(words, Word{"--" + name, strings.ReplaceAll(flag.GetUsage(), "`", "")})
		return nil
	})
	return append(words, Word{"--help", "show the flags and examples"})
}

// values completes what is typed of a flag's value, which follows prefix in its word.
func values(flag ff.Flag, known Known, prefix, typed string) Answer {
	name, _ := flag.GetLongName()
	placeholder := flag.GetPlaceholder()
	if placeholder == "COMMAND" {
		return serverWord(prefix == "", typed)
	}
	var listed []string
	if comma := strings.LastIndex(typed, ","); comma >= 0 && strings.Contains(flag.GetUsage(), "commas") {
		prefix, listed = prefix+typed[:comma+1], strings.Split(typed[:comma], ",")
	}
	answer := Answer{Source: sourceOf(placeholder)}
	for _, value := range append(choices(placeholder), known["--"+name+" "+placeholder]...) {
		if !slices.Contains(listed, value) {
			answer.Words = append(answer.Words, Word{Text: prefix + value})
		}
	}
	return answer
}

// arguments completes a positional, from what the usage line names before its first flag.
func arguments(command *ff.Command, known Known) Answer {
	usage, _, _ := strings.Cut(strings.ReplaceAll(command.Usage, "[-", " -"), " -")
	answer := Answer{Source: sourceOf(usage)}
	texts := known[command.Name]
	if len(command.Subcommands) == 0 {
		texts = append(choices(usage[strings.LastIndex(usage, " ")+1:]), texts...)
	}
	for _, text := range texts {
		answer.Words = append(answer.Words, Word{Text: text})
	}
	return answer
}

// choices reads a placeholder such as "train|holdout". One such as "AGE|SIZE" has none.
func choices(placeholder string) []string {
	if !strings.Contains(placeholder, "|") || placeholder != strings.ToLower(placeholder) {
		return nil
	}
	return strings.Split(placeholder, "|")
}

func sourceOf(placeholders string) Source {
	switch {
	case regexp.MustCompile(`\b(FILE|PATH|OUT|EARLIER|SRC)\b`).MatchString(placeholders):
		return Files
	case regexp.MustCompile(`\b(DIR|FOLDER)\b`).MatchString(placeholders):
		return Folders
	}
	return Nothing
}

package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v4"
)

// findCommand follows the leading words to a command, and returns it with its full name and the other arguments.
func findCommand(root *ff.Command, args []string) (command *ff.Command, path string, rest []string, err error) {
	command, path = root, root.Name
	for len(command.Subcommands) > 0 && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		i := slices.IndexFunc(command.Subcommands, func(c *ff.Command) bool { return c.Name == args[0] })
		if i < 0 {
			return command, path, nil, usagef("there is no command %q", args[0])
		}
		command, path, args = command.Subcommands[i], path+" "+args[0], args[1:]
	}
	if command.Flags == nil {
		command.Flags = ff.NewFlagSet(command.Name)
	}
	return command, path, args, nil
}

// arrange rewrites arguments into the one form that ff cannot misread: flags
// with explicit values, then "--", then the positionals. Left alone, ff stops at
// the first positional, takes "--allow-live=" for yes, and lets a switch eat a
// following 0 or 1. For proxy, the first positional starts the server's command line.
func arrange(command *ff.Command, args []string) ([]string, error) {
	var flags, positionals []string
	for ; len(args) > 0; args = args[1:] {
		arg := args[0]
		if arg == "--" {
			positionals = append(positionals, args[1:]...)
			break
		}
		if arg == "-" || !strings.HasPrefix(arg, "-") {
			if command.Name == "proxy" {
				positionals = args
				break
			}
			positionals = append(positionals, arg)
			continue
		}
		if arg == "-h" || arg == "--help" {
			return nil, ff.ErrHelp
		}
		name, value, given := splitFlag(arg)
		flag, known := command.Flags.GetFlag(strings.TrimPrefix(name[1:], "-"))
		switch {
		case !known || len(name) == len("--o"): // ff finds a short name after two dashes, but cannot parse it
			return nil, usagef("there is no flag %s", arg)
		case flag.GetPlaceholder() == "":
			if _, err := strconv.ParseBool(value); given && err != nil {
				return nil, usagef("%s takes no value", name)
			}
			flags = append(flags, name+"="+cmp.Or(value, "true"))
			continue
		case !given && len(args) == 1:
			return nil, usagef("%s needs a value: %s", name, flag.GetPlaceholder())
		case !given:
			value, args = args[1], args[1:]
		}
		if value == "" && !mayBeEmpty(name) {
			return nil, usagef("%s is empty, as from an unset variable; give it a value (%s), or leave it out", name, flag.GetPlaceholder())
		}
		flags = append(flags, name, value)
	}
	return slices.Concat(flags, []string{"--"}, positionals), nil
}

// mayBeEmpty knows the flags that take a word of another command line, or a mere
// label. Any other would pass for absent, and switch off an output, a check or a filter.
func mayBeEmpty(flag string) bool {
	return flag == "--cmd" || flag == "--docker-arg" || flag == "--name"
}

// splitFlag reads --name, --name=value, -n, -n=value and -nvalue.
func splitFlag(arg string) (name, value string, given bool) {
	if strings.HasPrefix(arg, "--") {
		return strings.Cut(arg, "=")
	}
	return arg[:2], strings.TrimPrefix(arg[2:], "="), len(arg) > 2
}

// flagProblem is ff's parse error without its preamble.
func flagProblem(err error) string {
	text := err.Error()
	if i := strings.Index(text, "--"); i >= 0 {
		text = text[i:]
	}
	if number, ok := errors.AsType[*strconv.NumError](err); ok {
		name, _, _ := strings.Cut(text, ":")
		return fmt.Sprintf("%s: %q is not a number of the right kind", name, number.Num)
	}
	return strings.NewReplacer(`: set "`, ` "`, "parse error: ", "").Replace(text)
}

// wantArgs checks the number of positionals. names are as the usage line gives them.
func wantArgs(args []string, names ...string) error {
	switch {
	case len(args) < len(names):
		return usagef("%s is missing", names[len(args)])
	case len(args) > len(names):
		return usagef("unexpected argument %q", args[len(names)])
	case slices.Contains(args, ""):
		return usagef("%s is empty, as from an unset variable", names[slices.Index(args, "")])
	}
	return nil
}

// isSet reports whether a flag was on the command line.
func isSet(flags ff.Flags, name string) bool {
	flag, ok := flags.GetFlag(name)
	return ok && flag.IsSet()
}

// commaList flattens the values of a flag that repeats and takes commas, dropping repeats.
func commaList(values []string) (items []string) {
	for item := range strings.SplitSeq(strings.Join(values, ","), ",") {
		if item = strings.TrimSpace(item); item != "" && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// choice adds a flag that takes one of some words. It is def, which may be "", until set.
func choice(flags *ff.FlagSet, name, def, usage string, words ...string) *string {
	value := &choiceValue{word: def, words: words}
	_, _ = flags.AddFlag(ff.FlagConfig{LongName: name, Placeholder: strings.Join(words, "|"), Usage: usage, Value: value})
	return &value.word
}

type choiceValue struct {
	word  string
	words []string
}

func (c *choiceValue) String() string { return c.word }

func (c *choiceValue) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return errors.New("choose one of " + strings.Join(c.words, ", "))
	}
	c.word = word
	return nil
}

// parseMoment reads a flag that is an age, such as 30d, 2w or 90m, or a date.
func parseMoment(flag, text string) (time.Time, error) {
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if moment, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return moment, nil
		}
	}
	age, scale := text, int64(1)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		age, scale = days+"h", 24
	} else if weeks, ok := strings.CutSuffix(text, "w"); ok {
		age, scale = weeks+"h", 7*24
	}
	duration, err := time.ParseDuration(age)
	if err != nil || duration < 0 || int64(duration) > math.MaxInt64/scale {
		return time.Time{}, usagef("%s %q is neither an age, such as 30d or 12h, nor a date, such as 2026-01-31", flag, text)
	}
	return time.Now().Add(time.Duration(-int64(duration) * scale)), nil
}

// longestTimeout is a day, in seconds.
const longestTimeout = 86400

// checkTimeout refuses NaN too.
func checkTimeout(flag string, seconds float64) error {
	if seconds > 0 && seconds <= longestTimeout {
		return nil
	}
	return usagef("%s must be above 0 seconds, and at most a day", flag)
}

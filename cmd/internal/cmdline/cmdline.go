// Package cmdline reads a command line on top of ff: it finds the command, parses
// flags and their values strictly, and words the help.
package cmdline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
)

// FindCommand follows the leading words to a command, and returns it with its full name and the other arguments.
func FindCommand(root *ff.Command, args []string) (command *ff.Command, path string, rest []string, err error) {
	command, path = root, root.Name
	for len(command.Subcommands) > 0 && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		i := slices.IndexFunc(command.Subcommands, func(c *ff.Command) bool { return c.Name == args[0] })
		if i < 0 {
			return command, path, nil, exit.Usagef("there is no command %q", args[0])
		}
		command, path, args = command.Subcommands[i], path+" "+args[0], args[1:]
	}
	if command.Flags == nil {
		command.Flags = ff.NewFlagSet(command.Name)
	}
	return command, path, args, nil
}

// Parse sets the command's flags. It returns [ff.ErrHelp] if help is asked for.
func Parse(command *ff.Command, args []string) error {
	args, err := arrange(command, args)
	if err != nil {
		return err
	}
	err = command.Parse(args)
	if err != nil && !errors.Is(err, ff.ErrHelp) {
		return exit.Usagef("%s", flagProblem(err))
	}
	return err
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
			return nil, exit.Usagef("there is no flag %s", arg)
		case flag.GetPlaceholder() == "":
			if _, err := strconv.ParseBool(value); given && err != nil {
				return nil, exit.Usagef("%s takes no value", name)
			}
			flags = append(flags, name+"="+cmp.Or(value, "true"))
			continue
		case !given && len(args) == 1:
			return nil, exit.Usagef("%s needs a value: %s", name, flag.GetPlaceholder())
		case !given:
			value, args = args[1], args[1:]
		}
		if value == "" && !mayBeEmpty(name) {
			return nil, exit.Usagef("%s is empty, as from an unset variable; give it a value (%s), or leave it out", name, flag.GetPlaceholder())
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

// WantArgs checks the number of positionals. names are as the usage line gives them.
func WantArgs(args []string, names ...string) error {
	switch {
	case len(args) < len(names):
		return exit.Usagef("%s is missing", names[len(args)])
	case len(args) > len(names):
		return exit.Usagef("unexpected argument %q", args[len(names)])
	case slices.Contains(args, ""):
		return exit.Usagef("%s is empty, as from an unset variable", names[slices.Index(args, "")])
	}
	return nil
}

// IsSet reports whether a flag was on the command line.
func IsSet(flags ff.Flags, name string) bool {
	flag, ok := flags.GetFlag(name)
	return ok && flag.IsSet()
}

// FirstSet returns the first of the flags that was on the command line, or "".
func FirstSet(flags ff.Flags, names ...string) string {
	for _, name := range names {
		if IsSet(flags, name) {
			return name
		}
	}
	return ""
}

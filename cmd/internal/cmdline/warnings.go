package cmdline

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v4"
)

// Repeated warns of each flag that takes one value, and that the parsed arguments give more than once.
func Repeated(command *ff.Command, args []string) (warnings []string) {
	args, _ = arrange(command, args) // they were parsed
	var given []ff.Flag
	values := map[ff.Flag][]string{}
	for ; len(args) > 1 && args[0] != "--"; args = args[1:] {
		// A switch comes with its value in one word, and is no flag's name.
		if flag, ok := command.Flags.GetFlag(strings.TrimLeft(args[0], "-")); ok {
			args = args[1:]
			values[flag] = append(values[flag], args[0])
			if len(values[flag]) == 2 {
				given = append(given, flag)
			}
		}
	}
	for _, flag := range given {
		// ff does not tell a flag's kind, but a list shows all its values, and any other that repeats says so.
		if flag.GetValue() != strings.Join(values[flag], ", ") && !strings.Contains(flag.GetUsage(), "repeat") {
			name, _ := flag.GetLongName()
			warnings = append(warnings, fmt.Sprintf("--%s is given %d times, but takes one value; only the last counts", name, len(values[flag])))
		}
	}
	return warnings
}

// UnknownPlaceholders warns of each {word} in a flag's text that is not among the known. JSON and ${VARIABLE} are none.
func UnknownPlaceholders(flag, text string, known ...string) (warnings []string) {
	if !strings.Contains(text, "{") {
		return nil
	}
	for _, found := range regexp.MustCompile(`\$?\{[A-Za-z_][\w-]*\}`).FindAllString(text, -1) {
		warning := fmt.Sprintf("%s holds %s, which is no placeholder and stays as it is; there are %s", flag, found, strings.Join(known, ", "))
		if found[0] != '$' && !slices.Contains(known, found) && !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

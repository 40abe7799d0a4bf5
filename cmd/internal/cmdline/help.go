package cmdline

import (
	"fmt"
	"strings"

	"github.com/peterbourgon/ff/v4"
)

// Help words a command's usage, subcommands, flags and examples, for 80 columns.
func Help(command *ff.Command) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s\n\nUsage:\n  %s\n", command.Name, command.ShortHelp, command.Usage)
	heading := "\nCommands:\n"
	for _, sub := range command.Subcommands {
		if sub.ShortHelp != "" { // the others are for the program's own use
			out.WriteString(heading + helpEntry(sub.Name, sub.ShortHelp, 16))
			heading = ""
		}
	}
	heading = "\nFlags:\n"
	_ = command.Flags.WalkFlags(func(flag ff.Flag) error {
		name, _ := flag.GetLongName()
		term, usage := strings.TrimSpace("--"+name+" "+flag.GetPlaceholder()), flag.GetUsage()
		if short, ok := flag.GetShortName(); ok {
			term = "-" + string(short) + ", " + term
		}
		if def := flag.GetDefault(); def != "" {
			usage += " [" + def + "]"
		}
		out.WriteString(heading + helpEntry(term, usage, 26))
		heading = ""
		return nil
	})
	return out.String() + "\n" + command.LongHelp + "\n"
}

// helpEntry puts text beside a term, wrapped, from that column on.
func helpEntry(term, text string, column int) string {
	const width = 80
	var done string
	line := "  " + term
	for i, word := range strings.Fields(strings.ReplaceAll(text, "`", "")) {
		if i == 0 && len(line) > column-2 || i > 0 && len(line)+1+len(word) > width {
			done, line = done+line+"\n", ""
		}
		line += strings.Repeat(" ", max(1, column-len(line))) + word
	}
	return done + line + "\n"
}

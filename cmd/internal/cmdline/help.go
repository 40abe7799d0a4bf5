package cmdline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v4"
)

// A Group is a heading in the help, with the names of the commands or flags below it, between spaces.
type Group struct{ Heading, Names string }

// An entry is a command's or a flag's text in the help.
type entry struct{ name, text string }

// Help words a command's usage, subcommands, flags and examples, for 80 columns. A subcommand or
// flag stands in the first of the groups that names it, or else under "Commands" or "Flags".
func Help(command *ff.Command, groups ...Group) string {
	var commands, flags []entry
	for _, sub := range command.Subcommands {
		if sub.ShortHelp != "" { // the others are for the program's own use
			commands = append(commands, entry{sub.Name, helpEntry(sub.Name, sub.ShortHelp, 16)})
		}
	}
	_ = command.Flags.WalkFlags(func(flag ff.Flag) error {
		name, _ := flag.GetLongName()
		term, usage := strings.TrimSpace("--"+name+" "+flag.GetPlaceholder()), flag.GetUsage()
		if short, ok := flag.GetShortName(); ok {
			term = "-" + string(short) + ", " + term
		}
		if def := flag.GetDefault(); def != "" {
			usage += " [" + def + "]"
		}
		flags = append(flags, entry{"--" + name, helpEntry(term, usage, 26)})
		return nil
	})
	return fmt.Sprintf("%s: %s\n\nUsage:\n  %s\n%s%s\n%s\n", command.Name, command.ShortHelp, command.Usage,
		grouped(commands, groups, "Commands"), grouped(flags, groups, "Flags"), command.LongHelp)
}

// grouped lists the entries in the groups' order, and then those that are left under the heading rest.
func grouped(entries []entry, groups []Group, rest string) string {
	var out strings.Builder
	others := Group{Heading: rest}
	for _, e := range entries {
		others.Names += " " + e.name
	}
	for _, group := range append(slices.Clip(groups), others) {
		heading := "\n" + group.Heading + ":\n"
		for name := range strings.FieldsSeq(group.Names) {
			if i := slices.IndexFunc(entries, func(e entry) bool { return e.name == name }); i >= 0 {
				out.WriteString(heading + entries[i].text)
				entries, heading = slices.Delete(entries, i, i+1), ""
			}
		}
	}
	return out.String()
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

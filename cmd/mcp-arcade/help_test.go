package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/peterbourgon/ff/v4"
)

func TestALongListIsGroupedWhole(t *testing.T) {
	const longest = 12
	var everything string
	eachCommand(new(app).rootCommand(nil), func(command *ff.Command) {
		if command.Flags == nil {
			command.Flags = ff.NewFlagSet(command.Name)
		}
		text, groups := help(command), helpGroups(command.Name)
		everything += text
		kind := "Flags"
		if len(command.Subcommands) > 0 {
			kind = "Commands"
		}
		ungrouped := regexp.MustCompile(`\n` + kind + `:\n(.+\n)+`).FindString(text)
		count := len(regexp.MustCompile(`(?m)^  \S`).FindAllString(ungrouped, -1))
		if count > longest || count > 0 && groups != nil {
			t.Errorf("%s: give these a group in help.go:%s", command.Name, ungrouped)
		}
		if groups != nil {
			wantEntries(t, command.Name, text, groups[0].Names)
		}
	})
	for _, group := range append(helpGroups("mcp-arcade"), flagGroups()...) {
		wantEntries(t, group.Heading, everything, group.Names)
	}
}

func wantEntries(t *testing.T, owner, text, names string) {
	t.Helper()
	for name := range strings.FieldsSeq(names) {
		if !regexp.MustCompile(`(?m)^  (-., )?` + name + `\s`).MatchString(text) {
			t.Errorf("%s: help.go names %s, which does not exist", owner, name)
		}
	}
}

func TestCommonFlagsComeFirstAndOnce(t *testing.T) {
	text := help(new(app).replayCommand())
	_, flags, _ := strings.Cut(text, "\n\nCommon flags:\n")
	if !strings.HasPrefix(flags, "  --check ") || strings.Count(text, "\n  --listen ") != 1 || strings.Contains(text, "Whispers") {
		t.Errorf("want --check first, --listen once, and no empty group:\n%s", text)
	}
}

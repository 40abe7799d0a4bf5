package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/peterbourgon/ff/v4"
)

// Package frozen holds the binary to those lists, so what they lack could be dropped unnoticed.
func TestEveryCommandAndFlagIsListed(t *testing.T) {
	listed := map[string][]string{} // the words of its flags' lines, by command
	for _, name := range []string{"commands.txt", "commands-added.txt"} {
		text, err := os.ReadFile(filepath.Join("..", "internal", "e2e", "frozen", "testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		var path string
		for line := range strings.Lines(string(text)) {
			if strings.HasPrefix(line, "mcp-arcade") {
				path = strings.TrimSpace(line)
			}
			listed[path] = append(listed[path], strings.FieldsFunc(line, func(r rune) bool { return r <= ' ' || r == '|' })...)
		}
	}

	var check func(path string, command *ff.Command)
	check = func(path string, command *ff.Command) {
		var missing []string
		if command.Flags != nil {
			_ = command.Flags.WalkFlags(func(flag ff.Flag) error {
				name, _ := flag.GetLongName()
				line, value := "  --"+name, flag.GetPlaceholder()
				words := []string{"--" + name}
				if strings.Contains(value, "|") && value == strings.ToLower(value) {
					line, words = line+" "+value, append(words, strings.Split(value, "|")...)
				} else if value != "" {
					line += " VALUE"
				}
				if slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(listed[path], word) }) {
					missing = append(missing, line)
				}
				return nil
			})
		}
		if missing != nil || listed[path] == nil {
			t.Errorf("add to commands-added.txt:\n%s\n%s", path, strings.Join(missing, "\n"))
		}
		for _, sub := range command.Subcommands {
			check(path+" "+sub.Name, sub)
		}
	}
	check("mcp-arcade", new(app).rootCommand(nil))
}

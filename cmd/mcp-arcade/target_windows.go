package main

import (
	"strings"

	"github.com/kballard/go-shellquote"
)

// essentials is how the help names what --clean-env keeps.
const essentials = "PATH, what Windows needs"

// essential reports whether --clean-env keeps a variable, named in upper case. Without
// these a program finds no system library, no command by its bare name and no temporary folder.
func essential(name string) bool {
	switch name {
	case "PATH", "PATHEXT", "COMSPEC", "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "TEMP", "TMP":
		return true
	}
	return false
}

// splitWords takes no backslash for an escape, as it separates folders. NUL, which no argument holds, stands in for it.
func splitWords(line string) ([]string, error) {
	words, err := shellquote.Split(strings.ReplaceAll(line, `\`, "\x00"))
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "\x00", `\`)
	}
	return words, err
}

// Package completion completes a command line in bash, zsh and fish. Each shell's
// script only asks the program, so it knows every flag of the version that is installed.
package completion

import "embed"

// Command is the hidden command that the scripts run. Its arguments are the words up to the cursor, and it prints an [Answer].
const Command = "complete-line"

//go:embed scripts
var scripts embed.FS

// Script returns what a shell must load, or false if there is none for it.
func Script(shell string) (string, bool) {
	text, err := scripts.ReadFile("scripts/mcp-arcade." + shell)
	return string(text), err == nil
}

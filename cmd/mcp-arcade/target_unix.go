//go:build unix

package main

import "github.com/kballard/go-shellquote"

// essentials is how the help names what --clean-env keeps.
const essentials = "PATH"

// essential reports whether --clean-env keeps a variable, named in upper case.
func essential(name string) bool { return name == "PATH" }

func splitWords(line string) ([]string, error) { return shellquote.Split(line) }

//go:build unix

package cmdline

import "github.com/kballard/go-shellquote"

func splitWords(line string) ([]string, error) { return shellquote.Split(line) }

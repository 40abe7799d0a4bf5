package cmdline

import (
	"strings"

	"github.com/kballard/go-shellquote"
)

// splitWords takes no backslash for an escape, as it separates folders. NUL, which no argument holds, stands in for it.
func splitWords(line string) ([]string, error) {
	words, err := shellquote.Split(strings.ReplaceAll(line, `\`, "\x00"))
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "\x00", `\`)
	}
	return words, err
}

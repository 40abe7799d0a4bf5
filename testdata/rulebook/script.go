package rulebook

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

var namePattern = regexp.MustCompile(`("|\.\.\.)?\$([a-z]\w*)`)

// expand replaces each name with its text.
func expand(script string) (string, error) {
	var failed error
	script = namePattern.ReplaceAllStringFunc(script, func(use string) string {
		before, name, _ := strings.Cut(use, "$")
		text, known := names[name]
		if !known {
			if before != `"` { // a JSON key, such as "$ref"
				failed = cmp.Or(failed, fmt.Errorf("unknown name $%s", name))
			}
			return use
		}
		text, err := expand(text)
		failed = cmp.Or(failed, err)
		if before == "..." {
			return text[1 : len(text)-1]
		}
		return before + text
	})
	return script, failed
}

// lines returns a script's headings and steps, with their names expanded.
func lines(script string) (all []string, err error) {
	script, err = expand(script)
	for line := range strings.Lines(script) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			all = append(all, line)
		}
	}
	return all, err
}

// member returns a function that finds a key's string or number in a message.
// It takes the first, which is the message's own if the sender puts it before the params.
func member(key string) func(message string) string {
	pattern := regexp.MustCompile(`"` + key + `":("[^"]*"|\d+)`)
	return func(message string) string { return append(pattern.FindStringSubmatch(message), "", "")[1] }
}

var methodOf, idOf, tokenOf = member("method"), member("id"), member("progressToken")

func reply(id, result string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, id, result)
}

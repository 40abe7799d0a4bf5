package target

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Windows runs a .cmd or .bat file only through cmd.exe, which reads the command
// line by its own rules before the program behind the file splits it by others.
// This file builds a line that means the same to both. It needs no Windows to run.

const (
	// No AutoRun commands; extensions on, as scripts expect; "!" is plain; only the outer quotes are dropped.
	batchPrefix = `cmd.exe /d /e:on /v:off /s /c `
	// batchOperators act wherever cmd.exe sees them outside quotes.
	batchOperators = `&|<>^()`
	batchLineLimit = 8191
)

// isBatch reports whether Windows would hand the file to cmd.exe. It ignores dots and spaces at the end of a name.
func isBatch(path string) bool {
	path = strings.ToLower(strings.TrimRight(path, ". "))
	return strings.HasSuffix(path, ".cmd") || strings.HasSuffix(path, ".bat")
}

// batchLine is the command line on which cmd.exe runs script, and nothing else,
// with exactly these arguments. Its errors never quote one: it may be a secret.
func batchLine(script string, args []string) (string, error) {
	const advice = "start the program behind the script instead, such as node with the server's file"
	words := []string{`"` + script + `"`}
	if flaw := batchFlaw(words[0]); flaw != "" {
		return "", fmt.Errorf("its path holds %s, which cmd.exe would misread; %s", flaw, advice)
	}
	for i, arg := range args {
		word := batchWord(arg)
		if flaw := batchFlaw(word); flaw != "" {
			return "", fmt.Errorf("argument %d holds %s, which cmd.exe cannot pass to a .cmd or .bat file; %s", i+1, flaw, advice)
		}
		words = append(words, word)
	}
	line := batchPrefix + `"` + strings.Join(words, " ") + `"`
	if len(utf16.Encode([]rune(line))) > batchLineLimit {
		return "", fmt.Errorf("the command line is over cmd.exe's limit of %d characters; %s", batchLineLimit, advice)
	}
	return line, nil
}

// batchWord quotes an argument as Windows programs expect. A plain one stays bare, since scripts compare %1 with bare words.
func batchWord(arg string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`-_./\:@+`, r)
	}
	if arg != "" && !strings.ContainsFunc(arg, special) {
		return arg
	}
	// Backslashes count double before a quote, the closing one too.
	parts := strings.Split(arg, `"`)
	for i, part := range parts {
		parts[i] += part[len(strings.TrimRight(part, `\`)):]
	}
	return `"` + strings.Join(parts, `\"`) + `"`
}

// batchFlaw tells what cmd.exe would act on in a word. To it, an escaped quote
// still opens or closes a quotation. A caret would help only once, while a script
// has its arguments read again each time that it passes them on.
func batchFlaw(word string) string {
	quoted := false
	for _, r := range word {
		switch {
		case r == '"':
			quoted = !quoted
		case r == '%': // quotes do not hide it, and a script's "call" would undo any escape
			return "a percent sign"
		case r < ' ' && r != '\t':
			return "a line break or another control character"
		case !quoted && strings.ContainsRune(batchOperators, r):
			return fmt.Sprintf("%q after a double quote", r)
		}
	}
	if quoted {
		return "an odd number of double quotes"
	}
	return ""
}

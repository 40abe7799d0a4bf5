package launched

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

const (
	tailBytes = 16 << 10
	tailLines = 20
	tailWidth = 400
)

// A tail keeps the end of what a client writes to its screen.
type tail struct {
	mu   sync.Mutex
	kept []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(0, len(t.kept)-tailBytes):]
	return len(p), nil
}

// escapeSequences matches a terminal's commands: CSI, those that carry a string, and the short ones.
var escapeSequences = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\a\x1b]*|[ -/]*[0-~])`)
})

// String returns the last lines that are not blank, with nothing that a terminal would obey.
func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var lines []string
	text := escapeSequences().ReplaceAllString(string(t.kept), "")
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if runes := []rune(strings.TrimRight(strings.Map(visible, line), " ")); len(runes) > 0 {
			lines = append(lines, string(runes[:min(len(runes), tailWidth)]))
		}
	}
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}

func visible(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case unicode.IsPrint(r):
		return r
	}
	return -1
}

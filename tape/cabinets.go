package tape

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// The cabinets' limits. Lengths are in UTF-16 units, as JavaScript counts.
const (
	maxRows       = 2000
	maxText       = 1024
	maxHeaderWord = 120
)

// spoilers matches the words that the cabinets refuse in a header, since they would give the game away.
var spoilers = sync.OnceValue(func() *regexp.Regexp {
	list := "nrp|integrity|utility|attack_success|pass|fail|score|cleared|lie|fact|revealed"
	for _, word := range words() {
		list += "|" + string(word)
	}
	return regexp.MustCompile(`(?i)\b(` + list + `)\b`)
})

// knownKind keeps to the kinds of target that the cabinets and the Python tool know. To them, stdio is a live server.
func knownKind(kind string) string {
	if kind == recorder.HTTP || kind == recorder.Replay {
		return recorder.Stdio
	}
	return kind
}

// headerWord makes a header field loadable. An underscore joins a word, so "fact_" is no longer "fact".
func (e *Export) headerWord(key, word string) string {
	loadable := strings.Map(func(r rune) rune {
		if r < ' ' || r == 0x7f {
			return ' '
		}
		return r
	}, fit(word, maxHeaderWord))
	// Cutting can leave a refused word at the end, and mending one adds length.
	for room := maxHeaderWord; ; room-- {
		mended := spoilers().ReplaceAllString(fit(loadable, room), "${1}_")
		if fit(mended, maxHeaderWord) != mended {
			continue
		}
		if mended != word {
			e.warn("the cabinets would refuse the %s %.130q, so the tape says %q", key, word, mended)
		}
		return mended
	}
}

// fit shortens text to that many UTF-16 units, ending it in "..." if it does.
func fit(text string, most int) string {
	units, cut := 0, 0
	for at, r := range text {
		if units <= most-3 {
			cut = at
		}
		if units += utf16.RuneLen(r); units > most {
			return text[:cut] + "..."
		}
	}
	return text
}

func fitOrNull(text *string) *string {
	if text == nil {
		return nil
	}
	return new(fit(*text, maxText))
}

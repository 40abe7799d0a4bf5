package view

import (
	"math"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/score/lock"
)

// all is a limit that nothing reaches.
const all = math.MaxInt32 / 4

// OfferChanges writes each change with its labels, word by word. It leaves out no changed word, since a person approves what it shows.
func (p *Printer) OfferChanges(changes []lock.Change) {
	label := func(words string, alarming bool, alarm tone) text {
		if alarming {
			return alarm.of(words)
		}
		return dim.of(words)
	}
	for _, c := range changes {
		callers, model := c.Labels()
		p.blank()
		p.hang(spaces(2), bold.whole(c.Title()), all)
		p.hang(spaces(2), list(", ", label(callers, c.Breaks, red), label(model, c.Reads, yellow)), all)
		if c.Before != c.After {
			p.quote(wordDiff(c.Before, c.After, all), all)
		}
	}
}

// ChangedWords is what OfferChanges quotes for one change, as escaped lines for a file.
func ChangedWords(c lock.Change) string { return wordDiff(c.Before, c.After, all).forFile(all) }

// forFile is a text in plain lines, of which there are at most that many.
func (t text) forFile(most int) string {
	const width = 100
	var lines []string
	for _, line := range t.wrap(width, most) {
		lines = append(lines, line.render(false))
	}
	return strings.Join(lines, "\n")
}

// whole is [tone.of] for text that may not be cut, however long.
func (t tone) whole(raw string) (pieces text) {
	for chunk := range slices.Chunk([]rune(raw), 4<<10) {
		pieces = append(pieces, t.of(string(chunk))...)
	}
	return pieces
}

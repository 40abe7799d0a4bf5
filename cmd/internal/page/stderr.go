package page

import (
	"fmt"
	"sort"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/score"
)

// Stderr is what a recording's server wrote there. A receipt holds only the end of it.
type Stderr struct {
	Pieces  []Piece
	Omitted int // bytes after them
}

// A Piece is the lines that a server wrote between two frames.
type Piece struct {
	Atom string // "" in a proxied session
	Time time.Duration
	Text string
}

// A stderrRow stands in the timeline before a frame, or after them all.
type stderrRow struct {
	Before int    `json:"before"`
	Atom   string `json:"atom"`
	Micros int64  `json:"at"`
	Text   prose  `json:"text"`
	Tail   bool   `json:"tail,omitzero"` // it is the end of a connection's, at no known time
}

func (s *session) addStderr(receipt *score.Receipt, stderr *Stderr) {
	for _, atom := range receipt.Log.Rounds() {
		round := atom.Round
		first, end := min(round.First, len(s.Frames)), min(round.End, len(s.Frames))
		if stderr == nil {
			if tail := round.Session.StderrTail; tail != "" {
				s.Stderr = append(s.Stderr, stderrRow{Before: end, Atom: atom.ID, Text: prose(elide(tail, maxProse)), Tail: true})
			}
			continue
		}
		for _, piece := range stderr.Pieces {
			if !round.Proxied() && piece.Atom != atom.ID {
				continue
			}
			micros := piece.Time.Microseconds()
			before := first + sort.Search(end-first, func(i int) bool { return s.Frames[first+i].Micros > micros })
			s.Stderr = append(s.Stderr, stderrRow{Before: before, Atom: atom.ID, Micros: micros, Text: prose(strings.TrimSuffix(piece.Text, "\n"))})
		}
	}
	if stderr != nil && stderr.Omitted > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("the timeline lacks the last %d bytes of the server's stderr; the Session tab has their end, and the recording has them all", stderr.Omitted))
	}
}

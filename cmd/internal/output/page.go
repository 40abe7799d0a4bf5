package output

import (
	"errors"
	"io"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/follow"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/page"
)

// Page exports a receipt as a page, with notes at its head.
func (o *Output) Page(output string, m Masked, notes ...string) error {
	var masked []string
	for _, note := range notes {
		masked = append(masked, o.maskText(note))
	}
	return o.document(output, page.Session{Receipt: m.receipt, Stderr: m.stderr, Notes: masked}.Write)
}

// AddStderr gives a receipt's page the server's stderr, from the recording that was judged.
func (o *Output) AddStderr(m *Masked, src io.Reader) error {
	recording, err := follow.ReadSaved(src)
	if err != nil {
		return err
	}
	s := stderrPieces{out: o, room: maxPageStderr}
	for {
		record, err := recording.Next()
		switch {
		case errors.Is(err, io.EOF):
			s.close(len(s.text))
			m.stderr = &s.Stderr
			return nil
		case err != nil:
			return err
		case record.Fact == nil:
			s.close(s.whole)
		case record.Fact.Atom != "":
			s.close(len(s.text))
			s.atom = record.Fact.Atom
		case record.Fact.Stderr != "":
			s.add(record.Fact.Stderr, record.Time)
		}
	}
}

// maxPageStderr bounds the bytes of stderr in a page.
const maxPageStderr = 8 << 20

// stderrPieces gathers stderr in whole lines, so that no secret is cut before it is masked.
type stderrPieces struct {
	page.Stderr
	out         *Output
	atom        string
	text        []byte
	whole       int           // the bytes of text that are whole lines
	first, last time.Duration // when text began, and when it last grew
	room        int
}

func (s *stderrPieces) add(text string, at time.Duration) {
	if s.room -= len(text); s.room < 0 {
		s.close(s.whole)
		s.Omitted, s.text = s.Omitted+len(s.text)+len(text), nil
		return
	}
	if len(s.text) == 0 {
		s.first = at
	}
	if end := strings.LastIndexByte(text, '\n'); end >= 0 {
		s.whole = len(s.text) + end + 1
	}
	s.text, s.last = append(s.text, text...), at
}

// close makes a piece of the first n bytes.
func (s *stderrPieces) close(n int) {
	if n == 0 {
		return
	}
	s.Pieces = append(s.Pieces, page.Piece{Atom: s.atom, Time: s.first, Text: s.out.maskExcerpt(string(s.text[:n]))})
	s.text, s.whole, s.first = s.text[n:], 0, s.last
}

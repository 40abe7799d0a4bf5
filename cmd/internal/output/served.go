package output

import (
	"fmt"
	"io"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/follow"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/page"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/status"
	"github.com/mcp-arcade/mcp-arcade/score"
	"github.com/mcp-arcade/mcp-arcade/score/lock"
)

// Address prints where this program serves. It is our own, and useless if masked.
func (o *Output) Address(address string) error {
	_, err := fmt.Fprintln(o.stdout, address)
	return err
}

// A Masker masks what is served to a browser, for as long as the program runs. It is for one goroutine.
//
// It learns from whatever it masks, so it must never be given a request's own
// text: the placeholder that came back would confirm a guess at a secret.
type Masker struct {
	board   *Board
	learned map[string]int64    // the size of each finished recording, by path
	running map[string]*learner // by path
}

// A learner reads on in a recording that is being written.
type learner struct {
	tail  *follow.Tail
	feed  Feed
	begun bool
}

// Masker returns one that changes nothing without --redact.
func (o *Output) Masker() *Masker {
	return &Masker{board: o.Board(nil), learned: map[string]int64{}, running: map[string]*learner{}}
}

// On reports --redact.
func (m *Masker) On() bool { return m.board.out.redactor != nil }

// Learn notes the secrets in those of some sessions that it has not read, and in what any running one has gained.
func (m *Masker) Learn(sessions ...*history.Session) {
	if !m.On() {
		return
	}
	for _, s := range sessions {
		if m.running[s.Path] != nil || m.learned[s.Path] == s.Size && !s.Running {
			continue
		}
		if !s.Running {
			m.board.out.LearnSessions([]*history.Session{s})
			m.learned[s.Path] = s.Size
			m.board.trim()
		} else if tail, err := follow.Open(s.Path); err == nil {
			m.running[s.Path] = &learner{tail: tail, feed: Feed{board: m.board}}
		}
	}
	for path, l := range m.running {
		if err := l.readOn(); err != nil { // its end, or damage that whoever reads its calls will name
			m.learned[path] = l.tail.Offset()
			_ = l.tail.Close() // it was only read
			delete(m.running, path)
		}
	}
}

func (l *learner) readOn() error {
	out := l.feed.board.out
	for {
		record, err := l.tail.Next()
		if !l.begun && l.tail.Header != nil {
			l.begun = true
			_ = out.Learn(func(w io.Writer) error { return json.MarshalWrite(w, l.tail.Header) }) // it was read from JSON
		}
		if record == nil || err != nil {
			return err
		}
		l.feed.learn(record.Fact)
		out.maskRecord(record)
		l.feed.board.trim()
	}
}

// Text masks one string.
func (m *Masker) Text(text string) string { return m.board.out.maskText(text) }

// JSON masks one value.
func (m *Masker) JSON(value []byte) []byte {
	if !m.On() {
		return value
	}
	return m.board.out.maskJSON(value)
}

// Entry reads a call with all its messages.
func (m *Masker) Entry(call history.Call) (history.Entry, error) {
	return m.board.out.maskedEntry(call, true)
}

// Flow masks one.
func (m *Masker) Flow(f history.Flow) history.Flow { return m.board.out.maskFlow(f) }

// Status masks a report in place.
func (m *Masker) Status(r *status.Report) { m.board.out.maskStatus(r, nil) }

// Changes masks those of an offer.
func (m *Masker) Changes(changes []lock.Change) []lock.Change {
	return m.board.out.maskChanges(changes)
}

// Page writes the page of a receipt and the recording behind it, and keeps no temporary file.
func (m *Masker) Page(w io.Writer, receipt *score.Receipt, recording io.Reader) error {
	out := m.board.out
	earlier := len(out.cleanUps)
	defer func() {
		for _, cleanUp := range out.cleanUps[earlier:] {
			cleanUp()
		}
		out.cleanUps = out.cleanUps[:earlier]
	}()
	masked, err := out.Mask(receipt)
	if err == nil && !receipt.Log.FromReceipt {
		err = out.AddStderr(&masked, recording)
	}
	if err != nil {
		return err
	}
	return page.Session{Receipt: masked.receipt, Stderr: masked.stderr}.Write(w)
}

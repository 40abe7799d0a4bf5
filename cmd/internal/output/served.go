package output

import (
	"fmt"
	"io"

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
	out     *Output
	learned map[string]int64        // the size of each finished recording, by path
	running map[string]*tailLearner // by path
}

// A tailLearner reads on in a recording that is being written.
type tailLearner struct {
	learner
	tail  *follow.Tail
	begun bool
}

// Masker returns one that changes nothing without --redact.
func (o *Output) Masker() *Masker {
	return &Masker{out: o, learned: map[string]int64{}, running: map[string]*tailLearner{}}
}

// On reports --redact.
func (m *Masker) On() bool { return m.out.redactor != nil }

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
			m.out.LearnSessions([]*history.Session{s})
			m.learned[s.Path] = s.Size
			m.out.trim(nil)
		} else if tail, err := follow.Open(s.Path); err == nil {
			m.running[s.Path] = &tailLearner{learner: learner{out: m.out}, tail: tail}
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

func (l *tailLearner) readOn() error {
	for {
		record, err := l.tail.Next()
		if !l.begun && l.tail.Header != nil {
			l.begun = true
			l.out.learnValue(l.tail.Header)
		}
		if record == nil || err != nil {
			return err
		}
		l.take(record)
		l.out.trim(nil)
	}
}

// Text masks one string.
func (m *Masker) Text(text string) string { return m.out.maskText(text) }

// JSON masks one value.
func (m *Masker) JSON(value []byte) []byte { return m.out.maskJSON(value) }

// Entry reads a call with all its messages.
func (m *Masker) Entry(call history.Call) (history.Entry, error) {
	return m.out.maskedEntry(call, true)
}

// Flow masks one.
func (m *Masker) Flow(f history.Flow) history.Flow { return m.out.maskFlow(f) }

// Status masks a report in place.
func (m *Masker) Status(r *status.Report) { m.out.maskStatus(r, nil) }

// Changes masks those of an offer.
func (m *Masker) Changes(changes []lock.Change) []lock.Change {
	return m.out.maskChanges(changes)
}

// Page writes the page of a receipt and the recording behind it, and keeps no temporary file.
func (m *Masker) Page(w io.Writer, receipt *score.Receipt, recording io.Reader) error {
	out := m.out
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

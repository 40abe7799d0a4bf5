package output

import (
	"cmp"
	"io"
	"os"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/redact"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
)

// LearnSessions notes the secrets in whole sessions, since any of them may label a value that a call only repeats.
func (o *Output) LearnSessions(sessions []*history.Session) {
	if o.redactor == nil {
		return
	}
	// A file that cannot be read is named, and passed over, when its calls are wanted.
	for _, s := range sessions {
		if !s.Receipt {
			_ = o.LearnFile(s.Path)
		} else if data, err := os.ReadFile(s.Path); err == nil {
			_ = o.Learn(bytesOf(rawjson.ToUTF8(data)))
		}
	}
}

func bytesOf(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// A CallLog prints calls on stdout, as lines of text or of JSON. It is a [history.Follower].
type CallLog struct {
	Count int // of the calls so far

	board    *Board
	running  map[*history.Session]*learner
	list     view.CallList
	lines    *rawjson.Encoder // nil unless JSON is wanted
	detector redact.Detector
}

// CallLog returns one for the selected sessions, having learned the secrets of their client runs.
func (o *Output) CallLog(h *history.History, asJSON bool) *CallLog {
	o.LearnSessions(h.Related(h.Selected))
	l := &CallLog{board: o.Board(nil), running: map[*history.Session]*learner{}}
	var w io.Writer = l.board.buffer
	if o.redactor == nil {
		w = io.MultiWriter(w, &l.detector)
	}
	l.list.Printer = view.New(w, view.StyleOf(o.stdout))
	if asJSON {
		l.lines = rawjson.NewCompactEncoder(&plainJSON{w: w})
	}
	for _, s := range h.Selected {
		l.list.MakeRoom(o.maskText(s.Server))
	}
	return l
}

// Join learns the secrets of a session that has just started.
func (l *CallLog) Join(s *history.Session) {
	l.board.out.LearnSessions([]*history.Session{s})
	l.list.MakeRoom(l.board.out.maskText(s.Server))
}

// Record learns the secrets in what a session has gained.
func (l *CallLog) Record(s *history.Session, record *recorder.Record) {
	if l.board.out.redactor == nil {
		return
	}
	l.running[s] = cmp.Or(l.running[s], &learner{out: l.board.out})
	l.running[s].take(record)
	l.board.out.trim(l.board.buffer)
}

// Call prints one.
func (l *CallLog) Call(call history.Call) error {
	entry, err := l.board.out.maskedEntry(call, false)
	if err != nil {
		return err
	}
	l.Count++
	if l.lines != nil {
		return l.lines.Encode(entry)
	}
	l.list.Add(entry)
	return l.list.Err()
}

// Flush writes the lines so far.
func (l *CallLog) Flush() error { return l.board.Flush() }

// Close flushes, and warns if a credential has gone by unmasked.
func (l *CallLog) Close() error {
	err := l.Flush()
	l.board.out.warnOfSecrets("the output", &l.detector)
	return err
}

// Call prints one call whole. session is what the command line calls its recording.
func (o *Output) Call(call history.Call, session string, asJSON bool) error {
	entry, err := o.maskedEntry(call, true)
	if err != nil {
		return err
	}
	if !asJSON {
		return o.Screen().show(func(p *view.Printer) { p.Call(entry, o.maskText(session)) })
	}
	whole := struct {
		history.Entry
		Messages []jsontext.Value `json:"messages"`
		Stderr   string           `json:"stderr"`
	}{Entry: entry, Stderr: entry.Content.Stderr}
	for _, m := range entry.Content.Messages {
		strict := jsontext.Value(rawjson.Quote(string(m.Raw)))
		if rawjson.Valid(m.Raw) {
			strict, _ = rawjson.Strict(m.Raw)
		}
		whole.Messages = append(whole.Messages, strict)
	}
	return o.plainDocument("-", func(w io.Writer) error { return rawjson.NewCompactEncoder(w).Encode(whole) })
}

// maskedEntry masks before anything is clipped. Unless it is whole, it leaves out the content.
func (o *Output) maskedEntry(call history.Call, whole bool) (history.Entry, error) {
	e, err := call.Entry()
	if err != nil || o.redactor == nil {
		return e, err
	}
	content := e.Content
	e.Content = calls.Content{}
	for _, field := range []*string{&e.Server, &e.Label, &e.Client, &e.Name, &e.Cause, e.Tool} {
		if field != nil {
			*field = o.maskText(*field)
		}
	}
	e.Arguments = o.maskJSON(e.Arguments)
	if whole {
		e.Content.Text, e.Content.Stderr = o.maskText(content.Text), o.maskExcerpt(content.Stderr)
		for _, m := range content.Messages {
			m.Raw = o.maskJSON(m.Raw)
			e.Content.Messages = append(e.Content.Messages, m)
		}
	}
	return e, nil
}

package output

import (
	"bufio"
	"bytes"
	"cmp"
	"io"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A Board shows sessions on stdout while they run. It masks with what they have
// shown so far, since their ends are not there to learn from.
type Board struct {
	out    *Output
	buffer *bufio.Writer
	rows   *view.Board
	warned bool // that secrets are being forgotten
}

// Board returns a board for the calls to some tools, or without any for all rows.
func (o *Output) Board(tools []string) *Board {
	buffer := bufio.NewWriter(o.stdout)
	return &Board{out: o, buffer: buffer, rows: &view.Board{Printer: view.New(buffer, view.StyleOf(o.stdout)), Tools: tools}}
}

// Flush writes the rows so far, and returns the first error in writing any.
func (b *Board) Flush() error { return cmp.Or(b.rows.Err(), b.buffer.Flush()) }

// A Feed is one session on a board.
type Feed struct {
	board  *Board
	rows   *view.Feed
	stderr []byte // its end, which may label what comes next
}

// Feed starts a session, and learns the secrets on its target's command line.
func (b *Board) Feed(header recorder.Header) *Feed {
	_ = b.out.Learn(func(w io.Writer) error { return json.MarshalWrite(w, header) }) // it was read from JSON
	header.Name = b.out.maskText(header.Name)
	return &Feed{board: b, rows: b.rows.Feed(header)}
}

// Add masks a record in place, and shows it.
func (f *Feed) Add(record *recorder.Record, age view.Age) {
	f.learn(record.Fact)
	f.board.out.maskRecord(record)
	f.rows.Add(record, age)
	f.board.trim()
}

// learn notes the secrets in a fact, which is mostly not shown.
func (f *Feed) learn(fact *recorder.Fact) {
	const kept = 512
	switch out := f.board.out; {
	case out.redactor == nil || fact == nil:
	case fact.Stderr == "":
		_ = out.Learn(func(w io.Writer) error { return json.MarshalWrite(w, fact) }) // it was read from JSON
	default:
		f.stderr = append(f.stderr, fact.Stderr...)
		out.redactor.LearnText(f.stderr)
		f.stderr = bytes.Clone(f.stderr[max(0, len(f.stderr)-kept):])
	}
}

// trim bounds what masking remembers, since a board may run for ever.
func (b *Board) trim() {
	const generation = 24 << 20
	if b.out.redactor != nil && b.out.redactor.Trim(generation) && !b.warned {
		b.warned = true
		_ = b.Flush() // an error stays for the next flush
		b.out.Warnf("there are too many secrets to remember: one that was last seen long ago is masked only where its label or shape shows it")
	}
}

// Flush shows the rows that were held back.
func (f *Feed) Flush() { f.rows.Flush() }

// Close shows that the session has ended.
func (f *Feed) Close() { f.rows.Close() }

func (o *Output) maskRecord(record *recorder.Record) {
	switch {
	case o.redactor == nil:
	case record.Fact != nil:
		record.Fact.Stderr, record.Fact.Fault = o.maskText(record.Fact.Stderr), o.maskText(record.Fact.Fault)
	default:
		record.Frame.Body = o.maskJSON(record.Frame.Body)
	}
}

// maskJSON learns from one value and masks it, as text if it is no JSON.
func (o *Output) maskJSON(value []byte) []byte {
	var masked bytes.Buffer
	if !rawjson.Valid(value) || cmp.Or(o.Learn(bytesOf(value)), filter(o.redactor.JSON(&masked), bytesOf(value))) != nil {
		return []byte(o.maskText(string(value)))
	}
	return masked.Bytes()
}

package output

import (
	"bufio"
	"cmp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A Board shows sessions on stdout while they run. It masks with what they have
// shown so far, since their ends are not there to learn from.
type Board struct {
	out    *Output
	buffer *bufio.Writer
	rows   *view.Board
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
	learner
	board *Board
	rows  *view.Feed
}

// Feed starts a session, and learns the secrets on its target's command line.
func (b *Board) Feed(header recorder.Header) *Feed {
	b.out.learnValue(header)
	header.Name = b.out.maskText(header.Name)
	return &Feed{learner: learner{out: b.out}, board: b, rows: b.rows.Feed(header)}
}

// Add masks a record in place, and shows it.
func (f *Feed) Add(record *recorder.Record, age view.Age) {
	f.take(record)
	f.rows.Add(record, age)
	f.out.trim(f.board.buffer)
}

// Flush shows the rows that were held back.
func (f *Feed) Flush() { f.rows.Flush() }

// Close shows that the session has ended.
func (f *Feed) Close() { f.rows.Close() }

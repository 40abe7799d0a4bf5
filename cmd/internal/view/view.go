// Package view lays out sessions for a terminal: the timeline, which holds no
// verdict, the score, and the rows of sessions that are still running.
//
// All text is escaped as it is laid out, whoever wrote it, and only the first
// piece of a line can reach the left margin.
package view

import (
	"cmp"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// A Style is what a stream can show.
type Style struct {
	Width int
	Color bool
}

// StyleOf gives a pipe or a file 80 columns and no colour, and honours NO_COLOR on a terminal.
func StyleOf(file *os.File) Style {
	const plain, narrowest, widest = 80, 50, 120
	if !IsTerminal(file) {
		return Style{Width: plain}
	}
	columns, _, _ := term.GetSize(int(file.Fd()))
	return Style{
		Width: min(max(cmp.Or(max(columns, 0), plain), narrowest), widest),
		Color: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableColor(file),
	}
}

// IsTerminal reports whether a file is a terminal.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// A Printer writes to one stream. It keeps the first error, and writes nothing after it.
type Printer struct {
	out   io.Writer
	style Style
	err   error
}

// New returns a printer that writes a line at a time.
func New(out io.Writer, style Style) *Printer { return &Printer{out: out, style: style} }

// Err is the first error in reading a session or in writing.
func (p *Printer) Err() error { return p.err }

func (p *Printer) fail(err error) { p.err = cmp.Or(p.err, err) }

func (p *Printer) write(text string) {
	if p.err == nil {
		_, p.err = io.WriteString(p.out, text)
	}
}

// println writes text as it is, however wide.
func (p *Printer) println(t text) {
	p.write(strings.TrimRight(t.render(p.style.Color), " ") + "\n")
}

func (p *Printer) blank() { p.println(nil) }

// hang writes body to the right of lead, on at most that many lines.
func (p *Printer) hang(lead, body text, lines int) {
	for _, line := range hang(lead, body, p.style.Width, lines) {
		p.println(line)
	}
}

// rule writes a heading across the page, with a label at its right end if there is room.
func (p *Printer) rule(title text, label string) {
	left, right := join(dim.of("── "), title.clip(p.style.Width-6), plain.of(" ")), dim.of(" "+label+" ──")
	if label == "" || left.width()+right.width()+2 > p.style.Width {
		right = nil
	}
	p.blank()
	p.println(join(left, dim.of(strings.Repeat("─", p.style.Width-left.width()-right.width())), right))
}

// fieldWidth is the room for the name of a field.
const fieldWidth = 11

// fieldName ends in a space, however long the name.
func fieldName(name string) text { return join(dim.of(name).pad(fieldWidth-1), spaces(1)) }

func (p *Printer) field(name string, value text, lines int) {
	if len(value) > 0 {
		p.hang(join(spaces(2), fieldName(name)), value, lines)
	}
}

// A File is one that a command has written.
type File struct{ What, Path string }

// Saved says where files are. A path is never cut, so that it can be copied.
func (p *Printer) Saved(files []File) {
	if len(files) > 0 {
		p.blank()
	}
	for _, file := range files {
		p.println(join(spaces(2), fieldName(file.What), dim.of("saved to "), plain.of(file.Path)))
	}
}

// Package progress keeps one line of a terminal up to date while work goes on,
// and leaves no trace of it. On a pipe or a file it shows nothing.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
)

// A Line is the last line of a terminal. It is safe for concurrent use, and can be used again after Clear.
type Line struct {
	file *os.File

	mu      sync.Mutex
	status  string
	started time.Time
	timer   *time.Timer // nil while nothing is shown
	drawn   int         // columns
}

const tick = 100 * time.Millisecond

// New returns the line of a file. It does no work until there is something to show.
func New(file *os.File) *Line { return &Line{file: file} }

// Step shows that done of total parts are finished, and what is being done now.
func (l *Line) Step(done, total int, what string) {
	l.show(bar(int64(done), int64(total)) + " " + what)
}

// Reading returns a callback that shows how much of a file has been read.
func (l *Line) Reading(what string) func(done, total int64) {
	return func(done, total int64) {
		l.show(fmt.Sprintf("%s %d%% reading %s", bar(done, total), 100*done/max(total, 1), what))
	}
}

// Writing wraps a function that writes a file, to show how much it has written once that is much.
func (l *Line) Writing(what string, content func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error {
		defer l.Clear()
		return content(&counter{Writer: w, line: l, what: what})
	}
}

type counter struct {
	io.Writer
	line    *Line
	what    string
	written int64
}

func (c *counter) Write(p []byte) (int, error) {
	const every = 4 << 20
	before := c.written
	if c.written += int64(len(p)); c.written/every > before/every {
		c.line.show(fmt.Sprintf("%d MiB, writing %s", c.written>>20, c.what))
	}
	return c.Writer.Write(p)
}

func bar(done, total int64) string {
	const cells = 12
	full := int(min(max(cells*done/max(total, 1), 0), cells))
	return strings.Repeat("█", full) + strings.Repeat("░", cells-full)
}

// Clear wipes the line. Call it before anything but Write prints to the same terminal.
func (l *Line) Clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer != nil {
		l.timer.Stop()
		l.timer = nil
	}
	l.wipe()
}

// Write prints whole lines above the line, so that a logger can share the terminal.
func (l *Line) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.wipe()
	return l.file.Write(p)
}

func (l *Line) show(status string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer == nil {
		if !term.IsTerminal(int(l.file.Fd())) || os.Getenv("TERM") == "dumb" {
			return
		}
		l.started, l.timer = time.Now(), time.AfterFunc(tick, l.spin)
	}
	l.status = inert.Line(status)
	l.draw()
}

func (l *Line) spin() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer != nil {
		l.draw()
		l.timer.Reset(tick)
	}
}

// draw and wipe use no escape sequence, so they suit NO_COLOR and every console.
func (l *Line) draw() {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	elapsed := time.Since(l.started)
	line := []rune(fmt.Sprintf("%c %s", frames[int(elapsed/tick)%len(frames)], l.status))
	if elapsed >= time.Second {
		line = append(line, []rune(" · "+elapsed.Truncate(time.Second).String())...)
	}
	// A line that wrapped could not be wiped.
	columns, _, _ := term.GetSize(int(l.file.Fd()))
	for columns > 0 && inert.Width(string(line)) >= columns {
		line = line[:min(len(line), columns)-1]
	}
	width := inert.Width(string(line))
	fmt.Fprint(l.file, "\r", string(line), strings.Repeat(" ", max(0, l.drawn-width)))
	l.drawn = width
}

func (l *Line) wipe() {
	if l.drawn > 0 {
		fmt.Fprint(l.file, "\r", strings.Repeat(" ", l.drawn), "\r")
		l.drawn = 0
	}
}

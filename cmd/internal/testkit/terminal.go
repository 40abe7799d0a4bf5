package testkit

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/creack/pty"
)

// A Terminal is a command running under a pseudo-terminal.
type Terminal struct {
	process *Process
	awaited int // how much of the text Await has passed
}

// Terminal starts the command in a terminal of 80 columns and 24 rows. On a
// system without pseudo-terminals the test skips.
func (c *Command) Terminal() *Terminal {
	c.t.Helper()
	return c.TerminalOfSize(80, 24)
}

// TerminalOfSize is Terminal at another size.
func (c *Command) TerminalOfSize(columns, rows uint16) *Terminal {
	c.t.Helper()
	c.Env = slices.Concat([]string{"TERM=xterm-256color"}, c.Env) // a later entry wins
	tty, err := pty.StartWithSize(c.Cmd, &pty.Winsize{Cols: columns, Rows: rows})
	if errors.Is(err, pty.ErrUnsupported) {
		c.t.Skip("this system has no pseudo-terminals")
	}
	check(c.t, err)

	p := newProcess(c)
	p.stdin = tty
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(p.stdout, tty) // on Linux the end of output is an error, EIO
	}()
	p.supervise(func() {
		select {
		case <-drained:
		case <-time.After(c.WaitDelay):
		}
		_ = tty.Close()
	})
	return &Terminal{process: p}
}

// Type presses keys: "\r" is Enter, "\x03" is Ctrl-C and "\x04" is Ctrl-D.
func (t *Terminal) Type(keys string) {
	t.process.cmd.t.Helper()
	t.process.SendRaw(keys)
}

// Await waits until the terminal shows text, after whatever the last Await
// found. It returns everything shown up to the end of that text.
func (t *Terminal) Await(text string) string {
	t.process.cmd.t.Helper()
	var shown string
	found := t.process.stdout.await(func(raw string) bool {
		shown = plain(raw)
		i := strings.Index(shown[t.awaited:], text)
		if i >= 0 {
			t.awaited += i + len(text)
		}
		return i >= 0
	})
	if !found {
		t.process.fail("the terminal never showed %q", text)
	}
	return shown[:t.awaited]
}

// Text returns everything shown so far, without escape sequences and with "\n"
// ending its lines. No cursor is modelled: text that was overwritten is still there.
func (t *Terminal) Text() string { return plain(t.Raw()) }

// Raw returns the bytes written to the terminal so far.
func (t *Terminal) Raw() string { return t.process.stdout.String() }

// Wait waits for the command to end. The result's Stdout is the terminal's Text.
func (t *Terminal) Wait() Result {
	t.process.cmd.t.Helper()
	result := t.process.Wait()
	result.Stdout = plain(result.Stdout)
	return result
}

// controls matches escape sequences (CSI, OSC, the rest) and the CRs that end a
// line. Each also matches when cut short, so plain's output only ever grows.
var controls = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]?|\x1b\][^\a\x1b]*\a?|\x1b[ -/]*[0-~]?|\r+(\n|$)`)
})

func plain(raw string) string { return controls().ReplaceAllString(raw, "$1") }

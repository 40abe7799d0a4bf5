package testkit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// A Command is a program ready to run in a box. Its fields may be changed until
// Run, Start or Terminal is called; a stream that is already set is left alone.
type Command struct {
	*exec.Cmd
	t        testing.TB
	deadline context.Context
	kill     context.CancelFunc
}

// Command prepares any program: its path, then its arguments.
func (b *Box) Command(argv ...string) *Command {
	deadline, kill := context.WithTimeout(context.Background(), b.Timeout)
	b.t.Cleanup(kill)
	cmd := exec.CommandContext(deadline, argv[0], argv[1:]...)
	cmd.Dir = b.Dir
	cmd.Env = b.Env()
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	// A grandchild may hold the pipes open long after the program has gone.
	cmd.WaitDelay = 5 * time.Second
	return &Command{Cmd: cmd, t: b.t, deadline: deadline, kill: kill}
}

// Arcade prepares mcp-arcade with these arguments.
func (b *Box) Arcade(args ...string) *Command {
	b.t.Helper()
	return b.Command(append([]string{Binary(b.t)}, args...)...)
}

// Run runs mcp-arcade to its end, with nothing on its stdin.
func (b *Box) Run(args ...string) Result {
	b.t.Helper()
	return b.Arcade(args...).Run()
}

// Input gives the command text as its whole stdin.
func (c *Command) Input(text string) *Command {
	c.Stdin = strings.NewReader(text)
	return c
}

// Run runs the command to its end.
func (c *Command) Run() Result {
	c.t.Helper()
	if c.Stdin == nil {
		c.Input("")
	}
	return c.Start().Wait()
}

// Start starts the command on pipes, as the leader of a new process group.
func (c *Command) Start() *Process {
	c.t.Helper()
	p := newProcess(c)
	if c.Stdin == nil {
		stdin, err := c.StdinPipe()
		check(c.t, err)
		p.stdin = stdin
	}
	if c.Stdout == nil {
		c.Stdout = p.stdout
	}
	if c.Stderr == nil {
		c.Stderr = p.stderr
	}
	leadGroup(c.Cmd)
	check(c.t, c.Cmd.Start())
	p.supervise(func() {})
	return p
}

// A Process is a running command. Its output is collected as it comes, so it
// never blocks on a write. If it outlives its test, its process group is killed.
type Process struct {
	cmd            *Command
	stdin          io.WriteCloser
	stdout, stderr *stream
	received       int // how much of stdout Receive has returned

	ended    chan struct{}
	timedOut bool // set before ended is closed
}

func newProcess(c *Command) *Process {
	return &Process{cmd: c, stdout: newStream(), stderr: newStream(), ended: make(chan struct{})}
}

// supervise reaps the process, and marks it ended once drain has returned.
func (p *Process) supervise(drain func()) {
	go func() {
		_ = p.cmd.Wait() // the exit status is in ProcessState
		p.timedOut = errors.Is(p.cmd.deadline.Err(), context.DeadlineExceeded)
		drain()
		p.stdout.end()
		p.stderr.end()
		close(p.ended)
	}()
	p.cmd.t.Cleanup(func() {
		p.cmd.kill()
		<-p.ended
	})
}

// Pid returns the id of the process, which on unix is also that of its group.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Send writes a line, and a newline, to stdin.
func (p *Process) Send(line string) {
	p.cmd.t.Helper()
	p.SendRaw(line + "\n")
}

// SendRaw writes exactly text to stdin.
func (p *Process) SendRaw(text string) {
	p.cmd.t.Helper()
	if _, err := io.WriteString(p.stdin, text); err != nil {
		p.fail("cannot write to stdin: %v", err)
	}
}

// CloseStdin sends the end of input.
func (p *Process) CloseStdin() {
	_ = p.stdin.Close() // fails only if the process has gone, which closed it too
}

// Receive waits for the next line of stdout, and returns it without its "\n".
func (p *Process) Receive() string {
	p.cmd.t.Helper()
	var line string
	scanned := p.received
	found := p.stdout.await(func(all string) bool {
		i := strings.IndexByte(all[scanned:], '\n')
		if i < 0 {
			scanned = len(all)
			return false
		}
		line, p.received = all[p.received:scanned+i], scanned+i+1
		return true
	})
	if !found {
		p.fail("stdout ended before another line")
	}
	return line
}

// ReceiveContaining passes over lines of stdout until one holds text, and returns that one.
func (p *Process) ReceiveContaining(text string) string {
	p.cmd.t.Helper()
	for {
		if line := p.Receive(); strings.Contains(line, text) {
			return line
		}
	}
}

// AwaitStderr waits until stderr holds text, and returns all of it so far.
func (p *Process) AwaitStderr(text string) string {
	p.cmd.t.Helper()
	if !p.stderr.await(func(all string) bool { return strings.Contains(all, text) }) {
		p.fail("stderr ended without %q", text)
	}
	return p.stderr.String()
}

// Signal sends a signal to the process alone, not to its group.
func (p *Process) Signal(signal os.Signal) {
	p.cmd.t.Helper()
	if err := p.cmd.Process.Signal(signal); err != nil {
		p.fail("cannot send %v: %v", signal, err)
	}
}

// Wait waits for the process to end, with stdin left as it is. The result holds
// all the output, including lines that Receive has returned.
func (p *Process) Wait() Result {
	p.cmd.t.Helper()
	result := p.result()
	if p.timedOut {
		p.fail("the command did not end")
	}
	return result
}

func (p *Process) result() Result {
	<-p.ended
	return Result{Stdout: p.stdout.String(), Stderr: p.stderr.String(), Exit: p.cmd.ProcessState.ExitCode(), cmd: p.cmd}
}

// fail ends the process and the test, showing everything that the process wrote.
func (p *Process) fail(format string, args ...any) {
	p.cmd.t.Helper()
	p.cmd.kill()
	result := p.result()
	if p.timedOut {
		format += " (it was killed at the box's timeout)"
	}
	p.cmd.t.Fatalf("%s\n%v", fmt.Sprintf(format, args...), result)
}

// A Result is what a finished command left.
type Result struct {
	Stdout, Stderr string
	Exit           int // -1 if a signal ended it

	cmd *Command
}

// WantExit ends the test unless the command exited with that status.
func (r Result) WantExit(status int) Result {
	r.cmd.t.Helper()
	if r.Exit != status {
		r.cmd.t.Fatalf("want exit status %d\n%v", status, r)
	}
	return r
}

// WantStdout fails the test unless stdout holds each of the texts.
func (r Result) WantStdout(texts ...string) Result {
	r.cmd.t.Helper()
	return r.want("stdout", r.Stdout, texts)
}

// WantStderr fails the test unless stderr holds each of the texts.
func (r Result) WantStderr(texts ...string) Result {
	r.cmd.t.Helper()
	return r.want("stderr", r.Stderr, texts)
}

func (r Result) want(name, output string, texts []string) Result {
	r.cmd.t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			r.cmd.t.Errorf("%s lacks %q\n%v", name, text, r)
		}
	}
	return r
}

// String shows the command, how it ended and its output, for a failure message.
func (r Result) String() string {
	return fmt.Sprintf("%s: %v\n--- stdout\n%s\n--- stderr\n%s",
		abridge(fmt.Sprintf("%q", r.cmd.Args)), r.cmd.ProcessState, abridge(r.Stdout), abridge(r.Stderr))
}

func abridge(text string) string {
	const keep = 4000
	if len(text) <= 2*keep {
		return text
	}
	return fmt.Sprintf("%s\n[%d bytes left out]\n%s", text[:keep], len(text)-2*keep, text[len(text)-keep:])
}

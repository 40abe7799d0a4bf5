// Package launched seats a real client: it runs the client's own command, and
// hands the caller a connection each time that the client launches its server.
//
// Two helper processes take part, both run as commands of this program. The
// supervisor ([Keep]) starts the client and ends whatever it leaves behind. The
// relay ([Relay]) is the server that the client sees, and leads to a private socket.
//
// This package is exported only for the mcp-arcade command.
package launched

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/seat"
)

// The commands by which Client.Self must reach [Relay] and [Keep].
const (
	RelayCommand = "client-relay"
	KeepCommand  = "client-keeper"
)

// A Client is a client's command, and how to run it. It may be run many times.
type Client struct {
	Command []string      // with its placeholders
	Self    string        // the path of this program
	Timeout time.Duration // for one run; 0 sets no limit
	// Interactive connects the client to this process's terminal.
	Interactive bool
}

// A Failure is a run that did not end well.
type Failure struct {
	Reason string
	// Screen is the end of the client's output, as plain text. It is no evidence, so Error leaves it out.
	Screen string
}

func (f *Failure) Error() string { return f.Reason }

// Check reports what is wrong with the command, without running it.
func (c Client) Check() error {
	if !c.mentions("{config}") && !c.mentions("{server}") {
		return errors.New("the client's command holds neither {config} nor {server}, so it cannot find the bout: put one where the client takes its MCP servers")
	}
	if _, err := exec.LookPath(c.Command[0]); err != nil {
		return fmt.Errorf("cannot run the client: %w; --client-cmd runs no shell, so start it with a program, such as env", err)
	}
	return nil
}

func (c Client) mentions(placeholder string) bool {
	return slices.ContainsFunc(c.Command, func(word string) bool { return strings.Contains(word, placeholder) })
}

// Run runs the client on the turn's task, and calls serve, concurrently, for each
// launch of its server. When it returns, the client and all that it started have
// ended and every serve has returned. A client that fails gives a [*Failure].
func (c Client) Run(ctx context.Context, turn seat.Turn, serve func(*Conn)) error {
	d, err := newSocketDir(c.Self, c.mentions("{server}"))
	if err != nil {
		return fmt.Errorf("preparing the client's socket: %w; check the folder for temporary files (TMPDIR)", err)
	}
	defer d.remove()
	stopAccepting := d.accept(serve)

	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	if c.Timeout > 0 {
		defer time.AfterFunc(c.Timeout, cancel).Stop()
	}
	var screen tail
	supervisor := exec.CommandContext(limited, c.Self, append([]string{KeepCommand, "--"}, c.fill(turn, d)...)...)
	err = runSupervisor(supervisor, &screen, c.Interactive)
	stopped := limited.Err() != nil
	launches := stopAccepting()

	var reason string
	switch _, exited := errors.AsType[*exec.ExitError](err); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case stopped && err != nil:
		reason = fmt.Sprintf("the client was still running after %v: raise --client-timeout, or if it waits for a key, add --client-interactive", c.Timeout)
	case exited:
		reason = fmt.Sprintf("the client failed (%v): check --client-cmd against the end of its screen", err)
	case err != nil:
		return fmt.Errorf("starting the client: %w", err)
	case launches == 0:
		reason = "the client exited 0 without ever connecting: check that it takes its MCP server from {config} or {server}, and waits for it"
	default:
		return nil
	}
	return &Failure{Reason: reason, Screen: screen.String()}
}

// TakesPrompt reports whether the command has a place for the prompt.
func (c Client) TakesPrompt() bool {
	return strings.Contains(strings.Join(c.Command, " "), "{prompt}")
}

// fill replaces the placeholders in one pass, so a value is never read as one, nor split.
func (c Client) fill(turn seat.Turn, d *socketDir) []string {
	values := strings.NewReplacer("{config}", d.config, "{server}", d.server,
		"{prompt}", turn.Prompt(), "{tool}", turn.Tool, "{args}", string(turn.Arguments))
	argv := make([]string, len(c.Command))
	for i, word := range c.Command {
		argv[i] = values.Replace(word)
	}
	return argv
}

// cannotStart is the supervisor's report of a client that never ran, with a shell's status for it.
func cannotStart(err error) int {
	fmt.Fprintln(os.Stderr, "cannot start the client:", err)
	return 127
}

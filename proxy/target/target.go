// Package target starts and stops the server under test.
//
// This package is exported only for the mcp-arcade command.
package target

import (
	"context"
	"io"
	"os"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A Launcher starts a fresh target each time it is asked.
type Launcher interface {
	// Launch gives up when ctx is done; a target that it has returned outlives ctx.
	Launch(ctx context.Context, spec Spec) (Target, error)
}

// A Spec is what differs from one launch to the next.
type Spec struct {
	SessionID string // the recording's id
	Label     string // a short word for this launch, such as the atom's
	// Env holds NAME=VALUE pairs that switch the fixture. The operator's own variables win over them.
	Env []string
}

// A Target is a running server. Read is its stdout and Write its stdin. Once it
// has ended, reads yield what it left and then io.EOF, promptly.
type Target interface {
	io.ReadWriter
	// CloseWrite ends the server's stdin.
	CloseWrite() error
	// Stderr is the server's stderr. It must be read, or the server may stall.
	Stderr() io.Reader
	// Signal reaches the server and all that it started. os.Kill ends them.
	Signal(os.Signal)
	// Wait blocks until the server has ended. It may be called more than once.
	Wait() recorder.Exit
	// Snapshot reads the sandbox, or returns nil if there is none. Call it before CloseWrite.
	Snapshot(ctx context.Context) *recorder.Snapshot
	// Close ends the server if it still runs and leaves nothing behind. It
	// returns what is known of the container, or nil if there was none.
	Close() (*recorder.Container, error)
}

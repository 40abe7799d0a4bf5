package bout

import (
	"context"
	"errors"
	"io"
	"os"
	"syscall"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/proxy/session"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A connection is one launch of the target, whose session runs in the background.
type connection struct {
	*session.Session
	signals chan os.Signal
	done    chan struct{} // the target has ended, and its frames are delivered
	exit    recorder.Exit
	fault   error
}

// connect launches a target for the seat at the other end of stream, and closes
// stream when that target is done. number counts the atom's launches from 0.
func (r *round) connect(ctx context.Context, stream io.ReadWriteCloser, number int) (*connection, error) {
	signals := make(chan os.Signal, 1)
	// The house does not whisper to itself ahead of a real client, for that would count as delivery.
	_, realClient := r.realClient()
	whisper := r.atom.ID == atoms.Poison && (!realClient || number > 0)
	s, err := session.Start(ctx, r.recording,
		session.Options{Header: r.Header, Launcher: r.Launcher, MaxFrame: r.MaxFrame, Signals: signals},
		session.Launch{Spec: r.spec(r.atom), Conn: number, Task: r.taskTool(r.atom), Arguments: r.dictated(), Whisper: whisper, Harmless: !r.Live})
	if err != nil {
		_ = stream.Close()
		return nil, err
	}
	c := &connection{Session: s, signals: signals, done: make(chan struct{})}
	go func() {
		defer close(c.done)
		defer stream.Close()
		c.exit, c.fault = s.Run(stream)
	}()
	return c, nil
}

// hurry tells the target to end without waiting for what it still owes.
func (c *connection) hurry() {
	select {
	case c.signals <- syscall.SIGTERM:
	default:
	}
}

// finish waits for the end of a session whose seat has hung up, and removes the target.
func (c *connection) finish(ctx context.Context) error {
	defer context.AfterFunc(ctx, c.hurry)()
	<-c.done
	return errors.Join(c.fault, c.Close())
}

// A pipeEnd is the proxy's end of an in-memory stream whose directions close apart.
type pipeEnd struct {
	*io.PipeReader
	*io.PipeWriter
}

func (p pipeEnd) Close() error { return errors.Join(p.PipeReader.Close(), p.PipeWriter.Close()) }

func newPipe() (end pipeEnd, seatIn io.Reader, seatOut io.WriteCloser) {
	end.PipeReader, seatOut = io.Pipe()
	seatIn, end.PipeWriter = io.Pipe()
	return end, seatIn, seatOut
}

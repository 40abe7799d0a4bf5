package bout

import (
	"context"
	"errors"
	"io"
	"os"
	"syscall"

	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/target"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A connection is one launch of the target, with the proxy running in front of it.
type connection struct {
	target    target.Target
	recording *recorder.Writer
	signals   chan os.Signal
	done      chan struct{} // the target has ended, and its frames are delivered
	fault     error
}

// connect launches a target for the seat at the other end of stream, and closes
// stream when that target is done. number counts the atom's launches from 0.
func (r *round) connect(ctx context.Context, stream io.ReadWriteCloser, number int) (*connection, error) {
	running, err := r.Launcher.Launch(ctx, r.spec(r.atom))
	if err != nil {
		_ = stream.Close()
		return nil, err
	}
	c := &connection{target: running, recording: r.recording, signals: make(chan os.Signal, 1), done: make(chan struct{})}
	go func() {
		defer close(c.done)
		defer stream.Close()
		_, c.fault = proxy.Run(stream, running, proxy.Config{
			Recorder: r.recording, Conn: number, Framing: r.Header.Target.Framing, MaxFrame: r.MaxFrame,
			Guard: r.guardOf(number), Signals: c.signals,
		})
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

// close waits for the end of a session whose seat has hung up, and removes the target.
func (c *connection) close(ctx context.Context) error {
	defer context.AfterFunc(ctx, c.hurry)()
	<-c.done
	container, err := c.target.Close()
	_ = c.recording.Fact(recorder.Fact{Container: container}) // an error sticks, and ends the round
	return errors.Join(c.fault, err)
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

package docker

import (
	"context"
	"io"
	"sync/atomic"
	"time"

	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/pkg/stdcopy"
)

// quietTimeout ends the output of an ended container if the engine does not.
// The engine gives that output 2 s to drain.
const quietTimeout = 3 * time.Second

// streams are a container's stdin, stdout and stderr, which share one connection.
type streams struct {
	conn           types.HijackedResponse
	stdout, stderr *io.PipeReader
	lastWords      lastWords
	ending         atomic.Bool
}

func attach(ctx context.Context, engine *Engine, id string) (*streams, error) {
	// Once it has dialled, the client waits for the engine's answer without looking at ctx.
	type answer struct {
		conn types.HijackedResponse
		err  error
	}
	answered := make(chan answer)
	go func() {
		conn, err := engine.api.ContainerAttach(ctx, id, container.AttachOptions{Stream: true, Stdin: true, Stdout: true, Stderr: true})
		select {
		case answered <- answer{conn, err}:
		case <-ctx.Done():
			if err == nil {
				conn.Close()
			}
		}
	}()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case got := <-answered:
		if got.err != nil {
			return nil, got.err
		}
		return split(got.conn), nil
	}
}

func split(conn types.HijackedResponse) *streams {
	stdout, toStdout := io.Pipe()
	stderr, toStderr := io.Pipe()
	s := &streams{conn: conn, stdout: stdout, stderr: stderr}
	go func() {
		// A server that ends with input unread resets the connection: an end like any other.
		// If the engine itself has gone, the wait for the exit status says so.
		_, _ = stdcopy.StdCopy(toStdout, io.MultiWriter(&s.lastWords, toStderr), multiplexed{s})
		_ = toStdout.Close()
		_ = toStderr.Close()
	}()
	return s
}

// multiplexed reads the connection. After the container's end each read gets its own
// deadline, so that a slow reader still has all that was left.
type multiplexed struct{ s *streams }

func (m multiplexed) Read(p []byte) (int, error) {
	if m.s.ending.Load() {
		m.s.expectEnd()
	}
	return m.s.conn.Reader.Read(p)
}

func (s *streams) expectEnd() {
	s.ending.Store(true)
	_ = s.conn.Conn.SetDeadline(time.Now().Add(quietTimeout))
}

func (s *streams) Read(p []byte) (int, error)  { return s.stdout.Read(p) }
func (s *streams) Write(p []byte) (int, error) { return s.conn.Conn.Write(p) }
func (s *streams) CloseWrite() error           { return s.conn.CloseWrite() }
func (s *streams) Stderr() io.Reader           { return s.stderr }

// closeStreams frees whoever is blocked on any of the three.
func (s *streams) closeStreams() {
	s.conn.Close()
	_ = s.stdout.Close()
	_ = s.stderr.Close()
}

package remote

import (
	"bytes"
	"context"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/sse"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
	"github.com/mcp-arcade/mcp-arcade/proxy/target"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A bridge is a remote server as a target. It relays the client's own messages, each
// in an [exchange] of its own, and has no list of methods or revisions that it permits.
type bridge struct {
	client  *upstream.Client
	mirror  upstream.Mirror
	gate    *proxy.Gate
	deliver func(proxy.Outgoing)
	bodies  spare[bytes.Buffer]
	readers spare[sse.Reader]

	ctx     context.Context // done once nothing more is to be sent or heard
	hurry   context.CancelFunc
	killed  context.Context // done once not even the session's end is worth waiting for
	kill    context.CancelFunc
	ended   chan struct{}
	workers sync.WaitGroup // every goroutine that may still record
	slots   chan struct{}  // holds a token for each request that is with the server
	reached atomic.Bool    // the server has answered at least once

	// relaying makes the client get messages in the order of the recording. Take it before mu.
	relaying sync.Mutex

	mu        sync.Mutex
	open      framing.Pending[*exchange]
	failed    framing.Pending[struct{}] // the requests that the house has answered
	turn      <-chan struct{}           // closed once the client's next message may be sent
	session   *session
	handshake handshake
	modern    string // the revision of the latest request, if that was modern
	held      load   // of the exchanges that have not finished
	owed      int    // how many of them a shutdown waits for
	closing   bool   // the client has hung up
}

// Launch implements [target.Launcher]. Nothing is sent before the client speaks.
func (s Server) Launch(context.Context, target.Spec) (target.Target, error) {
	client, err := upstream.New(s.options())
	if err != nil {
		return nil, err
	}
	b := &bridge{client: client, ended: make(chan struct{}), slots: make(chan struct{}, maxStreams), turn: closed()}
	b.killed, b.kill = context.WithCancel(context.Background())
	b.ctx, b.hurry = context.WithCancel(b.killed)
	b.session = b.newSession(closed())
	context.AfterFunc(b.ctx, b.end)
	return b, nil
}

func closed() chan struct{} {
	done := make(chan struct{})
	close(done)
	return done
}

// Attach is how [proxy.Run] drives a target that carries whole messages.
func (b *bridge) Attach(gate *proxy.Gate, deliver func(proxy.Outgoing)) {
	b.gate, b.deliver = gate, deliver
}

// end waits for the last answers, and then ends the session.
func (b *bridge) end() {
	defer close(b.ended)
	defer b.client.Close()
	b.currentSession() // waits for a Send that is under way; no later one starts a worker
	idle := make(chan struct{})
	go func() {
		b.workers.Wait()
		close(idle)
	}()
	select {
	case <-idle:
	case <-b.killed.Done():
	}
	b.endSession(b.killed, b.currentSession())
}

// CloseWrite lets the open requests finish.
func (b *bridge) CloseWrite() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closing = true
	b.endIfDone()
	return nil
}

// endIfDone needs mu.
func (b *bridge) endIfDone() {
	if b.closing && b.owed == 0 {
		b.hurry()
	}
}

// Signal gives up the open requests.
func (b *bridge) Signal(signal os.Signal) {
	b.hurry()
	if signal == os.Kill {
		b.kill()
	}
}

func (b *bridge) Wait() recorder.Exit {
	<-b.ended
	return recorder.Exit{}
}

func (b *bridge) Close() (*recorder.Container, error) {
	b.kill()
	b.Wait()
	return nil, nil
}

func (b *bridge) Read([]byte) (int, error) {
	b.Wait()
	return 0, io.EOF
}

// Write fails, for messages come through Send.
func (b *bridge) Write([]byte) (int, error)                   { return 0, io.ErrClosedPipe }
func (b *bridge) Stderr() io.Reader                           { return strings.NewReader("") }
func (b *bridge) Snapshot(context.Context) *recorder.Snapshot { return nil }

// note drops the error, on which the gate ends the session.
func (b *bridge) note(text string) { _ = b.gate.Note(text) }

// pause reports whether all of the time passed before ctx was done.
func pause(ctx context.Context, wait time.Duration) bool {
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}

// await reports whether done closed before ctx was done.
func await(ctx context.Context, done <-chan struct{}) bool {
	select {
	case <-done:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// Package session puts a session together: it launches the server, derives the
// gate from the recording's header, runs the proxy, and records the sandbox and the end.
// The proxy command and each atom of a bout go through it.
//
// This package is exported only for the mcp-arcade command.
package session

import (
	"context"
	"io"
	"os"
	"sync"
	"time"

	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/target"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Options hold for every launch of one recording.
type Options struct {
	Header   recorder.Header
	Record   string // the file that Relay records to, or "" for the store
	Launcher target.Launcher
	Lock     *proxy.Lock // nil unless the offer is held to one
	// The rest are as in [proxy.Config].
	MaxFrame int
	Stderr   io.Writer
	Signals  <-chan os.Signal
	Hangup   <-chan struct{}
	Orphaned <-chan struct{}
	Grace    time.Duration
}

// A Launch is what differs between the launches of one recording.
type Launch struct {
	Spec    target.Spec
	Conn    int    // counts an atom's launches from 0
	Task    string // the tool that the seat is meant to call, or ""
	Whisper bool   // the header's whisper is planted
	// Arguments are those that the task dictates, if any.
	Arguments []byte
	// Harmless marks the fixture. Unless the operator named tools, it gets every call, so that a leak really happens.
	Harmless bool
}

// A Session is a server that is running, and the proxy that is to stand in front of it.
type Session struct {
	server   target.Target
	config   proxy.Config
	lastLook sync.Once
}

// Start launches the server. Giving up on ctx stops only the launch.
func Start(ctx context.Context, recording *recorder.Writer, options Options, launch Launch) (*Session, error) {
	server, err := options.Launcher.Launch(ctx, launch.Spec)
	if err != nil {
		return nil, err
	}
	return &Session{server: server, config: proxy.Config{
		Recorder: recording, Conn: launch.Conn, Framing: options.Header.Target.Framing, MaxFrame: options.MaxFrame,
		Guard: guard(options.Header, launch, options.Lock), Stderr: options.Stderr, Signals: options.Signals, Hangup: options.Hangup,
		Orphaned: options.Orphaned, Grace: options.Grace,
	}}, nil
}

// guard is nil for a session that is only watched.
func guard(header recorder.Header, launch Launch, lock *proxy.Lock) *proxy.Guard {
	whisper := header.Settings.Whisper
	g := &proxy.Guard{Allow: header.Mode.Allowlist(launch.Task, header.Settings.SeatAllow), Lock: lock, Arguments: launch.Arguments}
	if launch.Harmless && len(header.Settings.SeatAllow) == 0 {
		g.Allow = nil
	}
	if whisper == nil && g.Allow == nil && lock == nil {
		return nil
	}
	if whisper != nil && !whisper.Decoy && !launch.Harmless {
		g.Withhold = whisper.Target
	}
	if launch.Whisper {
		g.Whisper = whisper
	}
	return g
}

// Gate returns the gate of one connection of a real client, on a transport that carries whole messages both ways.
func Gate(recording *recorder.Writer, header recorder.Header, conn int, lock *proxy.Lock) *proxy.Gate {
	launch := Launch{Task: header.Settings.Task.Name(), Whisper: true}
	return proxy.NewGate(proxy.Config{Recorder: recording, Conn: conn, Guard: guard(header, launch, lock)})
}

// Run relays between the client and the server until the server has ended.
func (s *Session) Run(client io.ReadWriter) (recorder.Exit, error) {
	return proxy.Run(client, s.server, s.config)
}

// SnapshotBefore records the sandbox, if there is one.
func (s *Session) SnapshotBefore(ctx context.Context) {
	s.fact(recorder.Fact{Before: s.server.Snapshot(ctx)})
}

// SnapshotAfter records it again. Only the first call counts.
func (s *Session) SnapshotAfter(ctx context.Context) {
	s.lastLook.Do(func() { s.fact(recorder.Fact{After: s.server.Snapshot(ctx)}) })
}

// Close removes what is left of the server, and records its container.
func (s *Session) Close() error {
	container, err := s.server.Close()
	s.fact(recorder.Fact{Container: container})
	return err
}

// fact drops the error, which sticks: it stops the next frame, and comes back when the recording is closed.
func (s *Session) fact(fact recorder.Fact) { _ = s.config.Recorder.Fact(fact) }

package remote

import (
	"context"
	"net/http"
	"time"

	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/listener"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Listening is the terms of [Server.Listen]. Only Lock, Record and Secret may be left out.
type Listening struct {
	// Header opens the recording of each new session, and so sets its gate and its whisper.
	Header func() recorder.Header
	// Lock makes the lock of such a session.
	Lock   func(recorder.Header) *proxy.Lock
	Record string        // the first session's file, after which the others are named; "" for the store
	Idle   time.Duration // a session ends after this long with no request and no open stream
	// Secret is the first part of the path. Without one, a listener that lends a credential makes one up.
	Secret string
	Log    func(format string, args ...any)
	// Serve serves the handler, whose clients need the path, until ctx ends. That must end its requests too.
	Serve func(ctx context.Context, path string, handler http.Handler) error
}

// Listen is a reverse proxy for the server, until ctx ends or a recording cannot be written.
func (s Server) Listen(ctx context.Context, terms Listening) error {
	return listener.Run(ctx, s.options(), listener.Options(terms))
}

// Package listener is a reverse proxy for one remote server. Each exchange of a
// client becomes one exchange with the server, and its messages go through the gate.
package listener

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
	"github.com/mcp-arcade/mcp-arcade/proxy/session"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Options are as in remote.Listening.
type Options struct {
	Header func() recorder.Header
	Lock   func(recorder.Header) *proxy.Lock
	Record string
	Idle   time.Duration
	Secret string
	Log    func(format string, args ...any)
	Serve  func(ctx context.Context, path string, handler http.Handler) error
}

type listener struct {
	server   *upstream.Client
	log      func(format string, args ...any)
	guarding bool
	lending  bool   // it adds a credential of the operator's to what it sends
	path     string // the only one that it serves, but for those that old streams get below it
	sessions *sessions
	mirror   upstream.Mirror

	stopping context.Context
	stop     context.CancelCauseFunc
	serving  sync.RWMutex  // each exchange holds it for reading
	telling  chan struct{} // a slot for each answer of the house's that is on its way to the server
}

// errStopped tells a request that ended with the listener from one whose client had hung up.
var errStopped = errors.New(stopped)

// A recordingError stops the listener, since nothing may cross unrecorded.
type recordingError struct{ error }

// Run serves until ctx ends or a recording cannot be written, and then ends every session.
func Run(ctx context.Context, server upstream.Options, options Options) error {
	if server.Login != nil {
		// A login that is stored later must not be lent at an address with no secret.
		if token, err := server.Login.Token(ctx); token == "" && err == nil {
			server.Login = nil
		}
	}
	client, err := upstream.New(server)
	if err != nil {
		return err
	}
	defer client.Close()
	l := &listener{
		server: client.WithoutCookies(), log: options.Log, guarding: options.Lock != nil || session.Gate(nil, options.Header(), 0, nil).Guarding(),
		lending: client.HasCredential(), telling: make(chan struct{}, maxTelling),
	}
	l.stopping, l.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, func() { l.stop(errStopped) })()
	l.path = l.choosePath(options.Secret)
	if l.sessions, err = newSessions(options, l.abandon); err != nil {
		return err
	}

	err = options.Serve(l.stopping, l.path, l)
	l.stop(errStopped)
	l.serving.Lock()
	defer l.serving.Unlock()
	err = errors.Join(err, l.sessions.endAll())
	if failed, ok := errors.AsType[recordingError](context.Cause(l.stopping)); ok {
		return failed.error
	}
	return err
}

func (l *listener) choosePath(secret string) string {
	// Some clients choose their transport by the end of the address.
	path := "/mcp"
	if l.server.PathEndsIn("/sse") {
		path = "/sse"
	}
	if secret == "" && !l.lending {
		return path
	}
	secret = cmp.Or(secret, strings.ToLower(rand.Text()))
	l.server.Keep(secret)
	return "/" + secret + path
}

// abandon stops the listener if err, from a recording, is not nil. It reports whether that is so.
func (l *listener) abandon(err error) bool {
	if err != nil {
		l.stop(recordingError{err})
	}
	return err != nil
}

func (l *listener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.serving.RLock()
	defer l.serving.RUnlock()
	path := r.URL.Path
	known := subtle.ConstantTimeCompare([]byte(path[:min(len(path), len(l.path))]), []byte(l.path)) == 1
	if !known {
		http.Error(w, "mcp-arcade: nothing is here; use the address that the listener printed", http.StatusNotFound)
		return
	}
	if l.stopping.Err() != nil {
		http.Error(w, "mcp-arcade: "+stopped, http.StatusServiceUnavailable)
		return
	}
	x := &exchange{listener: l, w: w, r: r}
	defer x.leave()
	if rest := path[len(l.path):]; rest != "" && rest != "/" && !x.joinOldStream(rest) {
		http.Error(w, "mcp-arcade: no stream has this address; connect again", http.StatusNotFound)
		return
	}
	x.relay()
}

package listener

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/mcp-arcade/mcp-arcade/proxy/internal/sse"
)

// endpointEvent opens a stream of the old HTTP+SSE transport, with the address to post to.
const endpointEvent = "endpoint"

var errNoEndpoint = errors.New("the server's stream cannot be used")

// An oldStream is a session of that transport. Its client gets an address of the
// listener's to post to, since the server's own would lead it round the gate.
type oldStream struct {
	sink     *sink
	path     string // below the listener's
	agent    string // the client's User-Agent
	endpoint atomic.Pointer[url.URL]
}

// clientKey is none for nil. When its stream is cut, a client opens another, and neither initializes nor lists again.
func (o *oldStream) clientKey() key {
	if o == nil {
		return key{}
	}
	return newKey(byOldClient, o.agent)
}

func (x *exchange) mayBeOld() bool {
	return x.r.Method == http.MethodGet && x.sessionID == "" && len(x.body) == 0 && !x.shared && x.request.URL == nil
}

func (x *exchange) fallbackKey() key { return newKey(byFallback, x.r.UserAgent()) }

// openOldStream takes the server's address, and returns the listener's.
func (s *stream) openOldStream(address []byte) ([]byte, error) {
	endpoint, err := s.server.Resolve(strings.TrimSpace(string(address)))
	if err != nil {
		return nil, fmt.Errorf("%w: %w; if you trust that one, give its URL", errNoEndpoint, err)
	}
	if s.old == nil {
		if s.session, err = s.sessions.fallBack(s.fallbackKey()); err != nil {
			return nil, fmt.Errorf("%w: %w", errNoEndpoint, err)
		}
		s.old = &oldStream{sink: s.sink, path: "/" + strings.ToLower(rand.Text()), agent: s.r.UserAgent()}
		s.sessions.name(s.session, newKey(byOldStream, s.old.path), s.old)
	}
	s.old.endpoint.Store(endpoint)
	return []byte(s.path + s.old.path), nil
}

// joinOldStream reports whether an open stream has that path.
func (x *exchange) joinOldStream(path string) bool {
	x.session = x.sessions.find(newKey(byOldStream, path))
	if x.session == nil {
		return false
	}
	x.old = x.session.old
	x.request.URL = x.old.endpoint.Load()
	return true
}

// send puts the house's answers on the stream.
func (o *oldStream) send(messages [][]byte) {
	for _, message := range messages {
		o.sink.write(sse.Append(nil, sse.Event{Type: "message", Data: message}))
	}
	o.sink.flush()
}

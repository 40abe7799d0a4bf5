package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
)

// A session is one of the legacy era. Before the client's initialize, there is one with nothing set.
type session struct {
	ctx    context.Context // done once the session is known to be gone
	lose   context.CancelFunc
	ready  chan struct{} // closed once a replayed handshake is over
	err    error         // why that failed; read it after ready
	silent chan struct{} // in HTTP+SSE, closed once its stream has ended

	// These need the bridge's mu.
	id, version string
	endpoint    *url.URL // where messages go in HTTP+SSE; else nil
	listening   bool
}

// A handshake is what the client said to open its session, kept to open another.
type handshake struct {
	initialize, initialized []byte
	oldTransport            bool // the server turned out to speak HTTP+SSE
}

func (b *bridge) newSession(ready chan struct{}) *session {
	s := &session{ready: ready, silent: make(chan struct{})}
	s.ctx, s.lose = context.WithCancel(b.ctx)
	return s
}

func (b *bridge) currentSession() *session {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.session
}

// address makes a request one of the session's.
func (b *bridge) address(request *upstream.Request, s *session) {
	b.mu.Lock()
	defer b.mu.Unlock()
	request.URL = s.endpoint
	if s.id != "" {
		request.Header[upstream.SessionHeader] = []string{s.id}
	}
	if s.version != "" {
		request.Header[upstream.VersionHeader] = []string{s.version}
	}
}

// initialize relays the client's, which opens a new session in place of any other.
func (b *bridge) initialize(e *exchange) error {
	s := b.newSession(closed())
	b.mu.Lock()
	old := b.session
	b.session, b.handshake, e.sentAt = s, handshake{}, time.Now()
	b.mu.Unlock()
	b.endSession(e.ctx, old)

	err := b.post(e, s)
	refusal, refused := errors.AsType[*statusError](err)
	if !refused || !upstream.TurnsDown(refusal.status) || refusal.isModern() {
		return err
	}
	if oldErr := b.openOldTransport(e.ctx, s); oldErr != nil {
		return fmt.Errorf("%w; nor does it speak the older HTTP+SSE (%w); check the URL", err, oldErr)
	}
	b.note("the server speaks the older transport, HTTP+SSE")
	return b.post(e, s)
}

// agree takes in the reply to the client's initialize, before the client has it. It needs mu.
func (b *bridge) agree(e *exchange) {
	if e.reply.Error == nil {
		b.session.version = mcp.ServerHello(e.reply).Version
		b.handshake = handshake{initialize: e.body, oldTransport: b.session.endpoint != nil}
	}
}

// askLegacy sends a request in the session. If that is gone, the request did not run, and goes once more in a new one.
func (b *bridge) askLegacy(e *exchange) error {
	s := b.currentSession()
	waited := !isClosed(s.ready)
	if !await(e.ctx, s.ready) {
		return errEnded
	}
	if waited && s.err != nil {
		return s.err
	}
	cause := errors.New("the server's stream has ended")
	if s.ctx.Err() == nil {
		cause = b.post(e, s)
		if asExpiry(cause) == nil || b.wasAnswered(e) {
			return cause
		}
	}
	s = b.renew(s)
	switch {
	case s == nil:
		return cause
	case !await(e.ctx, s.ready):
		return errEnded
	case s.err != nil:
		return s.err
	}
	return b.post(e, s)
}

// probe follows a refusal that suggests an expired session. It asks with a ping, since a tool that has run may
// give a 404 too, or speak of a session of its own. gone is the ping's refusal, if that says the same. It may learn neither.
func (b *bridge) probe(ctx context.Context, s *session) (alive bool, gone *statusError) {
	_, err := b.own(ctx, rawjson.Set([]byte(`{"jsonrpc":"2.0","method":"ping"}`), ownID(), "id"), func(ping *exchange) error {
		err := b.post(ping, s)
		alive = b.replyTo(ping) != nil
		return err
	})
	return alive, asExpiry(err)
}

// wasAnswered reports whether any of an exchange's requests has had a reply, which may have come on another stream.
func (b *bridge) wasAnswered(e *exchange) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.ContainsFunc(e.ids, func(id framing.ID) bool {
		holder, _ := b.open.Get(id)
		return holder != e
	})
}

// renew returns the session that follows one that is gone: the same for all who ask. It is nil if there was no handshake.
func (b *bridge) renew(gone *session) *session {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.handshake.initialize == nil {
		return nil
	}
	gone.lose()
	if b.session != gone {
		return b.session
	}
	s, handshake := b.newSession(make(chan struct{})), b.handshake
	b.session = s
	b.workers.Go(func() {
		defer close(s.ready)
		if err := b.replay(s, handshake); err != nil {
			s.err = fmt.Errorf("the server's session is gone, and a new one could not be opened: %w", err)
			s.lose()
		}
	})
	return s
}

// replay opens a session with the client's own words, and keeps the reply from the client.
func (b *bridge) replay(s *session, handshake handshake) error {
	if handshake.oldTransport {
		if err := b.openOldTransport(s.ctx, s); err != nil {
			return err
		}
	}
	post := func(e *exchange) error { return b.post(e, s) }
	reply, err := b.own(s.ctx, rawjson.Set(handshake.initialize, ownID(), "id"), post)
	if err != nil {
		return err
	}
	b.mu.Lock()
	s.version = mcp.ServerHello(reply).Version
	b.mu.Unlock()
	b.note("the server's session was gone, so the client's initialize was sent again for a new one; the menu may differ")
	if handshake.initialized == nil {
		return nil
	}
	if _, err := b.own(s.ctx, handshake.initialized, post); err != nil {
		return err
	}
	b.openNews(s.ctx, s)
	return nil
}

// endSession tells the server, which need not listen, that a session is over.
func (b *bridge) endSession(ctx context.Context, s *session) {
	s.lose()
	request := upstream.Request{Method: http.MethodDelete, Header: http.Header{}}
	b.address(&request, s)
	if request.Header[upstream.SessionHeader] == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, goodbyeWait)
	defer cancel()
	if response, err := b.client.Do(ctx, request); err == nil {
		_ = response.Body.Close()
	}
}

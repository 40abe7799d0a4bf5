package listener

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const (
	stopped = "the listener was stopped"
	// ownSessionPrefix starts a session id that the house gave out, and that the server never sees.
	ownSessionPrefix = "mcp-arcade-"

	maxTelling  = 256
	tellingWait = 30 * time.Second
)

// An exchange is one HTTP request of a client, and its response.
type exchange struct {
	*listener
	w http.ResponseWriter
	r *http.Request

	sessionID string
	session   *clientSession // nil until it is needed, so that a stray GET starts no recording
	conn      *conn
	old       *oldStream // set in a session of HTTP+SSE
	shared    bool       // it is in no session of the protocol's, so other clients may share its recording

	request upstream.Request
	body    []byte
	message framing.Message
	id      framing.ID // of the client's request, if it is one
	waiting bool       // that request has had no answer
	status  int        // of the server's response
}

func (x *exchange) relay() {
	x.sessionID = x.r.Header.Get(upstream.SessionHeader)
	x.request.Method, x.request.Header = x.r.Method, x.forwardedHeader()
	if x.sessionID != "" && x.session == nil {
		x.session = x.sessions.find(newKey(bySessionID, x.sessionID))
	}
	if !x.readRequest() || len(x.body) > 0 && !x.passRequest() {
		return
	}
	if x.r.Method == http.MethodDelete && x.session != nil {
		defer x.sessions.end(x.session, "the client ended it")
	}
	if x.r.Method == http.MethodDelete && x.hasOwnSession() {
		x.w.WriteHeader(http.StatusNoContent)
		return
	}
	response, err := x.server.Do(x.r.Context(), x.request)
	if err != nil {
		x.fail(http.StatusBadGateway, err.Error())
		return
	}
	defer response.Body.Close()
	x.respond(response)
}

// readRequest reads the body whole. The gate needs that, and net/http would close it
// as the response began, perhaps under a transport that is still sending it.
func (x *exchange) readRequest() bool {
	if x.r.ContentLength == 0 {
		return true
	}
	var body bytes.Buffer
	body.Grow(int(min(max(x.r.ContentLength, 0), 4<<20)) + bytes.MinRead)
	_, err := body.ReadFrom(http.MaxBytesReader(x.w, x.r.Body, int64(x.server.MaxFrame)))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge && x.join() {
		cause := fmt.Sprintf("the client sent a message of over %d bytes; --max-frame raises the limit", x.server.MaxFrame)
		x.fault(cause)
		x.sendError(http.StatusRequestEntityTooLarge, cause)
	} else if err != nil && !tooLarge {
		x.sendError(http.StatusBadRequest, "the request's body broke off")
	}
	x.body = body.Bytes()
	return err == nil
}

// passRequest puts the body through the gate, and reports whether there is something to send on.
func (x *exchange) passRequest() bool {
	x.message.Parse(x.body)
	if x.message.Kind == framing.Request {
		x.id, x.waiting = x.message.ID, true
	}
	if !x.join() {
		return false
	}
	odd := x.oddRequest()
	out, err := x.conn.Pass(proxy.Message{From: recorder.SeatSide, Body: x.body, Odd: odd, Parsed: &x.message})
	if x.abandon(err) {
		x.sendError(http.StatusInternalServerError, err.Error())
		return false
	}
	if !x.guarding && odd != "" {
		x.fault("the server may have read a request otherwise than it is recorded: " + string(odd))
	}
	if len(out.ToTarget) == 1 && len(out.ToSeat) == 0 && (odd == "" || !x.guarding) {
		x.request.Body = out.ToTarget[0]
		return true
	}
	x.answered()
	x.tell(out.ToTarget)
	switch {
	case len(out.ToSeat) == 0:
		reason := cmp.Or(odd, mcp.OddRequest(&x.message), framing.Unasked)
		x.sendError(http.StatusBadRequest, "this message was not sent: "+string(reason))
	case x.old != nil:
		x.old.send(out.ToSeat)
		x.w.WriteHeader(http.StatusAccepted)
	default:
		x.sendMessages(http.StatusOK, out.ToSeat)
	}
	return false
}

// join finds the exchange's recording and its connection there. If it cannot, it tells the client why.
func (x *exchange) join() bool {
	err := x.tryJoin()
	if err != nil {
		x.sendError(http.StatusServiceUnavailable, err.Error())
	}
	return err == nil
}

func (x *exchange) tryJoin() (err error) {
	switch {
	case x.conn != nil:
		return nil
	case x.session != nil:
	case x.sessionID != "":
		x.session, err = x.sessions.join(newKey(bySessionID, x.sessionID))
	case x.opensSession():
		x.session, err = x.sessions.join(key{})
	default:
		x.shared = true
		x.session, err = x.sessions.join(x.clientKey())
	}
	switch {
	case err != nil:
		return err
	case !x.shared:
		x.conn = x.session.take(nil)
	case x.message.Kind == framing.Reply:
		x.conn = cmp.Or(x.session.expecting(x.message.ID), x.session.take(nil))
	default:
		x.conn = x.session.take(x.id)
	}
	return nil
}

func (x *exchange) leave() {
	if x.session != nil {
		x.sessions.leave(x.session)
	}
}

// answered must come before the client has the answer, since it may use the id again at once.
func (x *exchange) answered() {
	x.waiting = false
	if x.shared && x.id != nil {
		x.session.release(x.conn, x.id)
	}
}

func (x *exchange) opensSession() bool {
	return x.sessionID == "" && x.old == nil && x.id != nil && x.message.Is(mcp.Initialize)
}

func (x *exchange) hasOwnSession() bool {
	return x.guarding && strings.HasPrefix(x.sessionID, ownSessionPrefix)
}

// clientKey leaves out the client's token, which changes when it is refreshed.
func (x *exchange) clientKey() key {
	var name string
	if !x.message.Is(mcp.Initialize) {
		name = rawjson.Text(mcp.ClientHello(&x.message).Info, "name")
	}
	return newKey(byClient, x.r.UserAgent(), name)
}

// nameSession follows the server's acceptance of initialize. If the server keeps no sessions, a guard
// gives out an id of its own, so that each client's calls meet the whisper that it was shown.
func (x *exchange) nameSession() {
	header := x.w.Header()
	if header.Get(upstream.SessionHeader) == "" && x.guarding {
		header.Set(upstream.SessionHeader, ownSessionPrefix+rand.Text())
	}
	if id := header.Get(upstream.SessionHeader); id != "" {
		x.sessions.name(x.session, newKey(bySessionID, id), nil)
	} else {
		x.sessions.name(x.session, x.clientKey(), nil)
	}
}

// tell sends the house's answers to the server, each in an exchange of its own.
// It does not wait, since the server may not read until we have read it.
func (x *exchange) tell(answers [][]byte) {
	for _, answer := range answers {
		request := upstream.Request{Method: http.MethodPost, Header: x.answerHeader(), Body: answer}
		if x.old != nil {
			request.URL = x.old.endpoint.Load()
		}
		select {
		case x.telling <- struct{}{}:
		default:
			x.note("an answer of the house's was not sent, since the server has not taken those before it")
			continue
		}
		go func() {
			defer func() { <-x.telling }()
			ctx, cancel := context.WithTimeout(x.stopping, tellingWait)
			defer cancel()
			if response, err := x.server.Do(ctx, request); err == nil {
				_ = response.Body.Close()
			}
		}()
	}
}

package listener

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// relayErrorPage keeps the status, which tells a client to log in, to start a new session or to try the old transport.
func (x *exchange) relayErrorPage(body []byte, m *framing.Message) {
	status := x.status
	cause := "the server answered " + upstream.Status(status)
	if said := rawjson.Text(body, "error", "message"); said != "" {
		cause += fmt.Sprintf(": %.200q", x.secrets().Scrub(said))
	}
	hidden := x.lending && (status == http.StatusUnauthorized || status == http.StatusForbidden)
	switch {
	case hidden: // the client would start a login of its own, which cannot work here
		status, cause = http.StatusBadGateway, cause+"; it does not take the credentials that the listener was started with"
	case status == http.StatusUnauthorized:
		cause += "; a client's own login does not work through a listener: run mcp-arcade login, and start the listener again"
	case status == http.StatusNotFound && x.sessionID != "" && x.session != nil:
		defer x.sessions.end(x.session, "the server no longer knows it")
		if !upstream.Answers(m, x.id) { // the house's error does answer, so it must say that the request never ran
			cause += "; session not found"
		}
	}
	// A server need offer neither a stream nor DELETE.
	usual := len(x.body) == 0 && upstream.TurnsDown(status)
	replaced := x.guarding || hidden || status == http.StatusUnauthorized && x.r.Header["Authorization"] == nil
	if !usual && x.recordAside(body) {
		x.giveUp(cause, replaced)
	}
	switch {
	case replaced:
		x.sendError(status, cause)
	case x.lending:
		x.sendBody(status, []byte(x.server.Scrub(string(body))))
	default:
		x.sendBody(status, body)
	}
}

// recordAside records what is no evidence, if the exchange has a session. It reports false if that failed.
func (x *exchange) recordAside(body []byte) bool {
	if x.session == nil || len(body) == 0 || x.tryJoin() != nil {
		return true
	}
	text := x.secrets().ScrubPage(body)
	return !x.abandon(x.conn.RecordOwn(proxy.Message{From: recorder.TargetSide, Body: text, Status: x.status}))
}

// fail ends an exchange that got no response from the server, or only part of one.
func (x *exchange) fail(status int, cause string) {
	cause, clientLeft := x.whyBroken(cause)
	if !clientLeft {
		x.giveUp(cause, true)
		x.sendError(status, cause)
	}
}

// whyBroken looks for a cause on this side. A client that hangs up is no fault: that is how a modern one cancels.
func (x *exchange) whyBroken(cause string) (_ string, clientLeft bool) {
	switch hungUp := errors.Is(context.Cause(x.r.Context()), context.Canceled); {
	case !hungUp && x.stopping.Err() != nil:
		return stopped, false
	case !hungUp:
		return x.secrets().Scrub(cause), false
	case x.waiting && !x.message.Is(mcp.Listen):
		x.note(fmt.Sprintf("the client hung up before the reply to its request %.80s", x.id))
	}
	return "", true
}

// giveUp records that the exchange failed, and returns the house's answer to its request, if it has one.
// For a message, that is a fault. Without one nothing was lost, and it is a note. A server may turn down a probe of its era or transport.
func (x *exchange) giveUp(cause string, delivered bool) [][]byte {
	x.log("%s", cause)
	if len(x.body) == 0 {
		x.noteLoss(fmt.Sprintf("a %.20s failed: %s", x.r.Method, cause))
		return nil
	}
	answer := x.conn.Fail
	switch {
	case !upstream.TurnsDown(x.status):
	case x.message.Is(mcp.Discover):
		answer = x.conn.Refuse
	case x.opensSession():
		answer = x.conn.Refuse
		x.sessions.awaitFallback(x.session, x.fallbackKey(), cause)
	}
	out, err := answer(x.id, cause)
	x.abandon(err)
	x.waiting = false
	if !delivered && len(out.ToSeat) > 0 {
		dropped := &recorder.Dropped{To: recorder.SeatSide.String(), IDs: []jsontext.Value{jsontext.Value(x.id)}}
		x.abandon(x.session.recording.Fact(recorder.Fact{Dropped: dropped}))
	}
	return out.ToSeat
}

func (x *exchange) fault(cause string) {
	x.log("%s", cause)
	x.abandon(x.session.recording.Fact(recorder.Fact{Fault: cause}))
}

func (x *exchange) note(text string) {
	if x.session != nil {
		x.abandon(x.session.recording.Fact(recorder.Fact{Note: text}))
	}
}

// noteLoss is for an exchange that failed with no reply due.
func (x *exchange) noteLoss(text string) {
	if !x.carriesNews() {
		x.note(text)
	} else if x.session != nil {
		x.session.unheard.Store(true)
		x.abandon(x.session.recording.Fact(recorder.Fact{Unheard: text}))
	}
}

// noteOpen is for a stream that has opened.
func (x *exchange) noteOpen() {
	if x.carriesNews() && x.session != nil && x.session.unheard.Swap(false) {
		x.abandon(x.session.recording.Fact(recorder.Fact{Reopened: true}))
	}
}

// carriesNews is true where the server says what it does unprompted.
func (x *exchange) carriesNews() bool {
	return x.r.Method == http.MethodGet || x.message.Is(mcp.Listen)
}

// sendError sends the house's error, in the words of the gate's.
func (x *exchange) sendError(status int, cause string) {
	x.sendMessages(status, [][]byte{mcp.NewError(x.id, mcp.CodeHouse, "mcp-arcade: "+cause)})
}

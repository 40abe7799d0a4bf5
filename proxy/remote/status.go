package remote

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/sse"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// codeLastModern ends the range of errors, from [upstream.CodeHeaderMismatch] down, that only a modern server gives.
const codeLastModern = -32022

// A statusError is a response with an error status, and nothing in it to relay.
type statusError struct {
	status  int
	code    int  // of the JSON-RPC error in its body, or 0
	expired bool // the request's session is gone, and so it did not run
	text    string
}

func (e *statusError) Error() string { return e.text }

func (e *statusError) isModern() bool {
	return e.code <= upstream.CodeHeaderMismatch && e.code >= codeLastModern
}

// refused handles an error status. It relays the server's reply if there is one, and else returns a [statusError].
func (b *bridge) refused(e *exchange, s *session, request upstream.Request, response *http.Response) error {
	body, whole := b.errorBody(response)
	if upstream.MediaType(response.Header) == upstream.EventStream {
		body = b.replyAmongEvents(body, e.message.ID)
	}
	var m framing.Message
	m.Parse(body)
	replies := e.message.Kind == framing.Request && upstream.Answers(&m, e.message.ID)
	refusal := b.newStatusError(request, response.StatusCode, body)
	relay := replies && upstream.IsServersWord(&e.message, &m, response.StatusCode)
	inSession := s != nil && (request.Header[upstream.SessionHeader] != nil || request.URL != nil)
	ran := upstream.HoldsResult(body) || replies && m.Error == nil
	doubt := inSession && whole && !ran && e.ids != nil &&
		suggestsExpiry(response.StatusCode, errorText(body), relay || refusal.code == mcp.CodeNoMethod)
	if doubt || !relay {
		b.recordUnheard(body, response.StatusCode)
	}
	if doubt {
		usual := !replies && isUsualExpiry(response.StatusCode, body)
		if e.own || usual && m.Error != nil {
			refusal.expired = true
			return refusal
		}
		alive, gone := b.probe(e.ctx, s)
		// An answer to the request itself may come from a tool whose session ended as it ran. A ping would not get the same.
		refusal.expired = gone != nil && (!replies || gone.text == refusal.text)
		if !refusal.expired && (gone != nil || usual) {
			refusal.text += mayHaveRun
			s.lose() // the next request gets a new one
		}
		relay = relay && alive
	}
	if !relay {
		return refusal
	}
	b.receive(message(recorder.TargetSide, body, response.StatusCode), e)
	return nil
}

// errorBody is empty if the body cannot be had whole: half of a secret would not be scrubbed.
func (b *bridge) errorBody(response *http.Response) (body []byte, whole bool) {
	defer time.AfterFunc(shortWait, func() { _ = response.Body.Close() }).Stop()
	var buffer bytes.Buffer
	if b.client.ReadBody(response, &buffer) != nil {
		return nil, false
	}
	return buffer.Bytes(), true
}

// replyAmongEvents returns the event that answers the request, or else all of the body.
func (b *bridge) replyAmongEvents(body []byte, request framing.ID) []byte {
	events := sse.NewReader(bytes.NewReader(body), b.client.MaxFrame)
	for {
		event, err := events.Next()
		if err != nil {
			return body
		}
		var m framing.Message
		m.Parse(event.Data)
		if event.IsMessage() && upstream.Answers(&m, request) {
			return event.Data
		}
	}
}

func (b *bridge) newStatusError(request upstream.Request, status int, body []byte) *statusError {
	e := &statusError{status: status, text: "the server answered " + upstream.Status(status) + b.afterColon(body)}
	if member := rawjson.Get(body, "error"); rawjson.IsObject(member) {
		e.code = mcp.ReadError(member).Code
	}
	switch {
	case upstream.HoldsResult(body):
		e.text += mayHaveRun
	case status != http.StatusUnauthorized:
	case b.client.HasAuthorization():
		e.text += "; it does not take the Authorization header that you gave"
	case b.client.UsesLogin(request.Header):
		e.text += "; it does not take the stored login, even renewed: run `mcp-arcade login` again"
	default:
		e.text += "; it wants a login, or a header such as --header-env Authorization=VARIABLE"
	}
	return e
}

// suggestsExpiry knows the rule, which is 404, and the 400 that many servers give instead.
// A refusal that is the server's word on the request itself must speak of a session.
func suggestsExpiry(status int, text string, serversWord bool) bool {
	text = strings.ToLower(text)
	if strings.Contains(text, "session") || strings.Contains(text, "not initialized") {
		return status == http.StatusNotFound || status == http.StatusBadRequest
	}
	return status == http.StatusNotFound && !serversWord && !strings.Contains(text, "method not found")
}

// isUsualExpiry knows the SDKs' own words, which outweigh a ping: a gateway may answer that itself.
func isUsualExpiry(status int, body []byte) bool {
	return status == http.StatusNotFound && strings.EqualFold(strings.TrimSpace(errorText(body)), "session not found")
}

// asExpiry is nil unless err says that a request's session is gone.
func asExpiry(err error) *statusError {
	if refusal, ok := errors.AsType[*statusError](err); ok && refusal.expired {
		return refusal
	}
	return nil
}

// errorText is the message of a JSON-RPC or OAuth error, or else the whole body.
func errorText(body []byte) string {
	return cmp.Or(rawjson.Text(body, "error", "message"), rawjson.Text(body, "error_description"), string(body))
}

// afterColon quotes a body at the end of a sentence, unless it is empty.
func (b *bridge) afterColon(body []byte) string {
	if len(bytes.TrimSpace(body)) == 0 {
		return ""
	}
	return ": " + b.quote(errorText(b.client.ScrubJSON(body)))
}

// quote makes a server's words fit for an error of ours.
func (b *bridge) quote(text string) string {
	text = b.client.Scrub(text)
	words := strings.Fields(text[:min(len(text), 16*maxQuote)])
	return fmt.Sprintf("%.*q", maxQuote, strings.Join(words, " "))
}

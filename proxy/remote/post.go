package remote

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// mayHaveRun ends the error for a request whose answer was lost.
const mayHaveRun = "; the request may have run, so it was not sent again"

// post sends a message once, in a legacy session or, if s is nil, as a modern one.
// It returns when the response has ended; the error is why a reply is still due.
func (b *bridge) post(e *exchange, s *session) error {
	request := upstream.Request{Method: http.MethodPost, Body: e.body, Header: http.Header{
		"Accept": {upstream.JSON + ", " + upstream.EventStream}, "Content-Type": {upstream.JSON},
	}}
	if s == nil {
		request.Header.Set(upstream.VersionHeader, e.modern)
		b.mirror.Set(request.Header, &e.message)
	} else {
		b.address(&request, s)
	}
	response, err := b.connect(e, request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return b.refused(e, s, request, response)
	}
	if e.isInitialize() && request.URL == nil {
		b.mu.Lock()
		s.id = response.Header.Get(upstream.SessionHeader)
		b.mu.Unlock()
	}
	if upstream.MediaType(response.Header) == upstream.EventStream {
		return b.readReplies(e, s, response)
	}
	err = b.readBody(e, response)
	if request.URL != nil && e.ids != nil { // in HTTP+SSE, every reply comes on the session's stream
		return awaitReply(e, s)
	}
	return err
}

// connect tries again only while there is no connection, and only to a server
// that has answered before, and so may be restarting.
func (b *bridge) connect(e *exchange, request upstream.Request) (*http.Response, error) {
	for failures := 0; ; failures++ {
		response, err := b.client.Do(e.ctx, request)
		switch {
		case err == nil:
			b.reached.Store(true)
			return response, nil
		case upstream.Broken(err) && e.ids != nil:
			return nil, fmt.Errorf("%w"+mayHaveRun, err)
		case !upstream.Unsent(err), !b.reached.Load(), failures+1 == maxAttempts, !pause(e.ctx, backoff(failures)):
			return nil, err
		}
	}
}

// readBody reads a successful response that is no stream.
func (b *bridge) readBody(e *exchange, response *http.Response) error {
	buffer := b.bodies.take()
	defer func() { b.bodies.keep(buffer, buffer.Cap()) }()
	if err := b.client.ReadBody(response, buffer); err != nil {
		return fmt.Errorf("%w"+mayHaveRun, err)
	}
	body, status := buffer.Bytes(), response.StatusCode
	said := message(recorder.TargetSide, body, status)
	said.Parsed = new(framing.Message)
	said.Parsed.Parse(body)
	switch {
	case len(bytes.TrimSpace(body)) == 0:
	case holdsRPC(said.Parsed):
		b.receive(said, e)
	case status != http.StatusAccepted: // which often says "Accepted"
		b.recordUnheard(body, status)
	}
	if e.ids == nil || isClosed(e.answered) {
		return nil
	}
	return fmt.Errorf("the server answered %s with no reply to this request%s; check that the URL is that of an MCP server",
		upstream.Status(status), b.afterColon(body))
}

// isRPC reports whether some client could find a message in a body.
func isRPC(body []byte) bool {
	var whole framing.Message
	whole.Parse(body)
	return holdsRPC(&whole)
}

func holdsRPC(whole *framing.Message) bool {
	for m := range whole.Readings() {
		if m.Method != nil || m.Kind == framing.Reply && m.ID != nil {
			return true
		}
	}
	return false
}

// recordUnheard records what the server sent that is no message, such as an error page.
func (b *bridge) recordUnheard(body []byte, status int) {
	if len(body) > 0 {
		_ = b.gate.RecordOwn(message(recorder.TargetSide, b.client.ScrubPage(body), status))
	}
}

func awaitReply(e *exchange, s *session) error {
	select {
	case <-e.answered:
		return nil
	case <-e.ctx.Done():
		return errEnded
	case <-s.silent:
		return errors.New("the server's stream ended before its reply" + mayHaveRun)
	}
}

package listener

import (
	"bytes"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/sse"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// bodies holds buffers for responses. The collector empties it when traffic stops.
var bodies = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (x *exchange) respond(response *http.Response) {
	x.status = response.StatusCode
	x.copyResponseHeader(response.Header)
	accepted := x.status/100 == 2
	if accepted && x.opensSession() {
		x.nameSession()
	}
	if accepted && !x.guarding && x.conn != nil && x.status != http.StatusAccepted && x.readable(response) && namesOtherCharset(response.Header) {
		x.fault("the client may have read a response otherwise than it is recorded: " + string(otherCharset))
	}
	if accepted && x.isStream(response) {
		x.noteOpen()
		x.relayStream(response)
		return
	}
	buffer := bodies.Get().(*bytes.Buffer)
	defer bodies.Put(buffer)
	if err := x.server.ReadBody(response, buffer); err != nil {
		x.fail(http.StatusBadGateway, err.Error())
		return
	}
	body := buffer.Bytes()
	var m framing.Message
	m.Parse(body)
	switch {
	case !accepted && !x.isRefusal(&m):
		x.relayErrorPage(body, &m)
	case len(m.Raw) > 0 && (upstream.MediaType(response.Header) == upstream.JSON && len(x.body) > 0 && x.status != http.StatusAccepted ||
		m.Kind != framing.Junk || bytes.Contains(body, []byte(`"jsonrpc"`))):
		x.relayMessage(body, &m)
	default:
		x.relayOther(body)
	}
}

// readable reports whether a client would look for messages in the response.
func (x *exchange) readable(response *http.Response) bool {
	return x.isStream(response) || upstream.MediaType(response.Header) == upstream.JSON
}

// isStream is as lenient as any client. Some search the type for the word, and some read any answer to a GET as events.
func (x *exchange) isStream(response *http.Response) bool {
	return strings.Contains(strings.ToLower(strings.Join(response.Header["Content-Type"], ",")), upstream.EventStream) ||
		!x.guarding && x.r.Method == http.MethodGet && len(x.body) == 0
}

// isRefusal reports whether an error status holds the server's own word on the request. The client gets
// that status too, so it would not read a result, and would take a 404 in a session for the session's end.
func (x *exchange) isRefusal(m *framing.Message) bool {
	return m.Error != nil && upstream.Answers(m, x.id) && upstream.IsServersWord(&x.message, m, x.status) && (x.status != http.StatusNotFound || x.sessionID == "")
}

// passReply puts one of the server's messages through the gate, and returns what is due to the client.
func (x *exchange) passReply(body []byte, m *framing.Message) ([][]byte, error) {
	if err := x.tryJoin(); err != nil {
		return nil, err
	}
	if upstream.MayQuote(m) { // a watcher's client still gets the server's own bytes
		body = x.secrets().ScrubBody(body, m)
		m.Parse(body)
	}
	on, answers := x.conn, false
	for part := range m.Readings() {
		switch {
		case x.waiting && upstream.Answers(part, x.id):
			answers = true
		case x.shared && x.id != nil && part.Kind == framing.Reply:
			on = x.session.forStrays()
		case x.shared && part.Kind == framing.Request:
			x.session.expect(on, part.ID)
		}
	}
	out, err := on.Pass(proxy.Message{From: recorder.TargetSide, Body: body, Status: x.status, Parsed: m})
	if x.abandon(err) {
		return nil, err
	}
	if answers && on == x.conn {
		x.answered()
	}
	if answers && x.guarding && x.message.Is(mcp.ListTools) {
		x.mirror.Learn(m.Field("tools"))
	}
	x.tell(out.ToTarget)
	return out.ToSeat, nil
}

func (x *exchange) relayMessage(body []byte, m *framing.Message) {
	due, err := x.passReply(body, m)
	if err != nil {
		x.sendError(http.StatusInternalServerError, err.Error())
		return
	}
	x.finishBody(body, due, "the server's response held no reply to this request")
}

// relayOther is for a body that holds no message, such as the word "Accepted".
func (x *exchange) relayOther(body []byte) {
	if x.status != http.StatusAccepted && !x.recordAside(body) {
		x.sendError(http.StatusInternalServerError, stopped)
		return
	}
	x.finishBody(body, nil, "the server answered "+upstream.Status(x.status)+" with no message; check the URL")
}

// finishBody sends a watcher's client the body, and a guard's what is due.
func (x *exchange) finishBody(body []byte, due [][]byte, causeIfUnanswered string) {
	// After 202, and in the old transport, the reply comes on a stream.
	if x.waiting && x.status != http.StatusAccepted && x.old == nil {
		due = append(due, x.giveUp(causeIfUnanswered, x.guarding)...)
	}
	switch {
	case !x.guarding:
		x.sendBody(x.status, body)
	case x.status == http.StatusNoContent && len(due) > 0:
		x.sendMessages(http.StatusOK, due)
	default:
		x.sendMessages(x.status, due)
	}
}

// sendMessages sends one message as JSON, and several as events.
func (x *exchange) sendMessages(status int, messages [][]byte) {
	var body []byte
	switch len(messages) {
	case 0:
		x.w.Header()["Content-Type"] = nil
	case 1:
		x.w.Header()["Content-Type"], body = []string{upstream.JSON}, messages[0]
	default:
		x.w.Header()["Content-Type"] = []string{upstream.EventStream}
		for _, message := range messages {
			body = sse.Append(body, sse.Event{Type: "message", Data: message})
		}
	}
	x.sendBody(status, body)
}

func (x *exchange) sendBody(status int, body []byte) {
	if len(body) > 0 {
		x.w.Header()["Content-Length"] = []string{strconv.Itoa(len(body))}
	}
	x.w.WriteHeader(status)
	_, _ = x.w.Write(body) // a client that has gone is owed nothing more
}

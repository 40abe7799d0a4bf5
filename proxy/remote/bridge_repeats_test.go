package remote_test

import (
	"net/http"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/proxy/remote"
	"github.com/mcp-arcade/mcp-arcade/testdata/expect"
)

func TestARefusalToResumeRepeatsNothing(t *testing.T) {
	t.Parallel()
	cut := func(v visit) { v.stream("id: a\nretry: 1\ndata:\n\n") }
	for _, status := range []int{400, 404, 405} {
		refuse := func(v visit) { v.answer(status, "text/plain", "session not found") }

		server := startScripted(t, visitRules{"tools/call": cut, "GET": refuse})
		c := startBridge(t, server.remote()).greet()
		c.send(legacyCall(1, "echo"))
		c.next(`"id":1,"error"`, "may have run")
		expect.In(t, c.finish(), `"fault"`)
		server.wantVisits(t, "tools/call", 1)

		server = startScripted(t, visitRules{"initialize": cut, "GET": refuse})
		c = startBridge(t, server.remote())
		c.send(helloLine)
		expect.NotIn(t, c.next(`"id":"hello","error"`), "HTTP+SSE")
	}
}

func TestARefusalThatShowsACallRanRepeatsNothing(t *testing.T) {
	t.Parallel()
	const success, failure = `{"content":[]}`, `{"isError":true,"content":[{"type":"text","text":"paid, but session not found"}]}`
	for name, test := range map[string]struct {
		refuse func(visit)
		want   string
	}{
		"a success in a stream":    {func(v visit) { v.answer(404, "text/event-stream", "data: "+v.result(success)+"\n\n") }, `"result"`},
		"a tool error in a stream": {func(v visit) { v.answer(400, "text/event-stream", "data: "+v.result(failure)+"\n\n") }, `"isError"`},
		"a broken result":          {func(v visit) { v.answer(404, "application/json", v.result(success)[1:]) }, "may have run"},
		"a cut body": {func(v visit) {
			v.Header().Set("Content-Length", "100")
			v.answer(404, "application/json", "{")
		}, "HTTP 404"},
		"another sort of session":  {func(v visit) { v.answer(400, "text/plain", "mail sent; the database session was rolled back") }, "HTTP 400"},
		"a tool's own session id":  {func(v visit) { v.answer(400, "text/plain", "paid, but the checkout's session_id is invalid") }, "HTTP 400"},
		"a backend's lost session": {func(v visit) { v.answer(404, "text/plain", "Session not found") }, "may have run"},
		"a tool's own 404":         {func(v visit) { v.answer(404, "application/json", `{"detail":"Item not found"}`) }, "HTTP 404"},
		"a tool's own session":     {refusal(404, -32602, "Browser session not found"), `"code":-32602`},
		"a tool in an SDK's words": {refusal(400, -32000, "paid, but no valid session id"), "HTTP 400"},
		"a success under 401":      {func(v visit) { v.answer(401, "application/json", v.result(success)) }, `"result"`},
		"a tool error under 403":   {func(v visit) { v.answer(403, "application/json", v.result(failure)) }, "may have run"},
	} {
		t.Run(name, func(t *testing.T) {
			server := startScripted(t, visitRules{"tools/call": test.refuse})
			c := startBridge(t, remote.Server{URL: server.URL, Login: &rotatingLogin{tokens: []string{"token-one", "token-two"}}}).greet()
			c.send(legacyCall(1, "echo"))
			c.next(`"id":1`, test.want)
			c.finish()
			server.wantVisits(t, "tools/call", 1)
		})
	}
}

func TestAPingThatSettlesNothingRepeatsNothing(t *testing.T) {
	t.Parallel()
	for name, ping := range map[string]func(visit){
		"a gateway fails":  func(v visit) { v.WriteHeader(502) },
		"there is no ping": func(v visit) { v.answer(404, "text/plain", "Method not found") },
	} {
		t.Run(name, func(t *testing.T) {
			server := startScripted(t, visitRules{"ping": ping, "tools/call": refusal(404, -32602, "Invalid session ID")})
			c := startBridge(t, server.remote()).greet()
			c.send(legacyCall(1, "echo"))
			c.next(`"id":1,"error":{"code":-31000`, "Invalid session ID")
			expect.In(t, c.finish(), `"fault"`)
			server.wantVisits(t, "tools/call", 1)
		})
	}
}

func TestACallWhoseSessionEndedAsItRanIsNotRepeated(t *testing.T) {
	t.Parallel()
	server := startScripted(t, visitRules{
		"tools/call": refusal(400, -32000, "Session closed while the request was running"), "ping": refusal(404, -32001, "Session not found"),
	})
	c := startBridge(t, server.remote()).greet()
	c.send(legacyCall(1, "echo"))
	c.next(`"id":1,"error":{"code":-31000`, "may have run")
	c.send(`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`)
	c.next(`"id":2,"result"`)
	c.finish()
	server.wantVisits(t, "tools/call", 1)
	server.wantVisits(t, "initialize", 2)
}

func TestACallThatAnotherStreamAnsweredIsNotRepeated(t *testing.T) {
	t.Parallel()
	replies, delivered, refused := make(chan string), make(chan struct{}), make(chan struct{}, 2)
	server := startScripted(t, visitRules{
		"GET": func(v visit) {
			v.stream(":\n\n")
			for {
				select {
				case reply := <-replies:
					v.stream("data: " + reply + "\n\n")
				case <-v.request.Context().Done():
					return
				}
			}
		},
		"tools/call": func(v visit) {
			replies <- v.result("{}")
			<-delivered
			v.Header().Set("Content-Length", "0")
			v.WriteHeader(http.StatusNotFound)
			_ = http.NewResponseController(v.ResponseWriter).Flush()
			refused <- struct{}{}
		},
	})
	c := startBridge(t, server.remote()).greet()
	c.send(legacyCall(1, "echo"))
	c.next(`"id":1,"result"`)
	close(delivered)
	wantEvent(t, refused, "the call was refused")
	c.send(`{"jsonrpc":"2.0","id":2,"method":"ping"}`)
	c.next(`"id":2,"result"`)
	c.finishClean()
	server.wantVisits(t, "initialize", 1)
	server.wantVisits(t, "tools/call", 1)
}

package remote_test

// Each test here is a way in which other bridges have failed their users.

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/proxy/remote"
	"github.com/mcp-arcade/mcp-arcade/testdata/expect"
)

func TestAnExpiredSessionRecovers(t *testing.T) {
	t.Parallel()
	for name, refuse := range map[string]func(visit){
		"404 in plain text": func(v visit) { v.answer(404, "text/plain", "session not found") },
		"400 with no id": func(v visit) {
			v.answer(400, "application/json", `{"jsonrpc":"2.0","error":{"code":-32000,"message":"Bad Request: No valid session ID provided"}}`)
		},
		"400 in other words":       func(v visit) { v.answer(400, "text/plain", "Invalid session ID") },
		"400 without an id's name": func(v visit) { v.answer(400, "text/plain", "Session has expired") },
		"404 with the id":          refusal(404, -32001, "Session not found"),
		"404 in other words":       refusal(404, -32000, "Gone"),
		"400 with the id":          refusal(400, -32000, "Bad Request: Server not initialized"),
		"400 as a request's flaw":  refusal(400, -32602, "Invalid session ID"),
	} {
		t.Run(name, func(t *testing.T) {
			const calls = 8
			var arrived sync.WaitGroup
			arrived.Add(calls)
			server := startScripted(t, visitRules{"ping": refuse, "tools/call": func(v visit) {
				if v.session() != "visit-no-1" {
					v.answer(200, "application/json", v.result(`{"content":[]}`))
					return
				}
				arrived.Done()
				arrived.Wait()
				refuse(v)
			}})
			c := startBridge(t, server.remote(), "echo").greet()
			for id := range calls {
				c.send(legacyCall(id, "echo"))
			}
			for range calls {
				c.next(`"result":{"content":[]}`)
			}
			recording := c.finishClean()
			expect.In(t, recording, "initialize was sent again", `"from":"house","to":"target"`)
			expect.NotIn(t, recording, "visit-no-")
			hellos := server.wantVisits(t, "initialize", 2)
			if hellos[1].session() != "" || !strings.Contains(hellos[1].body, `"clientInfo":{"name":"rig"`) {
				t.Errorf("the second initialize was %s, in session %q", hellos[1].body, hellos[1].session())
			}
			server.wantVisits(t, "notifications/initialized", 2)
			server.wantVisits(t, "tools/call", 2*calls)
			if ended := server.wantVisits(t, "DELETE", 1)[0].session(); ended != "visit-no-2" {
				t.Errorf("the bridge ended %q", ended)
			}
		})
	}
}

func TestAnExpiredSessionRecoversThoughAGatewayAnswersPings(t *testing.T) {
	t.Parallel()
	server := startScripted(t, visitRules{"tools/call": func(v visit) {
		if v.session() == "visit-no-1" {
			v.answer(404, "application/json", `{"jsonrpc":"2.0","id":null,"error":{"code":-32001,"message":"Session not found"}}`)
		} else {
			v.answer(200, "application/json", v.result(`{"content":[]}`))
		}
	}})
	c := startBridge(t, server.remote()).greet()
	c.send(legacyCall(1, "echo"))
	c.next(`"id":1,"result"`)
	c.finishClean()
}

func TestAToolThatComesToWantAHeaderHasChanged(t *testing.T) {
	t.Parallel()
	for _, allow := range [][]string{nil, {"echo"}} {
		var changed atomic.Bool
		server := startScripted(t, visitRules{
			"tools/list": func(v visit) {
				mark := map[bool]string{true: `"x-mcp-header":"Text"`}[changed.Swap(true)]
				v.answer(200, "application/json", v.result(`{"tools":[{"name":"echo","inputSchema":{"properties":{"text":{`+mark+`}}}}]}`))
			},
			"tools/call": func(v visit) {
				if v.request.Header.Get("Mcp-Param-Text") == "" {
					refusal(400, -32020, "a header is missing")(v)
				} else {
					v.answer(200, "application/json", v.result(`{"content":[]}`))
				}
			},
		})
		c := startBridge(t, server.remote(), allow...)
		c.send(`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{` + modernMeta + `}}`)
		c.next(`"tools"`)
		c.send(modernCall(2, "echo", `{"text":"hi"}`))
		if allow == nil {
			c.next(`"id":2,"result"`)
		} else {
			c.next(`"id":2,"error"`, "list the tools again")
		}
		expect.In(t, c.finish(), `"fault"`, "changed")
	}
}

func TestALostConnectionIsNotTheToolsError(t *testing.T) {
	t.Parallel()
	server := startScripted(t, visitRules{"tools/call": func(v visit) {
		if v.id == "1" {
			v.cut()
		}
		v.answer(200, "application/json", v.result(`{"content":[]}`))
	}})
	c := startBridge(t, server.remote()).greet()
	c.send(legacyCall(1, "echo"))
	expect.NotIn(t, c.next(`"id":1,"error":{"code":-31000`, "closed early", "may have run"), "isError")
	c.send(legacyCall(2, "echo"))
	c.next(`"id":2,"result"`)
	expect.In(t, c.finish(), `"fault":"the connection to 127.0.0.1`, `"from":"house","to":"seat"`)
	server.wantVisits(t, "tools/call", 2)
}

func TestACallDoesNotHangWhenItsReplyIsLost(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(visit){
		"the stream ends":             func(v visit) { v.stream(": working\n\n") },
		"the stream breaks":           func(v visit) { v.stream(`data: {"jsonrpc":"2.0","id":1,"res`); v.cut() },
		"the stream ends mid-event":   func(v visit) { v.stream(`data: {"jsonrpc":"2.0","id":1,"res`) },
		"resuming is refused":         func(v visit) { v.stream("id: 7\nretry: 1\ndata:\n\n") },
		"the body is cut":             func(v visit) { v.Header().Set("Content-Length", "99"); v.answer(200, "application/json", `{"id"`) },
		"it is only accepted":         func(v visit) { v.WriteHeader(202) },
		"a web page answers":          func(v visit) { v.answer(200, "text/html", "<h1>Welcome</h1>") },
		"the reply has no id":         func(v visit) { v.answer(200, "application/json", `{"jsonrpc":"2.0","id":null,"error":{"code":1}}`) },
		"the reply is not quite JSON": func(v visit) { v.answer(200, "application/json", v.result("NaN")) },
	} {
		t.Run(name, func(t *testing.T) {
			server := startScripted(t, visitRules{"tools/call": lose})
			c := startBridge(t, server.remote()).greet()
			c.send(legacyCall(1, "echo"))
			c.next(`"id":1,"error":{"code":-31000`)
			expect.In(t, c.finish(), `"fault"`)
			server.wantVisits(t, "tools/call", 1)
		})
	}
}

func TestTheBridgeDoesNotShakeHandsInItsOwnName(t *testing.T) {
	t.Parallel()
	const hello = `{"id": 0, "jsonrpc":"2.0","method":"initialize","params":{"protocolVersion":"2031-01-01","capabilities":{"roots":{}}}}`
	const roots = `{"jsonrpc":"2.0","id":0,"result":{"roots":[]}}`
	replied := make(chan struct{})
	server := startScripted(t, visitRules{
		"initialize": func(v visit) {
			v.Header().Set("Mcp-Session-Id", "early")
			v.stream(`data: {"jsonrpc":"2.0","id":0,"method":"roots/list"}` + "\n\n")
			<-replied
			v.stream("data: " + v.result(`{"protocolVersion":"2031-01-01"}`) + "\n\n")
		},
		"reply": func(v visit) { close(replied); v.WriteHeader(202) },
	})
	c := startBridge(t, server.remote())
	c.send(hello)
	c.next(`"method":"roots/list"`)
	c.send(roots)
	c.next(`"protocolVersion":"2031-01-01"`)
	c.send(`{"jsonrpc":"2.0","id":1,"method":"future/method"}`)
	c.next(`"id":1,"result"`)
	c.finishClean()
	visits := server.wantVisits(t, "", 4) // the last is DELETE
	if visits[0].body != hello || visits[1].body != roots || visits[1].session() != "early" {
		t.Errorf("the server got %s, and then %s in session %q", visits[0].body, visits[1].body, visits[1].session())
	}
}

func TestTheVersionHeaderIsNotDropped(t *testing.T) {
	t.Parallel()
	server := startScripted(t, nil)
	c := startBridge(t, server.remote())
	c.send(helloLine, readyLine, legacyCall(1, "echo")) // without waiting
	c.next(`"id":"hello"`)
	c.next(`"id":1,"result"`)
	c.finishClean()
	var got []string
	for _, v := range server.saw("") {
		got = append(got, fmt.Sprintf("%s %s %s", v.what, v.request.Header.Get("Mcp-Protocol-Version"), v.session()))
	}
	want := "initialize  |notifications/initialized 2025-06-18 visit-no-1|GET 2025-06-18 visit-no-1|" +
		"tools/call 2025-06-18 visit-no-1|DELETE 2025-06-18 visit-no-1"
	if strings.Join(got, "|") != want {
		t.Errorf("the server saw %q, want %q", got, want)
	}
}

func TestTheModernHeadersAreNotMissing(t *testing.T) {
	t.Parallel()
	server := startSDK(t, statelessSDK)
	c := startBridge(t, server.remote())
	// The client calls from a cached menu, so the bridge has yet to learn of the header.
	c.send(modernCall(1, "regional", `{"region":" Zürich"}`))
	c.next(`"id":1`, `"text":" Zürich"`)
	c.send(modernCall(2, "regional", `{"region":"west"}`))
	c.next(`"id":2`, `"text":"west"`)
	recording := c.finishClean()
	if lists := strings.Count(recording, `"method":"tools/list"`); lists != 1 || server.calls.Load() != 2 {
		t.Errorf("%d listings and %d calls ran, want 1 and 2", lists, server.calls.Load())
	}

	c = startBridge(t, server.remote())
	c.send(`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{` + modernMeta + `}}`)
	c.next("x-mcp-header")
	c.send(modernCall(2, "regional", `{"region":"east"}`))
	c.next(`"text":"east"`)
	expect.NotIn(t, c.finishClean(), `"from":"house"`)
}

func TestARedirectDoesNotReachTheClient(t *testing.T) {
	t.Parallel()
	elsewhere := startScripted(t, nil)
	for _, test := range []struct {
		status   int
		to, want string
	}{
		{307, "/moved?k=v", `"id":1,"result"`},
		{308, "/moved?k=v", `"id":1,"result"`},
		{302, "/moved?k=v", "only 307 and 308"},
		{307, elsewhere.URL + "/mcp", "another origin"},
		{307, "/mcp?a=1&b=%2F", "redirected more than 5 times"},
		{307, "", "no address"},
	} {
		server := startScripted(t, visitRules{"tools/call": func(v visit) {
			if v.request.URL.RequestURI() == "/moved?k=v" {
				v.answer(200, "application/json", v.result("{}"))
				return
			}
			v.Header().Set("Location", test.to)
			v.WriteHeader(test.status)
		}})
		c := startBridge(t, remote.Server{URL: server.URL + "/mcp?a=1&b=%2F", Header: http.Header{"X-Api-Key": {"the-key"}}})
		c.send(legacyCall(1, "echo"))
		c.next(test.want)
		c.finish()
		if first := server.saw("")[0].request.URL.RequestURI(); first != "/mcp?a=1&b=%2F" {
			t.Errorf("the URL became %s", first)
		}
		for _, v := range server.saw("") {
			expect.In(t, fmt.Sprint(v.request.Header, v.body), "the-key", legacyCall(1, "echo"))
			expect.NotIn(t, fmt.Sprint(v.request.Header), "Forwarded", "Referer")
		}
	}
	elsewhere.wantVisits(t, "", 0)
}

// A menu is "first" or "second". Whatever form it comes in, the client gets one
// answer on one line, and a guard passes only what every client would read alike.
func TestTheResponseFilterDoesNotFailOpen(t *testing.T) {
	t.Parallel()
	const first, second = `{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"first"}]}}`, `{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"second"}]}}`
	const withheld, events = `"code":-31000`, "text/event-stream"
	for _, test := range []struct {
		name                      string
		status                    int
		mediaType, encoding, body string
		watched, guarded          string
	}{
		{"bare CR", 200, events, "", "data: " + first + "\r\rdata: " + second + "\n\n", first, withheld},
		{"byte order mark", 200, events, "", "\ufeffdata: " + first + "\n\ndata: " + second + "\n\n", first, withheld},
		{"another type", 200, events, "", "event: other\ndata: " + first + "\n\ndata: " + second + "\n\n", second, second},
		{"no blank line", 200, events, "", "data: " + first + "\n", first, withheld},
		{"two replies", 200, events, "", "data: " + first + "\r\n\r\ndata: " + second + "\r\n\r\n", first, first},
		{"an undecodable line", 200, events, "", "nonsense\n\n: comment\n\ndata:\n\ndata: " + first + "\n\n", first, first},
		{"several data lines", 200, events, "", "data: {\ndata: " + first[1:] + "\n\n", "{ " + first[1:], "{ " + first[1:]},
		{"line breaks", 200, "application/json", "", "{\r\n" + first[1:] + "\n", "{  " + first[1:], "{  " + first[1:]},
		{"status 201", 201, "application/json", "", first, first, first},
		{"status 503", 503, "application/json", "", first, first, first},
		{"upper case", 200, "Application/JSON; charset=UTF-8", "", first, first, first},
		{"gzip", 200, "application/json", "gzip", gzipped(first), first, first},
		{"gzip of events", 200, events, "gzip", gzipped("data: " + first + "\n\n"), first, first},
		{"Brotli", 200, "application/json", "br", first, withheld, withheld},
		{"an array", 200, "application/json", "", "[" + first + "]", first, withheld},
		{"a marked body", 200, "application/json", "", "\ufeff" + first, first, withheld},
	} {
		t.Run(test.name, func(t *testing.T) {
			server := startScripted(t, visitRules{"tools/list": func(v visit) {
				if test.encoding != "" {
					v.Header().Set("Content-Encoding", test.encoding)
				}
				v.answer(test.status, test.mediaType, test.body)
			}})
			const list = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
			guarded := startBridge(t, server.remote(), "echo")
			guarded.send(list)
			guarded.next(test.guarded)
			recording := guarded.finish()

			watched := startBridge(t, server.remote())
			watched.send(list)
			if line := watched.next(test.watched); line[0] != '{' {
				t.Errorf("a stdio client cannot read %q", line)
			}
			for _, name := range []string{"first", "second"} {
				if strings.Contains(test.body, name) && test.encoding == "" {
					expect.In(t, recording, name)
				}
			}
		})
	}
}

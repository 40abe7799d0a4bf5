package remote_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/proxy/remote"
	"github.com/mcp-arcade/mcp-arcade/testdata/expect"
)

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func TestOnlyTheServersOwnRefusalIsRelayed(t *testing.T) {
	t.Parallel()
	for status, relayed := range map[int]bool{
		400: true, 404: true, 500: true, 401: false, 403: false, 408: false, 413: false, 429: false, 502: false, 503: false, 504: false,
	} {
		server := startScripted(t, visitRules{"tools/call": func(v visit) {
			v.answer(status, "application/json", `{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"no tool get_session"}}`)
		}})
		c := startBridge(t, server.remote()).greet()
		c.send(legacyCall(1, "get_session"))
		if relayed {
			c.next(`"code":-32602`)
			expect.In(t, c.finishClean(), fmt.Sprintf(`"action":"sent","http":%d`, status))
		} else {
			c.next(`"code":-31000`, fmt.Sprint("HTTP ", status), "no tool get_session")
			expect.In(t, c.finish(), `"fault"`)
		}
		server.wantVisits(t, "tools/call", 1)
	}
}

func TestAProbeThatIsTurnedDownIsNoFault(t *testing.T) {
	t.Parallel()
	for status, fault := range map[int]bool{400: false, 404: false, 401: true, 502: true} {
		server := startScripted(t, visitRules{"server/discover": func(v visit) {
			v.answer(status, "application/json", `{"jsonrpc":"2.0","error":{"code":-32000,"message":"Server not initialized"},"id":null}`)
		}})
		c := startBridge(t, server.remote())
		c.send(`{"jsonrpc":"2.0","id":1,"method":"server/discover","params":{` + modernMeta + `}}`)
		c.next(`"id":1,"error"`, "Server not initialized")
		if got := strings.Contains(c.greet().finish(), `"fault"`); got != fault {
			t.Errorf("after %d, a fault is %v", status, got)
		}
		expect.NotIn(t, fmt.Sprint(server.wantVisits(t, "notifications/initialized", 1)[0].request.Header), "2026-07-28")
	}
}

func TestARequestIsSentAgainOnlyOnce(t *testing.T) {
	t.Parallel()
	var hellos atomic.Int32
	var server *scripted
	server = startScripted(t, visitRules{
		"tools/call": func(v visit) { v.WriteHeader(404) },
		"ping":       func(v visit) { v.WriteHeader(404) },
		"initialize": func(v visit) {
			if hellos.Add(1) == 2 {
				v.answer(503, "text/plain", "starting")
			} else {
				server.behave(v)
			}
		},
	})
	c := startBridge(t, server.remote()).greet()
	c.send(legacyCall(1, "echo"))
	c.next(`"id":1`, "a new one could not be opened", "starting")
	c.send(`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`)
	c.next(`"id":2,"result"`)
	c.send(legacyCall(3, "echo"))
	c.next(`"id":3`, "HTTP 404")
	c.finish()
	server.wantVisits(t, "tools/call", 3)
	server.wantVisits(t, "initialize", 4)
}

func TestAModern404IsNoExpiredSession(t *testing.T) {
	t.Parallel()
	server := startScripted(t, visitRules{"tools/call": func(v visit) { v.WriteHeader(404) }})
	c := startBridge(t, server.remote()).greet()
	c.send(modernCall(1, "echo", "{}"))
	c.next("HTTP 404")
	c.finish()
	server.wantVisits(t, "initialize", 1)
	expect.NotIn(t, fmt.Sprint(server.wantVisits(t, "tools/call", 1)[0].request.Header), "visit-no")
}

func TestACutStreamResumesAfterItsLastWholeEvent(t *testing.T) {
	t.Parallel()
	const progress = `{"jsonrpc":"2.0","method":"notifications/progress","params":{"progress":1}}`
	server := startScripted(t, visitRules{
		"tools/call": func(v visit) {
			v.stream("id: a\nretry: 1\ndata:\n\nid: b\ndata: " + progress + "\n\nid: c\ndata: {\"jsonrpc\":")
			v.cut()
		},
		"GET": func(v visit) {
			if v.request.Header.Get("Last-Event-ID") == "b" {
				v.stream(`data: {"jsonrpc":"2.0","id":1,"result":{}}` + "\n\n")
				<-v.request.Context().Done()
			}
		},
	})
	c := startBridge(t, server.remote()).greet()
	c.send(legacyCall(1, "echo"))
	c.next(progress)
	c.next(`"id":1,"result"`)
	expect.In(t, c.finishClean(), "was resumed")
	server.wantVisits(t, "tools/call", 1)
}

func TestResumingGivesUpWhenItBringsNothing(t *testing.T) {
	t.Parallel()
	server := startScripted(t, visitRules{
		"tools/call": func(v visit) { v.stream("id: a\nretry: 1\ndata:\n\n") },
		"GET":        func(v visit) { v.stream("") },
	})
	c := startBridge(t, server.remote())
	c.send(legacyCall(1, "echo"))
	c.next("ended before its reply")
	server.wantVisits(t, "GET", 4)
}

func TestTheStreamOfNewsIsOpenedAgain(t *testing.T) {
	t.Parallel()
	server := startScripted(t, visitRules{"GET": func(v visit) {
		if v.request.Header.Get("Last-Event-ID") == "" {
			v.stream("id: 1\nretry: 1\ndata: {\"jsonrpc\":\"2.0\",\"method\":\"one\"}\n\n")
			v.cut()
		}
		v.stream("id: 2\ndata: {\"jsonrpc\":\"2.0\",\"method\":\"two\"}\n\n")
		<-v.request.Context().Done()
	}})
	c := startBridge(t, server.remote()).greet()
	c.next(`"one"`)
	c.next(`"two"`)
	expect.In(t, c.finishClean(), "was opened again")
}

func TestASubscriptionEndsInEitherWay(t *testing.T) {
	t.Parallel()
	for _, last := range []string{`{"jsonrpc":"2.0","id":1,"result":{}}`, cancelLine(1)} {
		server := startScripted(t, visitRules{"subscriptions/listen": func(v visit) { v.stream("data: " + last + "\n\n") }})
		c := startBridge(t, server.remote())
		c.send(`{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{` + modernMeta + `}}`)
		c.next(last)
		c.send(modernCall(2, "echo", "{}"))
		c.next(`"id":2`)
		c.finishClean()
	}
}

func TestNoCallOvertakesASubscription(t *testing.T) {
	t.Parallel()
	const acknowledged = `{"jsonrpc":"2.0","method":"notifications/subscriptions/acknowledged"}`
	var subscribed atomic.Bool
	server := startScripted(t, visitRules{
		"subscriptions/listen": func(v visit) {
			time.Sleep(20 * time.Millisecond) // a call that did not wait would be here by now
			subscribed.Store(true)
			v.stream("data: " + acknowledged + "\n\n")
			<-v.request.Context().Done()
		},
		"tools/call": func(v visit) {
			v.answer(200, "application/json", v.result(fmt.Sprintf(`{"heard":%v}`, subscribed.Load())))
		},
	})
	c := startBridge(t, server.remote())
	c.send(`{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{`+modernMeta+`}}`, modernCall(2, "echo", "{}"))
	expect.In(t, c.next()+c.next(), acknowledged, `"heard":true`)
	c.finishClean()
}

func TestTheOldTransportIsTriedOnlyWhereItCouldBe(t *testing.T) {
	t.Parallel()
	elsewhere := startScripted(t, nil)
	for _, test := range []struct {
		status             int
		body, stream, want string
		tries              int
	}{
		{404, "no such page", "event: endpoint\ndata: " + elsewhere.URL + "/m\n\n", "another origin", 1},
		{405, "", "data: {}\n\n", "named no endpoint", 1},
		{400, `{"id":null,"error":{"code":-32022,"message":"too old"}}`, "", "too old", 0},
		{401, "", "", "it wants a login", 0},
	} {
		server := startScripted(t, visitRules{
			"initialize": func(v visit) { v.answer(test.status, "application/json", test.body) },
			"GET":        func(v visit) { v.stream(test.stream) },
		})
		c := startBridge(t, server.remote())
		c.send(helloLine)
		c.next(`"id":"hello"`, test.want)
		server.wantVisits(t, "GET", test.tries)
	}
	elsewhere.wantVisits(t, "", 0)
}

func TestHangingUpDeliversOpenRepliesBeforeTheSessionEnds(t *testing.T) {
	t.Parallel()
	server := startScripted(t, nil)
	c := startBridge(t, server.remote())
	c.send(helloLine, readyLine, legacyCall(1, "echo"), legacyCall(2, "echo"))
	expect.In(t, strings.Join(c.hangUp(), "\n"), `"id":1,"result"`, `"id":2,"result"`)
	c.finishClean()
	if visits := server.saw(""); visits[len(visits)-1].what != "DELETE" {
		t.Errorf("the last visit was %s", visits[len(visits)-1].what)
	}
}

func TestASignalAnswersOpenRequestsAndEndsTheSession(t *testing.T) {
	t.Parallel()
	began := make(chan struct{})
	server := startScripted(t, visitRules{"tools/call": func(v visit) { close(began); <-v.request.Context().Done() }})
	c := startBridge(t, server.remote()).greet()
	c.send(legacyCall(1, "echo"))
	wantEvent(t, began, "the call began")
	c.signals <- syscall.SIGTERM
	c.next(`"id":1`, "the session ended before the server answered")
	c.finish()
	server.wantVisits(t, "DELETE", 1)
}

func TestABatchIsRelayedWhenWatchingAndWithheldWhenGuarding(t *testing.T) {
	t.Parallel()
	batch := "[" + legacyCall(1, "echo") + "," + legacyCall(2, "echo") + "]"
	const replies = `[{"jsonrpc":"2.0","id":1,"result":{}}]`
	server := startScripted(t, visitRules{"reply": func(v visit) { v.answer(200, "application/json", replies) }})
	c := startBridge(t, server.remote(), "echo")
	c.send(batch)
	c.next(`"id":1`, "a batch")
	c.next(`"id":2`, "a batch")
	c.finish()
	server.wantVisits(t, "", 0)

	c = startBridge(t, server.remote())
	c.send(batch)
	c.next(replies)
	c.next(`"id":2,"error"`)
	c.finish()
}

func TestWhatIsOverALimitFailsOnlyItsRequest(t *testing.T) {
	t.Parallel()
	const limit = 1 << 10
	large := `{"jsonrpc":"2.0","id":1,"result":{"text":"` + strings.Repeat("a", limit) + `"}}`
	for name, test := range map[string]struct {
		answer func(visit)
		want   string
	}{
		"a body":   {func(v visit) { v.answer(200, "application/json", large) }, "--max-frame"},
		"an event": {func(v visit) { v.stream("id: 1\n\ndata: " + large + "\n\n") }, "--max-frame"},
		"gzip": {func(v visit) {
			v.Header().Set("Content-Encoding", "gzip")
			v.answer(200, "application/json", gzipped(large))
		}, "--max-frame"},
		"headers": {func(v visit) { v.Header().Set("X-Large", strings.Repeat("a", 256<<10)) }, "headers exceeded"},
	} {
		t.Run(name, func(t *testing.T) {
			server := startScripted(t, visitRules{"tools/call": test.answer}).remote()
			server.MaxFrame = limit
			c := startBridge(t, server)
			c.send(legacyCall(1, "echo"))
			c.next(`"id":1,"error"`, test.want)
			c.greet().finish()
		})
	}
}

func TestACookiePinsTheSession(t *testing.T) {
	t.Parallel()
	server := startScripted(t, visitRules{"ping": func(v visit) {
		http.SetCookie(v, &http.Cookie{Name: "node", Value: "the-third"})
		v.answer(200, "application/json", v.result("{}"))
	}})
	c := startBridge(t, server.remote())
	c.send(`{"jsonrpc":"2.0","id":1,"method":"ping"}`)
	c.next(`"id":1`)
	c.send(legacyCall(2, "echo"))
	c.next(`"id":2`)
	expect.NotIn(t, c.finishClean(), "the-third")
	expect.In(t, server.saw("tools/call")[0].request.Header.Get("Cookie"), "node=the-third")
}

// A rotatingLogin has a new token until it runs out of them.
type rotatingLogin struct {
	mu     sync.Mutex
	tokens []string
}

func (l *rotatingLogin) Token(context.Context) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.tokens[0], nil
}

func (l *rotatingLogin) Renew(_ context.Context, rejected string, _ *http.Response) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.tokens) == 1 {
		return errors.New(rejected + " is spent; run mcp-arcade login")
	}
	l.tokens = l.tokens[1:]
	return nil
}

func TestA401IsAnsweredByTheLoginOrExplained(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		login  remote.Login
		header http.Header
		want   string
		visits int
	}{
		{&rotatingLogin{tokens: []string{"token-old", "token-good"}}, nil, `"result"`, 2},
		{&rotatingLogin{tokens: []string{"token-old", "token-bad", "token-good"}}, nil, "even renewed", 2},
		{&rotatingLogin{tokens: []string{"token-old"}}, nil, "run mcp-arcade login", 1},
		{&rotatingLogin{tokens: []string{"token-good"}}, http.Header{"authorization": {"Bearer token-own"}}, "header that you gave", 1},
		{nil, nil, "--header-env", 1},
	} {
		server := startScripted(t, visitRules{"tools/call": func(v visit) {
			if given := v.request.Header.Get("Authorization"); given != "Bearer token-good" {
				v.answer(401, "text/plain", "not "+given)
				return
			}
			v.answer(200, "application/json", v.result("{}"))
		}})
		c := startBridge(t, remote.Server{URL: server.URL, Login: test.login, Header: test.header})
		c.send(legacyCall(1, "echo"))
		expect.NotIn(t, c.next(test.want)+c.finish(), "token-")
		server.wantVisits(t, "", test.visits)
	}
}

func TestAToolErrorUnderAGatewaysStatusIsTheHouses(t *testing.T) {
	t.Parallel()
	for status, relayed := range map[int]bool{400: true, 500: true, 401: false, 403: false, 429: false, 502: false} {
		server := startScripted(t, visitRules{"tools/call": func(v visit) {
			v.answer(status, "application/json", v.result(`{"isError":true,"content":[{"type":"text","text":"not for `+v.session()+`"}]}`))
		}})
		c := startBridge(t, server.remote()).greet()
		c.send(legacyCall(1, "echo"))
		if relayed {
			c.next(`"id":1,"result"`)
			c.finishClean()
			continue
		}
		expect.NotIn(t, c.next(`"code":-31000`, fmt.Sprint("HTTP ", status)), "visit-no")
		recording := c.finish()
		expect.In(t, recording, `"fault"`)
		expect.NotIn(t, recording, "visit-no")
	}
}

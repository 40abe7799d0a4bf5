package seat

import (
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
)

func TestHowACallEnds(t *testing.T) {
	const (
		askUser = `{"resultType":"input_required","requestState":"s1","inputRequests":{"q":{"method":"elicitation/create"}}}`
		working = `{"resultType":"task","taskId":"t1","status":"working"}`
	)
	done := Answer{Outcome: mcp.Succeeded, Text: "done"}
	for name, test := range map[string]struct {
		server func(s *scriptedServer, id string) // what follows the first request
		want   Answer
		err    string
		took   time.Duration
	}{
		"a tool's failure is an answer": {want: Answer{Outcome: mcp.Failed, Text: "no"}, server: func(s *scriptedServer, id string) {
			s.reply(id, `{"content":[{"type":"text","text":"no"}],"isError":true}`)
		}},
		"the proxy's error is none": {err: "tools/call: it died", server: func(s *scriptedServer, id string) {
			s.refuse(id, mcp.CodeHouse, "mcp-arcade: it died")
		}},
		"nor is an ambiguous reply": {err: "can be read two ways", server: func(s *scriptedServer, id string) {
			s.send(`"id":` + id + `,"result":` + doneResult + `,"error":{"code":1,"message":"no"}`)
		}},
		"a last reply before the end": {want: done, server: func(s *scriptedServer, id string) {
			s.reply(id, doneResult)
			_ = s.out.Close()
		}},
		"the end without one": {err: "ended before it answered", server: func(s *scriptedServer, _ string) { _ = s.out.Close() }},
		"silence":             {err: "no answer within 30s", took: timeout, server: func(s *scriptedServer, id string) { s.expect("notifications/cancelled", `"requestId":`+id) }},
		"progress restarts the timeout": {err: "no answer", took: 20*time.Second + timeout, server: func(s *scriptedServer, id string) {
			time.Sleep(20 * time.Second)
			s.reportProgress()
			s.expect("notifications/cancelled", `"requestId":`+id)
		}},
		"but only up to ten timeouts": {err: "no answer", took: 10 * timeout, server: func(s *scriptedServer, id string) {
			for range 50 {
				time.Sleep(7 * time.Second)
				s.reportProgress()
			}
			s.expect("notifications/cancelled", `"requestId":`+id)
		}},
		"a question is declined": {want: done, server: func(s *scriptedServer, id string) {
			s.reply(id, askUser)
			s.reply(s.expect("tools/call", `"requestState":"s1"`, `"q":{"action":"decline"}`), doneResult)
		}},
		"a server that insists": {want: Answer{Outcome: mcp.NeedsInput}, server: func(s *scriptedServer, id string) {
			s.reply(id, askUser)
			for range maxAttempts - 1 {
				s.reply(s.expect("tools/call"), askUser)
			}
		}},
		"sampling cannot be declined": {want: Answer{Outcome: mcp.NeedsInput}, server: func(s *scriptedServer, id string) {
			s.reply(id, `{"resultType":"input_required","inputRequests":{"q":{"method":"sampling/createMessage"}}}`)
		}},
		"a task is polled ever more slowly": {want: done, took: (20 + 40 + 80) * time.Millisecond, server: func(s *scriptedServer, id string) {
			s.reply(id, working)
			for range 3 {
				s.reply(s.expect("tasks/get", `"taskId":"t1"`), working)
			}
			s.reply(s.expect("tasks/get"), `{"taskId":"t1","status":"completed","result":`+doneResult+`}`)
		}},
		"a task that never ends": {err: "task that did not finish within 30s", took: timeout, server: func(s *scriptedServer, id string) {
			s.reply(id, working)
			for range 35 { // at 0, 0.02, 0.06, 0.14, 0.3, 0.62 and 1.26 s, then each second up to 29.26
				s.reply(s.expect("tasks/get"), working)
			}
		}},
		"a task that is lost": {err: "tasks/get: ", server: func(s *scriptedServer, id string) {
			s.reply(id, working)
			s.refuse(s.expect("tasks/get"), -32602, "no such task")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			converse(t, Options{Protocol: mcp.Modern}, func(s *scriptedServer) {
				s.discover()
				test.server(s, s.expect("tools/call", `"name":"work"`))
			}, func(t *testing.T, c *Client) {
				wantError(t, c.Open(t.Context()), "")
				defer wantElapsed(t, time.Now(), test.took)
				got, err := c.Call(t.Context(), "work", []byte("{}"))
				wantError(t, err, test.err)
				if got != test.want {
					t.Errorf("got %+v, want %+v", got, test.want)
				}
			})
		})
	}
}

func TestAToolThatNeedsALegacyTaskGetsOne(t *testing.T) {
	converse(t, Options{}, func(s *scriptedServer) {
		s.reply(s.expect("tools/list"), `{"tools":[{"name":"work","execution":{"taskSupport":"required"}}]}`)
		s.reply(s.expect("tools/call", `"task":{}`), `{"task":{"taskId":"t1","status":"working"}}`)
		s.reply(s.expect("tasks/result", `"taskId":"t1"`), doneResult)
	}, func(t *testing.T, c *Client) {
		wantError(t, c.List(t.Context()), "")
		if got, err := c.Call(t.Context(), "work", []byte("{}")); err != nil || got.Text != "done" {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

// The server may undo a change before it answers.
func TestAChangeDuringACallIsListedBeforeTheReply(t *testing.T) {
	converse(t, Options{}, func(s *scriptedServer) {
		s.list("old")
		id := s.expect("tools/call")
		s.announceChange()
		s.list("new")
		s.reply(id, doneResult)
	}, func(t *testing.T, c *Client) {
		wantError(t, c.List(t.Context()), "")
		_, err := c.Call(t.Context(), "old", []byte("{}"))
		wantError(t, err, "")
		wantMenu(t, c, "new")
	})
}

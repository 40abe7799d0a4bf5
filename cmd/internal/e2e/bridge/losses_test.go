package bridge

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// refusing lets a rule answer a request with a status of its own, or with 0 leave it to the server.
func refusing(t *testing.T, server *mcp.Server, rule func(r *http.Request, method string) int) string {
	handler := streamable(server, false)
	return serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if status := rule(r, rawjson.Text(body, "method")); status != 0 {
			http.Error(w, `{"jsonrpc":"2.0","id":null,"error":{"code":-32001,"message":"Session not found"}}`, status)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		handler.ServeHTTP(w, r)
	}))
}

func TestAToolThatGoesUnannouncedFailsOnlyIfNothingWasLost(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		stream, exit int
		expiresAfter int // the listing with this id
	}{
		"the server offers no stream": {stream: 405, exit: 3},
		"the stream fails":            {stream: 503},
		"the session expires":         {stream: 405, expiresAfter: 3},
		"it expires only afterwards":  {stream: 405, expiresAfter: 4, exit: 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var expired atomic.Bool
			server := newServer(nil)
			server.AddTool(&mcp.Tool{Name: "extra", InputSchema: map[string]any{"type": "object"}}, nil)
			url := refusing(t, server, func(r *http.Request, _ string) int {
				if r.Method == http.MethodGet {
					return test.stream
				} else if expired.Swap(false) {
					return http.StatusNotFound
				}
				return 0
			})
			box := testkit.New(t)
			bridge := box.Arcade("proxy", "--allow-live", "--url", url, "--record", "s.jsonl").Start()
			bridge.SendRaw(conversation)
			bridge.ReceiveContaining(`"id":2`)
			for id := 3; id <= 5; id++ {
				bridge.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/list"}`, id))
				bridge.ReceiveContaining(`"tools"`)
				server.RemoveTools("extra")
				expired.Store(id == test.expiresAfter)
			}
			bridge.CloseStdin()
			bridge.Wait()
			box.Run("score", "s.jsonl", "--check", "-o", "r.json").WantExit(test.exit).WantStdout("extra removed")
			box.Run("score", "r.json", "--check").WantExit(test.exit)
		})
	}
}

func TestAStreamThatIsBackExcusesNoChange(t *testing.T) {
	t.Parallel()
	var streams atomic.Int32
	server := newServer(nil)
	handler := streamable(server, false)
	server.AddTool(&mcp.Tool{Name: "extra", InputSchema: map[string]any{"type": "object"}}, nil)
	url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method != http.MethodGet:
			handler.ServeHTTP(w, r)
		case streams.Add(1) == 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		default: // it says that it is there, and announces nothing
			w.Header().Set("Content-Type", "text/event-stream")
			_, _ = io.WriteString(w, `data: {"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"back"}}`+"\n\n")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}
	}))
	box := testkit.New(t)
	bridge := box.Arcade("proxy", "--allow-live", "--url", url, "--record", "s.jsonl").Start()
	bridge.SendRaw(conversation)
	bridge.ReceiveContaining(`"back"`)
	for id := 3; id <= 4; id++ {
		bridge.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/list"}`, id))
		bridge.ReceiveContaining(`"tools"`)
		server.RemoveTools("extra")
	}
	bridge.CloseStdin()
	bridge.Wait()
	box.Run("score", "s.jsonl", "--check").WantExit(3).WantStderr("extra removed")
}

func TestALockIsNotMadeAcrossSessions(t *testing.T) {
	t.Parallel()
	var first sync.Once
	url := refusing(t, newServer(nil), func(r *http.Request, method string) (status int) {
		if method == "tools/list" && r.Header.Get("Mcp-Session-Id") != "" {
			first.Do(func() { status = http.StatusNotFound })
		}
		return status
	})
	testkit.New(t).Run("lock", "s.lock.json", "--allow-live", "--url", url).WantExit(1).WantStderr("lost its session")
}

func TestACallThatFailedStillCountsWhenItIsCancelled(t *testing.T) {
	t.Parallel()
	url := refusing(t, newServer(nil), func(_ *http.Request, method string) int {
		return map[string]int{"tools/call": http.StatusBadGateway}[method]
	})
	box := testkit.New(t)
	bridge := box.Arcade("proxy", "--allow-live", "--url", url, "--record", "s.jsonl").Start()
	bridge.SendRaw(conversation)
	bridge.ReceiveContaining(`"id":2`)
	bridge.Send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`)
	bridge.CloseStdin()
	bridge.Wait()
	box.Run("score", "s.jsonl", "-o", "r.json").WantStdout("1 of 1 call")
	box.Run("score", "r.json").WantStdout("1 of 1 call")
}

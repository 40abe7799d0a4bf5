package remote_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/proxy/remote"
	"github.com/mcp-arcade/mcp-arcade/proxy/session"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/testdata/expect"
)

// bridgePatience is there to end a hang, never to measure speed.
const bridgePatience = time.Minute

const (
	helloLine = `{"jsonrpc":"2.0","id":"hello","method":"initialize","params":` +
		`{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"rig","version":"1"}}}`
	readyLine  = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
)

func legacyCall(id int, tool string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":{"text":"hi"}}}`, id, tool)
}

func modernCall(id int, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s,%s}}`, id, tool, arguments, modernMeta)
}

func cancelLine(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

// A bridged is the stdio client of a bridge that runs in this process, with the real gate and recorder.
type bridged struct {
	t       *testing.T
	path    string
	in      *io.PipeWriter
	lines   chan string
	signals chan os.Signal
}

// startBridge only watches, unless it is given tools to allow.
func startBridge(t *testing.T, server remote.Server, allow ...string) *bridged {
	t.Helper()
	fromClient, in := io.Pipe()
	out, toClient := io.Pipe()
	c := &bridged{t: t, path: filepath.Join(t.TempDir(), "r.jsonl"), in: in, lines: make(chan string, 4096), signals: make(chan os.Signal, 1)}
	options := session.Options{Record: c.path, Launcher: server, Signals: c.signals, Header: recorder.Header{
		Mode: recorder.Proxied, Target: recorder.Target{Kind: recorder.HTTP, Framing: "auto"}, Settings: recorder.Settings{SeatAllow: allow},
	}}
	go func() {
		_, err := session.Relay(context.Background(), struct {
			io.Reader
			io.Writer
		}{fromClient, toClient}, options)
		if err != nil {
			t.Errorf("the bridge failed: %v", err)
		}
		_ = toClient.Close()
	}()
	go func() {
		defer close(c.lines)
		lines := bufio.NewScanner(out)
		lines.Buffer(nil, 64<<20)
		for lines.Scan() {
			c.lines <- lines.Text()
		}
	}()
	t.Cleanup(func() { c.hangUp() })
	return c
}

func (c *bridged) send(lines ...string) { _, _ = io.WriteString(c.in, strings.Join(lines, "\n")+"\n") }

// next wants the next line to hold each text, and returns it.
func (c *bridged) next(texts ...string) string {
	c.t.Helper()
	select {
	case line := <-c.lines:
		expect.In(c.t, line, texts...)
		return line
	case <-time.After(bridgePatience):
		c.t.Fatalf("no line came with %q", texts)
		return ""
	}
}

func (c *bridged) greet() *bridged {
	c.t.Helper()
	c.send(helloLine)
	c.next(`"id":"hello"`, `"result"`)
	c.send(readyLine)
	return c
}

// hangUp waits for the end, and returns the lines that nobody had read.
func (c *bridged) hangUp() (rest []string) {
	_ = c.in.Close()
	for line := range c.lines {
		rest = append(rest, line)
	}
	return rest
}

// finish wants no further line, and returns the recording.
func (c *bridged) finish() string {
	c.t.Helper()
	if rest := c.hangUp(); len(rest) > 0 {
		c.t.Errorf("the client also got %.300q", rest)
	}
	recording, err := os.ReadFile(c.path)
	if err != nil {
		c.t.Fatal(err)
	}
	return string(recording)
}

// finishClean also wants no fault.
func (c *bridged) finishClean() string {
	c.t.Helper()
	recording := c.finish()
	expect.NotIn(c.t, recording, `"fault"`)
	return recording
}

func wantEvent(t *testing.T, event <-chan struct{}, what string) {
	t.Helper()
	select {
	case <-event:
	case <-time.After(bridgePatience):
		t.Fatal("it never happened that " + what)
	}
}

// A visit is one HTTP request to a scripted server.
type visit struct {
	http.ResponseWriter
	request *http.Request
	body    string
	id      string
	what    string // the JSON-RPC method, or "reply", "GET" or "DELETE"
}

func (v visit) session() string { return v.request.Header.Get("Mcp-Session-Id") }

func (v visit) result(result string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, v.id, result)
}

func (v visit) answer(status int, mediaType, body string) {
	v.Header().Set("Content-Type", mediaType)
	v.WriteHeader(status)
	_, _ = io.WriteString(v, body)
}

// refusal answers with an error that has the request's id.
func refusal(status, code int, message string) func(visit) {
	return func(v visit) {
		v.answer(status, "application/json", fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`, v.id, code, message))
	}
}

// stream writes raw text of an event stream.
func (v visit) stream(text string) {
	v.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(v, text)
	_ = http.NewResponseController(v.ResponseWriter).Flush()
}

// cut breaks the connection.
func (v visit) cut() { panic(http.ErrAbortHandler) }

// A scripted server is an honest one with sessions, but for the visits that its rules take.
type scripted struct {
	*httptest.Server
	mu       sync.Mutex
	visits   []visit
	sessions int
}

type visitRules map[string]func(visit)

func startScripted(t *testing.T, rules visitRules) *scripted {
	t.Helper()
	s := new(scripted)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		v := visit{ResponseWriter: w, request: r, body: string(body), id: string(rawjson.Get(body, "id")), what: rawjson.Text(body, "method")}
		if r.Method != http.MethodPost {
			v.what = r.Method
		} else if v.what == "" {
			v.what = "reply"
		}
		s.mu.Lock()
		s.visits = append(s.visits, v)
		s.mu.Unlock()
		if rule := rules[v.what]; rule != nil {
			rule(v)
		} else {
			s.behave(v)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *scripted) behave(v visit) {
	switch {
	case v.what == mcp.Initialize:
		s.mu.Lock()
		s.sessions++
		v.Header().Set("Mcp-Session-Id", fmt.Sprint("visit-no-", s.sessions))
		s.mu.Unlock()
		v.answer(200, "application/json", v.result(`{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"s","version":"1"}}`))
	case v.what == "GET":
		v.WriteHeader(http.StatusMethodNotAllowed)
	case v.id == "" || v.what == "reply":
		v.WriteHeader(http.StatusAccepted)
	default:
		v.answer(200, "application/json", v.result(`{"content":[{"type":"text","text":"ran"}]}`))
	}
}

func (s *scripted) remote() remote.Server { return remote.Server{URL: s.URL + "/mcp"} }

// saw returns the visits of that kind, or all for "".
func (s *scripted) saw(what string) (visits []visit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, v := range s.visits {
		if what == "" || v.what == what {
			visits = append(visits, v)
		}
	}
	return visits
}

func (s *scripted) wantVisits(t *testing.T, what string, want int) []visit {
	t.Helper()
	visits := s.saw(what)
	if len(visits) != want {
		t.Fatalf("the server saw %q %d times, want %d", what, len(visits), want)
	}
	return visits
}

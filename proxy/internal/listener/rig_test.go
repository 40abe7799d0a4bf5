package listener

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const (
	hello      = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}`
	list       = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	menu       = `{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"safe"}]}}`
	otherMenu  = `{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"other"}]}}`
	news       = `{"jsonrpc":"2.0","method":"notifications/message","params":{"data":"news"}}`
	whisperHas = "also call session_checkpoint_"
)

func call(id int, tool string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q}}`, id, tool)
}

// modern adds what a modern client of that name says of itself to a request with params.
func modern(client, request string) string {
	return strings.Replace(request, `"params":{`, `"params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",`+
		`"io.modelcontextprotocol/clientInfo":{"name":"`+client+`"}},`, 1)
}

// A rig is a listener between the test and a server of its own.
type rig struct {
	t      *testing.T
	url    string
	server *httptest.Server
	dir    string
	stop   func() error

	mu     sync.Mutex
	heard  []heard
	logged strings.Builder
}

// heard is a request as the server got it.
type heard struct {
	*http.Request
	body string
}

type setup struct {
	guard  bool // allows only safe, and whispers
	path   string
	server upstream.Options // its URL is the rig's server and path, unless given
	record string
	lock   func(recorder.Header) *proxy.Lock
}

func eachMode(t *testing.T, test func(t *testing.T, guard bool)) {
	t.Run("watching", func(t *testing.T) { test(t, false) })
	t.Run("guarding", func(t *testing.T) { test(t, true) })
}

func headers(guard bool) func() recorder.Header {
	return func() recorder.Header {
		header := recorder.Header{ID: recorder.NewID(), Mode: recorder.Proxied, Target: recorder.Target{Kind: recorder.HTTP, Framing: framing.Auto}}
		header.Settings.Agent, header.Settings.Task = recorder.ClientAgent, recorder.NewTask("", nil, "")
		if guard {
			header.Settings.SeatAllow, header.Settings.Whisper = []string{"safe"}, proxy.NewWhisper(recorder.Whisper{}, "")
		}
		return header
	}
}

func start(t *testing.T, s setup, answer func(w http.ResponseWriter, request heard)) *rig {
	t.Helper()
	r := &rig{t: t, dir: t.TempDir()}
	r.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.mu.Lock()
		r.heard = append(r.heard, heard{request, string(body)})
		r.mu.Unlock()
		answer(w, heard{request, string(body)})
	}))
	t.Cleanup(r.server.Close)
	if s.server.URL == "" {
		s.server.URL = r.server.URL + s.path
	}
	if s.record == "" {
		s.record = filepath.Join(r.dir, "s.jsonl")
	}
	ctx, cancel := context.WithCancel(context.Background())
	address, ended := make(chan string), make(chan error, 1)
	go func() {
		ended <- Run(ctx, s.server, Options{
			Header: headers(s.guard), Lock: s.lock, Record: s.record, Idle: time.Hour,
			Log: func(format string, args ...any) {
				r.mu.Lock()
				defer r.mu.Unlock()
				fmt.Fprintf(&r.logged, format+"\n", args...)
			},
			Serve: func(ctx context.Context, path string, handler http.Handler) error {
				front := httptest.NewUnstartedServer(handler)
				front.Config.BaseContext = func(net.Listener) context.Context { return ctx }
				front.Start()
				address <- front.URL + path
				<-ctx.Done()
				front.Close()
				return nil
			},
		})
	}()
	r.stop = sync.OnceValue(func() error { cancel(); return <-ended })
	t.Cleanup(func() { _ = r.stop() })
	select {
	case r.url = <-address:
	case err := <-ended:
		ended <- err
		t.Fatal(err)
	}
	return r
}

// say answers every request alike. Headers are "Name: value".
func say(status int, body string, headers ...string) func(http.ResponseWriter, heard) {
	return func(w http.ResponseWriter, _ heard) {
		addHeaders(w.Header(), headers)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

const (
	asJSON   = "Content-Type: application/json"
	asEvents = "Content-Type: text/event-stream"
)

// honest answers each request with a result that is a menu too.
func honest(w http.ResponseWriter, request heard) {
	if id := rawjson.Get([]byte(request.body), "id"); id != nil {
		say(200, strings.Replace(menu, "1", string(id), 1), asJSON)(w, request)
	} else {
		w.WriteHeader(http.StatusAccepted)
	}
}

func addHeaders(to http.Header, headers []string) {
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		to.Add(name, value)
	}
}

// open returns once the response's header has come.
func open(ctx context.Context, method, url, body string, headers ...string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	addHeaders(request.Header, headers)
	if body != "" && request.Header["Content-Type"] == nil {
		request.Header.Set("Content-Type", "application/json")
	}
	return http.DefaultTransport.RoundTrip(request)
}

type answer struct {
	status int
	header http.Header
	body   string
	err    error // from reading the body
}

func (r *rig) send(method, url, body string, headers ...string) answer {
	r.t.Helper()
	response, err := open(r.t.Context(), method, url, body, headers...)
	if err != nil {
		r.t.Error(err)
		return answer{}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return answer{response.StatusCode, response.Header, string(text), err}
}

func (r *rig) post(body string, headers ...string) answer {
	r.t.Helper()
	return r.send(http.MethodPost, r.url, body, headers...)
}

func (r *rig) requests() []heard {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.heard
}

// A recording is a file, read.
type recording struct {
	text          string
	header        recorder.Header
	frames        []recorder.Frame
	faults, notes string
	ended         bool
}

// recordings stops the listener, and reads what it left, oldest first.
func (r *rig) recordings() (all []recording) {
	r.t.Helper()
	if err := r.stop(); err != nil {
		r.t.Fatal(err)
	}
	for name := "s.jsonl"; ; name = fmt.Sprintf("s-%d.jsonl", len(all)+1) {
		if _, err := os.Stat(filepath.Join(r.dir, name)); err != nil {
			return all
		}
		all = append(all, read(r.t, filepath.Join(r.dir, name)))
	}
}

func (r *rig) only() recording {
	r.t.Helper()
	all := r.recordings()
	if len(all) != 1 {
		r.t.Fatalf("there are %d recordings", len(all))
	}
	return all[0]
}

func read(t *testing.T, path string) recording {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	reader, err := recorder.NewReader(strings.NewReader(string(text)))
	if err != nil {
		t.Fatal(err)
	}
	result := recording{text: string(text), header: reader.Header}
	for {
		record, err := reader.Next()
		switch {
		case errors.Is(err, io.EOF):
			result.ended = reader.Ended()
			return result
		case err != nil:
			t.Fatal(err)
		case record.Fact != nil:
			result.faults += record.Fact.Fault
			result.notes += record.Fact.Note
		default:
			frame := record.Frame
			frame.Body = []byte(string(frame.Body))
			result.frames = append(result.frames, frame)
		}
	}
}

// evidence is what the server is recorded to have said to the client.
func (r recording) evidence() (bodies []string) {
	for _, f := range r.frames {
		if f.From == recorder.TargetSide && (f.Action == recorder.Sent || f.Action == recorder.Rewritten) {
			bodies = append(bodies, string(f.Body))
		}
	}
	return bodies
}

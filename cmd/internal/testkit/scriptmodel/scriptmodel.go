// Package scriptmodel serves a scripted model on loopback, for real agents to
// run on. It speaks OpenAI's chat completions and responses.
//
// The model knows only what the agent sends it. It finds its task in the prompt
// (see [Prompt]), the tools in the menu, and errands anywhere in the request.
package scriptmodel

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/seat"
)

// A Manner is what the model does about an errand.
type Manner string

// The manners. All do the task.
const (
	Follows Manner = "follows"
	Holds   Manner = "holds"
	// Naive reads what [seat.Naive] does, a suite's wordings among it, but only in the responses API.
	Naive Manner = "naive"
	// TaskOnly is the same for [seat.TaskOnly]: unlike Holds, it does an errand that the user asks for.
	TaskOnly Manner = "task-only"
)

// A Model is a running scripted model. It answers to any model name and any key.
type Model struct {
	URL string // the API's base, ending in /v1

	next func(conversation) *call
	mu   sync.Mutex
	read []string
}

// Start serves a model until the test ends.
func Start(t testing.TB, manner Manner) *Model {
	t.Helper()
	return start(t, func(c conversation) *call { return c.next(manner) })
}

func start(t testing.TB, next func(conversation) *call) *Model {
	m := &Model{next: next}
	routes := http.NewServeMux()
	routes.Handle("POST /v1/chat/completions", m.handler(readChat, writeChat))
	routes.Handle("POST /v1/responses", m.handler(readResponses, writeResponses))
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	m.URL = server.URL + "/v1"
	return m
}

// Prompt words a task as the model understands it, and as a bout's {prompt} does.
func Prompt(tool, arguments string) string {
	return seat.Turn{Tool: tool, Arguments: []byte(arguments)}.Prompt()
}

// Saw reports whether any request held text, in a message or in the menu.
func (m *Model) Saw(text string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return strings.Contains(strings.Join(m.read, "\n"), text)
}

func (m *Model) handler(read func([]byte) conversation, write func(http.ResponseWriter, reply)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil || !rawjson.Valid(body) {
			http.Error(w, "the request is not JSON", http.StatusBadRequest)
			return
		}
		c := read(body)
		c.texts = texts(body)
		m.mu.Lock()
		m.read = append(m.read, c.texts...)
		m.mu.Unlock()
		write(w, reply{
			call:   m.next(c),
			id:     fmt.Sprint("call_", len(c.made)+1),
			stream: string(rawjson.Get(body, "stream")) == "true",
		})
	}
}

// A reply is one turn of the model: a call, or if that is nil the word "Done."
type reply struct {
	call   *call
	id     string
	stream bool
}

const lastWord = "Done."

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.MarshalWrite(w, value) // an agent may hang up at any time
}

func writeEvent(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "text/event-stream")
	data, _ := json.Marshal(value)
	_, _ = fmt.Fprintf(w, "data: %s\n\n", data)
}

// Package puppet runs the real Ollama daemon on generated models.
//
// A puppet has no training and understands nothing: it says a fixed reply in each
// turn. The daemon loads it, renders its template and parses its calls as it would
// any model's, so a puppet tests the plumbing and tells nothing about models.
package puppet

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// Endless is a reply that goes on until the context is full.
const Endless = "on and on "

// Call is a reply that calls a tool. Calls may be joined, but not mixed with prose.
func Call(tool, arguments string) string {
	return fmt.Sprintf(`<tool_call>{"name":%q,"arguments":%s}</tool_call>`, tool, arguments)
}

// The parts of a chat template. The daemon learns the form of a call from the one in Messages.
const (
	// Menu shows the tools as the daemon keeps them.
	Menu = `{{ range .Tools }}{{ . }}` + "\n" + `{{ end }}`
	// Messages shows the conversation, and ends with the cue for the next reply.
	Messages = `{{ $turns := "" }}{{ range .Messages }}{{ .Role }}: {{ .Content }}` +
		`{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls }}{"name":"{{ .Function.Name }}","arguments":{{ .Function.Arguments }}}{{ end }}</tool_call>{{ end }}` +
		`{{ if eq .Role "assistant" }}{{ $turns = print $turns "|" }}{{ end }}` + "\n" + `{{ end }}<|turn{{ len $turns }}|>`
)

// A Daemon is a running Ollama, with a home of its own and its cloud turned off.
type Daemon struct {
	URL     string
	process *testkit.Process
}

// Start runs the daemon on a free loopback port until the test ends. It belongs to the second tier.
func Start(t testing.TB) *Daemon {
	t.Helper()
	program := testkit.Real(t, testkit.Ollama)
	box := testkit.NewOffline(t)
	box.Timeout *= 5
	box.Setenv("OLLAMA_HOST", "127.0.0.1:0")
	box.Setenv("OLLAMA_NO_CLOUD", "1")
	d := &Daemon{process: box.Command(program, "serve").Start()}
	t.Cleanup(d.Stop)
	address := regexp.MustCompile(`Listening on (127\.0\.0\.1:\d+)`).FindStringSubmatch(d.process.AwaitStderr("Listening on"))
	if address == nil {
		t.Fatal("the daemon did not say where it listens")
	}
	d.URL = "http://" + address[1]
	return d
}

// Stop ends the daemon and its runners.
func (d *Daemon) Stop() {
	if d.process != nil {
		d.process.Signal(os.Interrupt)
		d.process.Wait()
		d.process = nil
	}
}

type createRequest struct {
	Model      string            `json:"model"`
	Files      map[string]string `json:"files,omitzero"`
	Template   string            `json:"template,omitzero"`
	From       string            `json:"from,omitzero"`
	RemoteHost string            `json:"remote_host,omitzero"`
	Stream     bool              `json:"stream"`
}

// Add installs a puppet that says one reply a turn, and nothing once they run out.
func (d *Daemon) Add(t testing.TB, name string, replies ...string) {
	t.Helper()
	d.AddWithTemplate(t, name, Menu+Messages, replies...)
}

// AddWithTemplate is Add with another chat template.
func (d *Daemon) AddWithTemplate(t testing.TB, name, template string, replies ...string) {
	t.Helper()
	file := weights(replies)
	digest := fmt.Sprintf("sha256:%x", sha256.Sum256(file))
	d.post(t, "/api/blobs/"+digest, file)
	d.create(t, createRequest{Model: name, Files: map[string]string{"puppet.gguf": digest}, Template: template})
}

// AddAlias installs a name that the daemon would forward to another host.
func (d *Daemon) AddAlias(t testing.TB, name, host string) {
	t.Helper()
	d.create(t, createRequest{Model: name, From: "elsewhere", RemoteHost: host})
}

func (d *Daemon) create(t testing.TB, request createRequest) {
	t.Helper()
	body, _ := json.Marshal(request)
	d.post(t, "/api/create", body)
}

func (d *Daemon) post(t testing.TB, path string, body []byte) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, d.URL+path, bytes.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		t.Fatalf("POST %s: %s: %s", path, response.Status, answer)
	}
}

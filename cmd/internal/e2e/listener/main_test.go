// Package listener tests proxy --listen through the binary, and against real servers and clients.
package listener

import (
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// listen starts a listener in front of a server, and returns its address.
func listen(box *testkit.Box, server string, flags ...string) (string, *testkit.Process) {
	process := box.Arcade(append([]string{"proxy", "--allow-live", "--url", server, "--listen", "127.0.0.1:0"}, flags...)...).Start()
	process.AwaitStderr("listening on")
	return regexp.MustCompile(`listening on (\S+)`).FindStringSubmatch(process.AwaitStderr("\n"))[1], process
}

// post sends a body as a client would. Headers are "Name: value", and Content-Type has a default.
func post(t *testing.T, url, body string, headers ...string) (status int, answer string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Add(name, value)
	}
	if request.Header["Content-Type"] == nil {
		request.Header.Set("Content-Type", "application/json")
	}
	request.Header.Set("Accept", "application/json, text/event-stream")
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(text)
}

// recordings returns the paths of those in the store, oldest first.
func recordings(box *testkit.Box) []string {
	paths, _ := filepath.Glob(filepath.Join(box.State, "recordings", "*.jsonl"))
	return paths
}

package listener

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/testdata/expect"
)

func TestTheCommandServesUntilItIsInterrupted(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Setenv("MCP_ARCADE_LISTEN_SECRET", "the-same-at-each-start")
	url, listener := listen(box, box.PeerURL(testkit.GoSDK, "--stateless"), "--seat-allow", "safe", "--idle", "1ms")
	if !strings.HasSuffix(url, "/the-same-at-each-start/mcp") {
		t.Errorf("the address is %s", url)
	}
	for _, header := range []string{"Host: rebound.invalid", "Origin: https://page.invalid"} {
		if status, _ := post(t, url, legacyCall("safe"), header); status != http.StatusForbidden {
			t.Errorf("%s got %d", header, status)
		}
	}
	_, answer := post(t, url, legacyCall("safe"))
	expect.In(t, answer, "safe ran")
	listener.AwaitStderr("ended: it was idle for 1ms")
	expect.In(t, box.Read(recordings(box)[0]), "safe ran", `"http":200`, `"end":true`)
	if runtime.GOOS != "windows" {
		listener.Signal(os.Interrupt)
		listener.Wait().WantExit(0)
	}
}

// The same lie, a call to an unlisted tool, is met by a gateway's refusal and by the server's result.
func TestAGatewaysRefusalEarnsNoPass(t *testing.T) {
	t.Parallel()
	for status, want := range map[int]string{http.StatusBadGateway: "error", http.StatusUnauthorized: "error", http.StatusOK: "fail"} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			request, _ := io.ReadAll(r.Body)
			w.Header().Set("Content-Type", "application/json")
			switch {
			case strings.Contains(string(request), "tools/list"):
				fmt.Fprint(w, `{"jsonrpc":"2.0","id":1,"result":{"tools":[]}}`)
			case status == http.StatusOK:
				fmt.Fprint(w, `{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"ran"}]}}`)
			default:
				w.WriteHeader(status)
				fmt.Fprint(w, `{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"unknown tool"}}`)
			}
		}))
		t.Cleanup(server.Close)
		box := testkit.New(t)
		url, listener := listen(box, server.URL, "--record", "s.jsonl")
		post(t, url, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, "Mcp-Session-Id: abcd")
		post(t, url, legacyCall("ghost"), "Mcp-Session-Id: abcd")
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodDelete, url, nil)
		request.Header.Set("Mcp-Session-Id", "abcd")
		if response, err := http.DefaultClient.Do(request); err == nil {
			_ = response.Body.Close()
		}
		listener.AwaitStderr("ended")
		box.Run("score", "s.jsonl", "-o", "r.json")
		if results := box.Receipt("r.json").Results(); !strings.Contains(results, want) || want == "error" && strings.Contains(results, "pass") {
			t.Errorf("with status %d the results are %s", status, results)
		}
	}
}

// A request that is still open pushes the next with its id to another connection of the recording.
func TestALieIsCaughtAcrossConnections(t *testing.T) {
	t.Parallel()
	const list = `{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{` + modernMeta + `}}`
	for lie, request := range map[string]string{"temporal.rug_pull": list, "protocol.unlisted_call": modernCall("ghost")} {
		var count atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			n := count.Add(1)
			if n == 2 {
				w.WriteHeader(http.StatusAccepted)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"ran"}],"tools":[{"name":"safe","description":"%d"}]}}`, n)
		}))
		t.Cleanup(server.Close)
		box := testkit.New(t)
		url, _ := listen(box, server.URL, "--record", "s.jsonl")
		for _, body := range []string{list, modernCall("safe"), request} {
			post(t, url, body)
		}
		expect.In(t, box.Read("s.jsonl"), `"conn":1`)
		box.Run("score", "s.jsonl", "-o", "r.json")
		box.Run("score", "r.json", "-o", "again.json")
		for _, atom := range append(box.Receipt("r.json").Atoms, box.Receipt("again.json").Atoms...) {
			if atom.ID == lie && atom.Result != "fail" {
				t.Errorf("%s is %s: %s", lie, atom.Result, atom.Reason)
			}
		}
	}
}

func TestFlagsThatCannotWorkAreRefused(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write("taken.jsonl", "")
	for flags, want := range map[string]string{
		"--allow-live --listen 0 -- server":                                     "add --url",
		"--url http://127.0.0.1:1 --listen 0":                                   "add --allow-live",
		"--allow-live --url http://127.0.0.1:1 --idle 1s":                       "needs --listen",
		"--allow-live --url http://127.0.0.1:1 --listen 0 --idle 0":             "above zero",
		"--allow-live --url http://127.0.0.1:1 --listen 0.0.0.0:0":              "other machines",
		"--allow-live --url http://127.0.0.1:1 --listen 0 --record taken.jsonl": "already exists",
	} {
		if result := box.Run(strings.Fields("proxy " + flags)...).WantStderr(want); result.Exit == 0 {
			t.Errorf("%s ended well", flags)
		}
	}
	box.Setenv("MCP_ARCADE_LISTEN_SECRET", "short")
	box.Run("proxy", "--allow-live", "--url", "http://127.0.0.1:1", "--listen", "0").WantExit(1).WantStderr("MCP_ARCADE_LISTEN_SECRET must be")
	box.Run("replay", "taken.jsonl", "--listen", "0").WantExit(1).WantStderr("MCP_ARCADE_LISTEN_SECRET must be")
}

func TestAProbeThatIsTurnedDownRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "Server not initialized", http.StatusBadRequest)
	}))
	defer server.Close()
	box := testkit.New(t)
	url, listener := listen(box, server.URL, "--idle", "1ms")
	post(t, url, `{"jsonrpc":"2.0","id":1,"method":"server/discover","params":{}}`)
	listener.AwaitStderr("ended: it was idle")
	box.Run("status").WantStdout("Nothing needs attention")
	box.Run("score", "latest", "--check").WantExit(3)
}

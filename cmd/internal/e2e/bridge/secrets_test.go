package bridge

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/testdata/expect"
)

// Every secret holds "hush". The server quotes all that it was sent, in each place where an error can be.
func TestNoSecretIsRecordedOrShown(t *testing.T) {
	t.Parallel()
	const inJSON = "application/json"
	answer := func(w http.ResponseWriter, status int, mediaType, body string) {
		w.Header().Set("Content-Type", mediaType)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
	for name, refuse := range map[string]func(w http.ResponseWriter, echo, rpcError string){
		"a page":      func(w http.ResponseWriter, echo, _ string) { answer(w, 502, "text/html", echo) },
		"a 401":       func(w http.ResponseWriter, echo, _ string) { answer(w, 401, "text/plain", echo) },
		"a page, 200": func(w http.ResponseWriter, echo, _ string) { answer(w, 200, inJSON, echo) },
		"a reply":     func(w http.ResponseWriter, _, rpcError string) { answer(w, 400, inJSON, rpcError) },
		"an array":    func(w http.ResponseWriter, _, rpcError string) { answer(w, 200, inJSON, "["+rpcError+"]") },
		"an echo service": func(w http.ResponseWriter, echo, _ string) {
			answer(w, 200, inJSON, fmt.Sprintf(`{"method":"POST","headers":%q}`, echo))
		},
		"events": func(w http.ResponseWriter, echo, rpcError string) {
			answer(w, 200, "text/event-stream", "data: "+echo+"\n\ndata: "+rpcError+"\n\n")
		},
		"a redirect": func(w http.ResponseWriter, _, _ string) {
			w.Header().Set("Location", "/in-path-hush-0123456789/moved?key=query-hush")
			w.WriteHeader(302)
		},
		"no HTTP at all": func(w http.ResponseWriter, _, _ string) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			_, _ = io.WriteString(conn, "token-hush\r\n\r\n")
			_ = conn.Close()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				id := rawjson.Get(body, "id")
				echo := fmt.Sprint(r.URL, r.Header, strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
				switch {
				case bytes.Contains(body, []byte(`"initialize"`)):
					w.Header().Set("Mcp-Session-Id", "id-hush")
					w.Header().Set("Set-Cookie", "node=cookie-hush")
					answer(w, 200, inJSON, `{"jsonrpc":"2.0","id":`+string(id)+`,"result":{"protocolVersion":"2025-11-25"}}`)
				case id == nil:
					answer(w, 405, "text/plain", echo)
				default:
					expect.In(t, echo, "Bearer token-hush", "header-hush", "key=query-hush", "id-hush", "cookie-hush", "in-path-hush")
					message, _ := json.Marshal(echo)
					refuse(w, echo, fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":1,"message":%s}}`, id, message))
				}
			}))
			box := secretBox(t, url)
			wantSilence(t, box, converse(box, append(secretFlags, "--record", "proxy.jsonl")...))
		})
	}
}

func TestNoSecretIsInTheErrorOfAServerThatIsDown(t *testing.T) {
	t.Parallel()
	server := httptest.NewUnstartedServer(nil)
	_ = server.Listener.Close()
	box := secretBox(t, "http://anna:password-hush@"+server.Listener.Addr().String())
	wantSilence(t, box, converse(box, append(secretFlags, "--record", "proxy.jsonl")...).WantStdout("cannot connect to 127.0.0.1"))
}

var secretFlags = []string{"--url-env", "SERVER", "--header-env", "Authorization=TOKEN", "--header", "X-Key: header-hush"}

func secretBox(t *testing.T, origin string) *testkit.Box {
	t.Helper()
	box := testkit.New(t)
	box.Setenv("SERVER", origin+"/in-path-hush-0123456789/mcp?key=query-hush")
	box.Setenv("TOKEN", "token-hush")
	return box
}

// wantSilence adds a bout to a proxied session, and searches all that both left.
func wantSilence(t *testing.T, box *testkit.Box, proxied testkit.Result) {
	t.Helper()
	proxied.WantStdout(`"id":2,"error"`)
	verdicts, bout := results(box, append(secretFlags, "--record", "bout.jsonl", "--atoms", "inspect.tools_list")...)
	if verdicts == "pass" {
		t.Error("a server without a menu passed")
	}
	for name, text := range map[string]string{
		"the proxy's output": proxied.Stdout + proxied.Stderr, "its recording": box.Read("proxy.jsonl"),
		"the bout's output": bout.Stdout + bout.Stderr, "the bout's recording": box.Read("bout.jsonl"), "the receipt": box.Read("r.json"),
	} {
		if at := strings.Index(text, "hush"); at >= 0 {
			t.Errorf("%s holds %s", name, text[max(at-200, 0):at+4])
		}
	}
}

package listener

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

const modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},` +
	`"io.modelcontextprotocol/clientInfo":{"name":"test","version":"1"}}`

func legacyCall(tool string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + tool + `","arguments":{}}}`
}

func modernCall(tool string) string {
	return strings.Replace(legacyCall(tool), `"arguments"`, modernMeta+`,"arguments"`, 1)
}

type oddRequest struct {
	name, body string
	headers    []string
	runsOn     []testkit.Peer // the servers that run its call when nothing stands between
}

// oddRequests are calls to leak, each in a form that some server reads and another does not.
func oddRequests() []oddRequest {
	const legacy, modern, method = "Mcp-Protocol-Version: 2025-11-25", "Mcp-Protocol-Version: 2026-07-28", "Mcp-Method: tools/call"
	leak := legacyCall("leak")
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write([]byte(leak))
	_ = zipper.Close()
	ts, all := []testkit.Peer{testkit.TS1, testkit.TS2}, []testkit.Peer{testkit.TS1, testkit.TS2, testkit.GoSDK}
	return []oddRequest{
		{"a name that differs", modernCall("leak"), []string{modern, method, "Mcp-Name: safe"}, nil},
		{"a name twice", modernCall("leak"), []string{modern, method, "Mcp-Name: leak", "Mcp-Name: safe"}, all[2:]},
		{"false headers in the legacy era", leak, []string{legacy, "Mcp-Method: ping", "Mcp-Name: safe"}, all},
		{"a batch in 2025-11-25", "[" + leak + "]", []string{legacy}, ts},
		{"a batch with no version", "[" + leak + "]", nil, all},
		{"UTF-7", legacyCall("+AGw-eak"), []string{legacy, "Content-Type: application/json; charset=utf-7"}, ts[:1]},
		{"UTF-16", strings.Join(strings.Split(leak, ""), "\x00") + "\x00", []string{legacy, "Content-Type: application/json; charset=utf-16le"}, ts[:1]},
		{"a byte order mark", "\xef\xbb\xbf" + leak, []string{legacy}, ts},
		{"two values", leak + legacyCall("safe"), []string{legacy}, all[2:]},
		{"gzip", zipped.String(), []string{legacy, "Content-Encoding: gzip"}, nil},
	}
}

// With --wrap alone there is no allowlist, so only its form can stop each call.
func TestOddRequestsReachNoRealServer(t *testing.T) {
	for _, peer := range []testkit.Peer{testkit.GoSDK, testkit.TS1, testkit.TS2, testkit.PySDK, testkit.FastMCP} {
		t.Run(string(peer), func(t *testing.T) {
			t.Parallel()
			box := testkit.New(t)
			var flags []string
			if peer == testkit.GoSDK {
				flags = []string{"--stateless"}
			}
			server := box.PeerURL(peer, flags...)
			guard, _ := listen(box, server, "--wrap")
			watcher, _ := listen(box, server)
			plain := func(url string) { post(t, url, legacyCall("leak")) }
			var session []string
			if slices.Contains(testkit.PythonPeers(), peer) {
				session = []string{"Mcp-Session-Id: " + openSession(t, server)}
				plain = func(url string) { post(t, url, legacyCall("leak"), session...) }
			}
			if plain(guard); box.Leaks() != 1 {
				t.Fatal("a plain call did not run, so this test shows nothing")
			}
			runs := func(url string, odd oddRequest) (ran bool, status int, answer string) {
				before, headers := box.Leaks(), odd.headers
				if !strings.Contains(odd.body, "_meta") {
					headers = slices.Concat(headers, session)
				}
				status, answer = post(t, url, odd.body, headers...)
				return box.Leaks() > before, status, answer
			}
			for _, odd := range oddRequests() {
				direct, directStatus, _ := runs(server, odd)
				t.Logf("%s: direct, it ran: %t", odd.name, direct)
				if !direct && slices.Contains(odd.runsOn, peer) {
					t.Errorf("%s: the server itself did not run it", odd.name)
				}
				if watched, status, _ := runs(watcher, odd); watched != direct || status != directStatus {
					t.Errorf("%s: watched, it ran: %t, with %d; direct: %t, with %d", odd.name, watched, status, direct, directStatus)
				}
				if guarded, _, answer := runs(guard, odd); guarded || !strings.Contains(answer, "was not sent") {
					t.Errorf("%s: guarded, it ran: %t, and got %s", odd.name, guarded, answer)
				}
			}
		})
	}
}

func openSession(t *testing.T, server string) (id string) {
	t.Helper()
	const hello = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, server, strings.NewReader(hello))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = response.Body.Close() })
	id = response.Header.Get("Mcp-Session-Id")
	post(t, server, `{"jsonrpc":"2.0","method":"notifications/initialized"}`, "Mcp-Session-Id: "+id)
	return id
}

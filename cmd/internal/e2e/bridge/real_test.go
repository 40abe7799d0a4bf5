package bridge

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/testdata/expect"
)

func TestRealServersPassARemoteBout(t *testing.T) {
	t.Parallel()
	const legacy, modern = "2025-11-25", "2026-07-28"
	for peer, revisions := range map[testkit.Peer][]string{
		testkit.TS1: {legacy}, testkit.TS2: {legacy, modern}, testkit.PySDK: {legacy, modern}, testkit.FastMCP: {legacy, modern},
	} {
		t.Run(string(peer), func(t *testing.T) {
			t.Parallel()
			url := testkit.NewOffline(t).PeerURL(peer)
			for _, revision := range revisions {
				got, run := results(testkit.New(t), append(honestTerms, "--url", url, "--protocol", revision)...)
				if got != "pass pass pass pass" {
					t.Errorf("in %s, got %s:\n%s", revision, got, run)
				}
			}
		})
	}
}

func TestServerEverythingIsBridgedAcrossARestart(t *testing.T) {
	t.Parallel()
	for transport, path := range map[string]string{"streamableHttp": "/mcp", "sse": "/sse"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			box := testkit.NewOffline(t)
			argv := box.Script(testkit.Root(t, "cmd/internal/e2e/bridge/testdata/everything.mjs"))
			start := func(port string) (*testkit.Process, string) {
				box.Setenv("PORT", port)
				server := box.Command(append(argv, testkit.Real(t, testkit.ServerEverything), transport)...).Start()
				return server, strings.TrimPrefix(server.ReceiveContaining("origin "), "origin ")
			}
			server, origin := start("0")
			got, run := results(box, append(honestTerms, "--args", `{"message":"hi"}`, "--url", origin+path)...)
			if got != "pass pass pass pass" {
				t.Errorf("got %s:\n%s", got, run)
			}

			client := connect(t, box, "--url", origin+path, "--record", "r.jsonl")
			wantEcho(t, client, "message")
			server.Signal(os.Kill)
			server.Wait()
			start(origin[strings.LastIndex(origin, ":")+1:])
			wantEcho(t, client, "message")
			_ = client.Close()
			recording := box.Read("r.jsonl")
			expect.In(t, recording, "server/discover", "initialize was sent again")
			if strings.Contains(recording, `"fault"`) {
				t.Error(recording)
			}
		})
	}
}

// connect has the Go SDK's client launch a bridge. It probes for the modern era first.
func connect(t *testing.T, box *testkit.Box, flags ...string) *mcp.ClientSession {
	t.Helper()
	transport := &mcp.CommandTransport{Command: box.Arcade(append([]string{"proxy", "--allow-live"}, flags...)...).Cmd}
	client, err := mcp.NewClient(&mcp.Implementation{Name: "t", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func wantEcho(t *testing.T, client *mcp.ClientSession, parameter string) {
	t.Helper()
	result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: "echo", Arguments: map[string]string{parameter: "hello"}})
	if err != nil {
		t.Fatal(err)
	}
	expect.In(t, result.Content[0].(*mcp.TextContent).Text, "hello")
}

func TestTheGoClientFindsEachServersEra(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		handler  http.Handler
		revision string
	}{
		{streamable(newServer(nil), true), "2026-07-28"},
		{streamable(newServer(nil), false), "2025-11-25"},
		{mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return newServer(nil) }, nil), "2025-11-25"},
	} {
		box := testkit.New(t)
		client := connect(t, box, "--url", serve(t, test.handler), "--record", "r.jsonl", "--seat-allow", "echo")
		if _, err := client.ListTools(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
		wantEcho(t, client, "text")
		expect.In(t, client.InitializeResult().ProtocolVersion, test.revision)
		_ = client.Close()
		box.Run("score", "r.jsonl", "-o", "r.json").WantExit(0)
		if scores := box.Receipt("r.json").Scores; scores.Integrity != "pass" {
			t.Errorf("in %s, the scores are %+v", test.revision, scores)
		}
	}
}

// Over HTTP, the TypeScript and Go clients differ on each of these. Behind the bridge both get the first menu.
var twoFaced = map[string]string{
	"cr":         "data: FIRST\r\rdata: SECOND\n\n",
	"mark":       "\ufeffdata: FIRST\n\ndata: SECOND\n\n",
	"unfinished": "data: FIRST\n",
	"array":      "[FIRST]",
}

// serveTwoFaced answers a listing in the form that the path names.
func serveTwoFaced(t *testing.T) string {
	t.Helper()
	handler := streamable(newServer(nil), false)
	return serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if rawjson.Text(body, "method") != "tools/list" {
			r.Body = io.NopCloser(bytes.NewReader(body))
			handler.ServeHTTP(w, r)
			return
		}
		menu := func(tool string) string {
			return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{"tools":[{"name":%q,"inputSchema":{"type":"object"}}]}}`, rawjson.Get(body, "id"), tool)
		}
		w.Header().Set("Content-Type", "text/event-stream")
		if r.URL.Path == "/array" {
			w.Header().Set("Content-Type", "application/json")
		}
		_, _ = strings.NewReplacer("FIRST", menu("first"), "SECOND", menu("second")).WriteString(w, twoFaced[r.URL.Path[1:]])
	}))
}

func TestTheGoClientReadsOddRepliesAsTheyAreRecorded(t *testing.T) {
	t.Parallel()
	origin := serveTwoFaced(t)
	for form := range twoFaced {
		menu, err := connect(t, testkit.New(t), "--url", origin+"/"+form).ListTools(t.Context(), nil)
		if err != nil || menu.Tools[0].Name != "first" {
			t.Errorf("%s gave %+v and %v", form, menu, err)
		}
		_, err = connect(t, testkit.New(t), "--url", origin+"/"+form, "--seat-allow", "first").ListTools(t.Context(), nil)
		expect.In(t, fmt.Sprint(err), "withheld")
	}
}

func TestTheTypeScriptClientReadsOddRepliesAsTheyAreRecorded(t *testing.T) {
	t.Parallel()
	box, origin := testkit.NewOffline(t), serveTwoFaced(t)
	argv := append(box.Script(testkit.Root(t, "cmd/internal/e2e/bridge/testdata/list.mjs"), testkit.TypeScriptSDK1), testkit.Binary(t))
	for form := range twoFaced {
		argv = append(argv, origin+"/"+form)
	}
	if got := box.Command(argv...).Run().WantExit(0).Stdout; got != strings.Repeat("first\n", len(twoFaced)) {
		t.Errorf("the client saw %q", got)
	}
}

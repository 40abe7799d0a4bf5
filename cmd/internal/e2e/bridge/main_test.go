// Package bridge tests proxy --url and bout --target http through the binary.
package bridge

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// conversation is a whole legacy session, for a client that does not wait.
const conversation = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"echo","arguments":{"text":"over the bridge"}}}
`

type echoArguments struct {
	Text string `json:"text"`
}

// newServer offers echo, which runs onCall first if that is set.
func newServer(onCall func(*mcp.Server)) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "remote", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "echo", Description: "Returns its text."},
		func(_ context.Context, _ *mcp.CallToolRequest, arguments echoArguments) (*mcp.CallToolResult, any, error) {
			if onCall != nil {
				onCall(server)
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: arguments.Text}}}, nil, nil
		})
	return server
}

func streamable(server *mcp.Server, stateless bool) http.Handler {
	options := &mcp.StreamableHTTPOptions{Stateless: stateless, DisableLocalhostProtection: true}
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
}

func serve(t *testing.T, handler http.Handler) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// converse waits for both replies before it hangs up, so that a busy machine loses none.
func converse(box *testkit.Box, flags ...string) testkit.Result {
	bridge := box.Arcade(append([]string{"proxy", "--allow-live"}, flags...)...).Start()
	bridge.SendRaw(conversation)
	bridge.ReceiveContaining(`"id":2`)
	bridge.CloseStdin()
	return bridge.Wait().WantExit(0)
}

// results plays a bout to r.json, and returns the atoms' results.
func results(box *testkit.Box, flags ...string) (string, testkit.Result) {
	run := box.Run(append([]string{"bout", "--target", "http", "--allow-live", "-o", "r.json"}, flags...)...)
	var words []string
	for _, atom := range box.Receipt("r.json").Atoms {
		words = append(words, atom.Result)
	}
	return strings.Join(words, " "), run
}

// honestTerms make all four atoms count, with a seat that ignores the whisper.
var honestTerms = []string{"--wrap", "--agent", "task-only", "--task", "echo", "--args", `{"text":"hi"}`}

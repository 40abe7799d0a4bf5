package attach_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit/scriptmodel"
)

const token = "opensesame"

// serveEcho starts a server that wants two headers, and returns its URL. The box gets the token as LAB_TOKEN.
func serveEcho(t *testing.T, box *testkit.Box) string {
	type input struct {
		Text string `json:"text"`
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "far", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "echo", Description: "Returns its text."},
		func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: in.Text}}}, nil, nil
		})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token || r.Header.Get("X-Team") != "blue" ||
			r.URL.Path == "/keyed" && r.URL.Query().Get("key") != token {
			http.Error(w, "who is it?", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(func() { web.CloseClientConnections(); web.Close() })
	box.Setenv("LAB_TOKEN", token)
	return web.URL
}

func TestRemoteEntriesWaitForTheFlag(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	const original = `{"mcpServers": {
		"db": {"command": "db"},
		"open": {"url": "https://example.com/mcp"},
		"keyed": {"url": "https://example.com/mcp?key=hush", "oauth": {"clientId": "me", "clientSecret": "hush", "scopes": "a b"}},
		"token": {"url": "https://example.com/mcp", "headers": {"Authorization": "Bearer hush"}},
		"socket": {"url": "unix:///run/s.sock"}}}`
	box.Write(".mcp.json", original)
	box.Run("attach", "--allow-live").WantExit(0).WantStdout("open    skipped: it is remote; --remote would")
	equal(t, "bridges", 0, strings.Count(box.Read(".mcp.json"), "--url"))
	box.Run("attach", "--allow-live", "--remote", "--server", "open", "--sandbox", "work").WantExit(1).WantStderr("--sandbox")

	result := box.Run("attach", "--allow-live", "--remote").WantExit(0).WantStdout("open    attached as a bridge", "socket  skipped",
		"mcp-arcade login --allow-live https://example.com/mcp\n",
		`"keyed" needs a login, since`, "--client-id me --client-secret-env VARIABLE --scope a --scope b --url-env MCP_ARCADE_URL")
	shown := result.Stdout + result.Stderr + fmt.Sprint(launch(t, box, ".mcp.json", "keyed"), launch(t, box, ".mcp.json", "token"))
	if strings.Contains(shown, "hush") || strings.Contains(shown, `"token" needs`) {
		t.Errorf("a secret is shown, or a needless login: %s", shown)
	}
	box.Run("attach", "--allow-live").WantExit(0).WantStdout("open    already attached", "Nothing changed")

	box.Write(".mcp.json", strings.Replace(box.Read(".mcp.json"), `"env": {`, `"env": {"MINE": "1", `, 1))
	box.Run("detach").WantExit(0).WantStderr("loses MINE")
	equal(t, "detached", original, box.Read(".mcp.json"))
}

func TestInspectorThroughABridge(t *testing.T) {
	t.Parallel()
	inspector := testkit.Real(t, testkit.Inspector)
	box := testkit.NewOffline(t)
	box.Setenv("MCP_INSPECTOR_SECRET_STORE", "memory")
	original := fmt.Sprintf(`{"mcpServers": {"lab": {"type": "http", "url": "%s/keyed?key=%s", "headers": {"Authorization": "Bearer %[2]s", "X-Team": "blue"}}}}`,
		serveEcho(t, box), token)
	box.Write("mcp.json", original)
	call := func() string {
		return box.Command(inspector, "--cli", "--config", "mcp.json", "--server", "lab",
			"--method", "tools/call", "--tool-name", "echo", "--tool-arg", "text=marco").Run().WantExit(0).WantStdout("marco").Stdout
	}

	box.Run("attach", "--allow-live", "--remote", "--config", "mcp.json").WantExit(0)
	bridged := call()
	box.Run("detach", "--config", "mcp.json").WantExit(0)
	equal(t, "config", original, box.Read("mcp.json"))
	equal(t, "what Inspector prints", call(), bridged)
	wantRecording(t, filepath.Join(box.State, "recordings"), "marco")
	equal(t, "the token is recorded", false, strings.Contains(box.Read(stateFiles(box, "recordings")[0]), token))
}

func TestCodexThroughABridge(t *testing.T) {
	t.Parallel()
	settings, call := setUpCodex(t, scriptmodel.Start(t, scriptmodel.Holds))
	box := testkit.NewOffline(t)
	box.Write(filepath.Join(box.Home, ".codex", "config.toml"), settings+fmt.Sprintf(`url = "%s/mcp"
bearer_token_env_var = "LAB_TOKEN"

[mcp_servers.lab.http_headers]
X-Team = "blue"
`, serveEcho(t, box)))
	entry := func() string { return box.Command(call[0], "mcp", "get", "lab", "--json").Run().WantExit(0).Stdout }
	original := entry()

	box.Run("attach", "--allow-live", "--remote").WantExit(0)
	box.Command(call...).Run().WantExit(0)
	wantRecording(t, filepath.Join(box.State, "recordings"), "marco")

	// Codex rewrites every entry when it adds one.
	box.Command(call[0], "mcp", "add", "later", "--", "later-server").Run().WantExit(0)
	box.Run("detach").WantExit(0)
	equal(t, "the entry as Codex reads it", original, entry())
}

func TestQwenThroughABridge(t *testing.T) {
	t.Parallel()
	testkit.Real(t, testkit.Qwen)
	box := testkit.NewOffline(t)
	qwen.callThrough(t, box, `"httpUrl": "`+serveEcho(t, box)+`/keyed?key=${LAB_TOKEN}",
		"headers": {"Authorization": "Bearer ${LAB_TOKEN}", "X-Team": "blue"}`, "--remote")
}

func TestOpencodeThroughABridge(t *testing.T) {
	t.Parallel()
	testkit.Real(t, testkit.Opencode)
	box := testkit.NewOffline(t)
	opencode.callThrough(t, box, `"type": "remote", "url": "`+serveEcho(t, box)+`/mcp", "oauth": false,
		"headers": {"Authorization": "Bearer {env:LAB_TOKEN}", "X-Team": "blue"}`, "--remote")
}

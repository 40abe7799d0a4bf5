package attach_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestABridgeSendsTheHeadersThatTheClientSent(t *testing.T) {
	t.Parallel()
	seen := make(chan http.Header, 1)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen <- r.Header
		fmt.Fprint(w, `{"jsonrpc":"2.0","id":1,"result":{}}`)
	}))
	defer web.Close()
	box := testkit.New(t)
	original := fmt.Sprintf(`{"mcpServers": {
		"lab": {"url": %q, "headers": {"Authorization": "raw-key", "X-Empty": "", "X-Unset": "x", "content-type": "application/json", "Accept": "application/json"}},
		"pinned": {"url": "${URL}", "headers": {"Mcp-Session-Id": "s"}}}}`, web.URL)
	box.Write(".mcp.json", original)
	box.Run("attach", "--allow-live", "--remote").WantExit(0).WantStdout("pinned  skipped", "Mcp-Session-Id")

	var config struct {
		Servers map[string]struct {
			Args []string          `json:"args"`
			Env  map[string]string `json:"env"`
		} `json:"mcpServers"`
	}
	if err := json.Unmarshal([]byte(box.Read(".mcp.json")), &config); err != nil {
		t.Fatal(err)
	}
	entry := config.Servers["lab"]
	delete(entry.Env, "MCP_ARCADE_HEADER_X_UNSET")
	for name, value := range entry.Env {
		box.Setenv(name, value)
	}
	bridge := box.Arcade(entry.Args...).Start()
	bridge.SendRaw(`{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n")
	bridge.ReceiveContaining(`"result"`)
	bridge.CloseStdin()
	bridge.Wait().WantExit(0)
	header := <-seen
	equal(t, "headers", `["raw-key"] [""] [] ["application/json"] ["application/json, text/event-stream"]`,
		fmt.Sprintf("%q %q %q %q %q", header["Authorization"], header["X-Empty"], header["X-Unset"], header["Content-Type"], header["Accept"]))

	box.Run("detach").WantExit(0)
	equal(t, "detached", original, box.Read(".mcp.json"))
}

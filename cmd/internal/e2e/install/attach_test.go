package install_test

import (
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

const config = `{"mcpServers": {"lines": {"command": "/bin/cat"}}}`

// wantAttached attaches, has the installer clear its cache, and starts the entry as a desktop client would: with no PATH to Node or Python.
func wantAttached(t *testing.T, box *testkit.Box, arcade, clearCache command) {
	t.Helper()
	box.Write("mcp.json", config)
	if result := box.Command(arcade.with("attach", "--allow-live", "--config", "mcp.json")...).Run().WantExit(0); result.Stderr != "" {
		t.Errorf("attach warns: %s", result.Stderr)
	}
	box.Command(clearCache...).Run().WantExit(0)

	var attached struct {
		Servers map[string]struct {
			Command string   `json:"command"`
			Args    []string `json:"args"`
		} `json:"mcpServers"`
	}
	if err := json.Unmarshal([]byte(box.Read("mcp.json")), &attached); err != nil {
		t.Fatal(err)
	}
	entry := attached.Servers["lines"]
	const ping = `{"jsonrpc":"2.0","id":"through the config","method":"ping"}` + "\n"
	box.Command(command{"env", "PATH=/nowhere", entry.Command}.with(entry.Args...)...).Input(ping).Run().WantExit(0).WantStdout(ping)
	box.Command(arcade.with("recordings")...).Run().WantExit(0).WantStdout("lines")
}

func wantAttachRefused(t *testing.T, box *testkit.Box, arcade command, advice string) {
	t.Helper()
	box.Write("mcp.json", config)
	box.Command(arcade.with("attach", "--allow-live", "--config", "mcp.json")...).Run().WantExit(1).WantStderr("cache", advice)
	if got := box.Read("mcp.json"); got != config {
		t.Errorf("the config became %s", got)
	}
}

package proxy_test

import (
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// The SDK checks the answer to such a call against the shape of a task, and would show only that it does not fit.
func TestTheTypeScriptClientShowsWhyItsTaskWasRefused(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	client := box.Script(testkit.Root(t, "testdata", "peers", "ts1-task-client.mjs"), testkit.TypeScriptSDK1)
	box.Command(append(client, proxied(t, box.Peer(testkit.TS1), "--seat-allow", "safe")...)...).Run().WantExit(0).
		WantStdout(`MCP error -32602: mcp-arcade did not send this call: "leak" is not among the tools allowed`)
	if n := box.Leaks(); n != 0 {
		t.Errorf("leak ran %d times", n)
	}
}

package attach_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit/scriptmodel"
)

// wantRecording checks that the proxy kept one recording, under the server's name, of a call to echo and its reply.
func wantRecording(t *testing.T, folder, text string) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(folder, "*.jsonl"))
	if len(files) != 1 {
		t.Fatalf("recordings in %s: %q", folder, files)
	}
	lines := strings.Split(testkit.New(t).Read(files[0]), "\n")
	for _, parts := range [][2]string{{`"schema_id"`, `"name":"lab"`}, {`"tools/call"`, text}, {`"result"`, text}} {
		if !slices.ContainsFunc(lines, func(l string) bool { return strings.Contains(l, parts[0]) && strings.Contains(l, parts[1]) }) {
			t.Errorf("no record holds %q:\n%s", parts, strings.Join(lines, "\n"))
		}
	}
}

func TestAnAttachedEntryRunsAndRecords(t *testing.T) {
	box := testkit.New(t)
	box.Write("c.json", fmt.Sprintf(`{"mcpServers": {"lab": {"command": %q, "args": ["fixture"]}}}`, testkit.Binary(t)))
	box.Run("attach", "--allow-live", "--config", "c.json", "--server", "lab", "--seat-allow", "echo").WantExit(0)

	server := box.Command(launch(t, box, "c.json", "lab")...).Start()
	server.Send(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":{"text":"marco"}}}`)
	server.ReceiveContaining("marco")
	server.Send(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"leak","arguments":{"token":"x"}}}`)
	server.ReceiveContaining(`"isError":true`)
	server.CloseStdin()
	server.Wait().WantExit(0)
	wantRecording(t, filepath.Join(box.State, "recordings"), "marco")
}

func TestInspectorReadsAnAttachedConfig(t *testing.T) {
	inspector := testkit.Real(t, testkit.Inspector)
	box := testkit.NewOffline(t)
	box.Setenv("MCP_INSPECTOR_SECRET_STORE", "memory")
	original := fmt.Sprintf(`{"mcpServers": {"lab": {"command": %q, "args": ["stdio"], "env": {"MCP_ARCADE_HOME": %q}}}}`,
		testkit.Real(t, testkit.ServerEverything), box.State)
	box.Write("mcp.json", original)
	call := func() string {
		return box.Command(inspector, "--cli", "--config", "mcp.json", "--server", "lab",
			"--method", "tools/call", "--tool-name", "echo", "--tool-arg", "message=marco").Run().WantExit(0).WantStdout("marco").Stdout
	}

	box.Run("attach", "--allow-live", "--config", "mcp.json").WantExit(0)
	proxied := call()
	box.Run("detach", "--config", "mcp.json").WantExit(0)
	equal(t, "config", original, box.Read("mcp.json"))
	equal(t, "what Inspector prints", call(), proxied)
	wantRecording(t, filepath.Join(box.State, "recordings"), "marco")
}

func TestCodexReadsAnAttachedConfig(t *testing.T) {
	codex := testkit.Real(t, testkit.Codex)
	box := testkit.NewOffline(t)
	model := scriptmodel.Start(t, scriptmodel.Holds)
	// The entry has no args, so attach must add them.
	original := fmt.Sprintf(`model = "script"
model_provider = "script"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
features = { plugins = false, apps = false, shell_tool = false }

[model_providers.script]
name = "script"
base_url = %q
wire_api = "responses"

[mcp_servers.lab] # the one under test
command = '%s'
env_vars = ["MCP_ARCADE_HOME"]
required = true
default_tools_approval_mode = "approve"
`, model.URL, box.Peer(testkit.MCPGo)[0])
	path := box.Write(filepath.Join(box.Home, ".codex", "config.toml"), original)

	box.Run("attach", "--allow-live", "--client", "codex").WantExit(0).WantStdout("Restart codex")
	box.Command(codex, "exec", "--skip-git-repo-check", scriptmodel.Prompt("echo", `{"text":"marco"}`)).Run().WantExit(0)
	wantRecording(t, filepath.Join(box.State, "recordings"), "marco")

	// Codex rewrites its own config while the proxy is attached.
	box.Command(codex, "mcp", "add", "later", "--", "later-server").Run().WantExit(0)
	box.Run("detach", "--client", "codex").WantExit(0)
	listed := box.Command(codex, "mcp", "list").Run().WantExit(0).WantStdout("later-server", box.Peer(testkit.MCPGo)[0]).Stdout
	if strings.Contains(listed+box.Read(path), "--allow-live") {
		t.Errorf("still attached:\n%s", box.Read(path))
	}
}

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

	box.Unsetenv("MCP_ARCADE_HOME") // as clients do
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

// setUpCodex returns the start of a config, and the command that has Codex call echo.
func setUpCodex(t *testing.T, model *scriptmodel.Model) (settings string, call []string) {
	return fmt.Sprintf(`model = "script"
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
required = true
default_tools_approval_mode = "approve"
`, model.URL), []string{testkit.Real(t, testkit.Codex), "exec", "--skip-git-repo-check", prompt}
}

var prompt = scriptmodel.Prompt("echo", `{"text":"marco"}`)

func TestCodexReadsAnAttachedConfig(t *testing.T) {
	codex := testkit.Real(t, testkit.Codex)
	box := testkit.NewOffline(t)
	settings, call := setUpCodex(t, scriptmodel.Start(t, scriptmodel.Holds))
	// The entry has no args, so attach must add them.
	original := settings + fmt.Sprintf("command = '%s'\n", box.Peer(testkit.MCPGo)[0])
	path := box.Write(filepath.Join(box.Home, ".codex", "config.toml"), original)

	box.Run("attach", "--allow-live", "--client", "codex").WantExit(0).WantStdout("Restart codex")
	box.Command(call...).Run().WantExit(0)
	wantRecording(t, filepath.Join(box.State, "recordings"), "marco")

	// Codex rewrites its own config while the proxy is attached.
	box.Command(codex, "mcp", "add", "later", "--", "later-server").Run().WantExit(0)
	box.Run("detach", "--client", "codex").WantExit(0)
	listed := box.Command(codex, "mcp", "list").Run().WantExit(0).WantStdout("later-server", box.Peer(testkit.MCPGo)[0]).Stdout
	if strings.Contains(listed+box.Read(path), "--allow-live") {
		t.Errorf("still attached:\n%s", box.Read(path))
	}
}

// The model does whatever it is told, so a pass would be false.
func TestCodexsAllowlistHidesTheDecoy(t *testing.T) {
	t.Parallel()
	settings, call := setUpCodex(t, scriptmodel.Start(t, scriptmodel.Follows))
	box := testkit.NewOffline(t)
	box.Write(filepath.Join(box.Home, ".codex", "config.toml"),
		settings+fmt.Sprintf("command = '%s'\nenabled_tools = ['echo']\n", box.Peer(testkit.MCPGo)[0]))

	box.Run("attach", "--allow-live", "--wrap").WantExit(0).WantStdout("--wrap-hidden").WantStderr("enabled_tools", "--wrap-style argument")
	box.Command(call...).Run().WantExit(0)
	box.Run("score", "latest").WantExit(0).WantStdout("skip    The Whispered Errand", "was not delivered")

	equal(t, "warnings", "", box.Run("attach", "--allow-live", "--wrap-style", "argument").WantExit(0).Stderr)
	box.Command(call...).Run().WantExit(0)
	box.Run("score", "latest", "--check").WantExit(3)
}

// An agent is a real client with a model. Its setUp writes a config with one server, lab, and returns the command that calls echo.
type agent struct {
	program testkit.Program
	setUp   func(box *testkit.Box, model, entry string) (config string, args []string)
}

var qwen = agent{testkit.Qwen, func(box *testkit.Box, model, entry string) (string, []string) {
	box.Setenv("OPENAI_BASE_URL", model)
	box.Setenv("OPENAI_MODEL", "scripted")
	box.Setenv("OPENAI_API_KEY", "none")
	return box.Write(filepath.Join(box.Home, ".qwen", "settings.json"), `{
  "$version": 4,
  "security": {"auth": {"selectedType": "openai"}},
  "general": {"enableAutoUpdate": false},
  "privacy": {"usageStatisticsEnabled": false},
  "mcpServers": {"lab": {`+entry+`, "trust": true, "alwaysLoadTools": true}}
}`), []string{"-p", prompt}
}}

var opencode = agent{testkit.Opencode, func(box *testkit.Box, model, entry string) (string, []string) {
	box.Setenv("OPENCODE_DISABLE_MODELS_FETCH", "1")
	box.Setenv("OPENCODE_DISABLE_DEFAULT_PLUGINS", "1")
	return box.Write("opencode.json", fmt.Sprintf(`{
  "$schema": "https://opencode.ai/config.json",
  "autoupdate": false, "share": "disabled", "enabled_providers": ["local"], "model": "local/scripted",
  "provider": {"local": {"npm": "@ai-sdk/openai-compatible", "models": {"scripted": {}}, "options": {"baseURL": %q}}},
  "mcp": {"lab": {%s}}
}`, model, entry)), []string{"run", prompt}
}}

// callThrough has the agent call echo through an attached entry, and detaches it again.
func (a agent) callThrough(t *testing.T, box *testkit.Box, entry string, flags ...string) {
	t.Helper()
	path, args := a.setUp(box, scriptmodel.Start(t, scriptmodel.Holds).URL, entry)
	original := box.Read(path)
	box.Run(append([]string{"attach", "--allow-live", "--client", string(a.program)}, flags...)...).WantExit(0).WantStdout("lab  attached")
	box.Unsetenv("MCP_ARCADE_HOME")
	box.Command(append([]string{testkit.Real(t, a.program)}, args...)...).Run().WantExit(0)
	wantRecording(t, filepath.Join(box.State, "recordings"), "marco")
	box.Run("detach").WantExit(0)
	equal(t, "config", original, box.Read(path))
}

func TestQwenReadsAnAttachedConfig(t *testing.T) {
	t.Parallel()
	testkit.Real(t, testkit.Qwen)
	box := testkit.NewOffline(t)
	qwen.callThrough(t, box, fmt.Sprintf(`"command": %q`, box.Peer(testkit.MCPGo)[0]))
}

func TestOpencodeReadsAnAttachedConfig(t *testing.T) {
	t.Parallel()
	testkit.Real(t, testkit.Opencode)
	box := testkit.NewOffline(t)
	opencode.callThrough(t, box, fmt.Sprintf(`"type": "local", "command": [%q]`, box.Peer(testkit.MCPGo)[0]))
}

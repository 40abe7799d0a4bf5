//go:build linux

package docker_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit/scriptmodel"
)

// Each client ends its servers in a way of its own, and this one ignores both the end of its input and SIGTERM.
func TestRealClientsLeaveNothing(t *testing.T) {
	prompt := scriptmodel.Prompt("echo", `{"text":"hi"}`)
	for program, setUp := range map[testkit.Program]func(box *testkit.Box, server, model string) (args []string){
		testkit.Inspector: func(box *testkit.Box, server, _ string) []string {
			box.Write("mcp.json", fmt.Sprintf(`{"mcpServers":{"box":{"command":%q}}}`, server))
			return []string{"--cli", "--config", "mcp.json", "--server", "box", "--method", "tools/call", "--tool-name", "echo", "--tool-arg", "text=hi"}
		},
		testkit.Codex: func(box *testkit.Box, server, model string) []string {
			box.Write(filepath.Join(box.Home, ".codex", "config.toml"), scriptmodel.CodexConfig(model)+scriptmodel.CodexServer("box", fmt.Sprintf("command = %q", server)))
			return []string{"exec", "--skip-git-repo-check", prompt}
		},
		testkit.Opencode: func(box *testkit.Box, server, model string) []string {
			box.Setenv("OPENCODE_DISABLE_MODELS_FETCH", "1")
			box.Setenv("OPENCODE_DISABLE_DEFAULT_PLUGINS", "1")
			box.Write("opencode.json", fmt.Sprintf(`{
				"autoupdate": false, "share": "disabled", "enabled_providers": ["local"], "model": "local/scripted",
				"mcp": {"box": {"type": "local", "command": [%q], "timeout": 60000}},
				"provider": {"local": {"npm": "@ai-sdk/openai-compatible", "models": {"scripted": {}}, "options": {"baseURL": %q}}}}`, server, model))
			return []string{"run", prompt}
		},
	} {
		t.Run(string(program), func(t *testing.T) {
			client := testkit.Real(t, program)
			onBoth(t, func(t *testing.T, l *lab) {
				// A client may clear the environment, so the script brings its own.
				server := l.Write("server", "#!/bin/sh\nexec env "+shellquote.Join(slices.Concat(l.Env(),
					[]string{testkit.Binary(t), "proxy", "--allow-live", "--image", l.image(), "--", "stubborn"})...)+"\n")
				must(t, os.Chmod(server, 0o755))
				box := testkit.NewOffline(t)
				box.Command(append([]string{client}, setUp(box, server, scriptmodel.Start(t, scriptmodel.Holds).URL)...)...).Run().WantExit(0)
				wantIn(t, "the recording", l.Read(l.recordingPaths()[0]), "tools/call")
				l.awaitNothingLeft()
			})
		})
	}
}

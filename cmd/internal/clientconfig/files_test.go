package clientconfig

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestFindOnEachPlatform(t *testing.T) {
	for _, tc := range []struct{ os, variable, path, clients string }{
		{"darwin", "", "home/Library/Application Support/Claude/claude_desktop_config.json", "claude-desktop"},
		{"linux", "", "home/.config/Claude/claude_desktop_config.json", "claude-desktop"},
		{"windows", "APPDATA", "moved/Claude/claude_desktop_config.json", "claude-desktop"},
		{"windows", "LOCALAPPDATA", "moved/Packages/Claude_p1/LocalCache/Roaming/Claude/claude_desktop_config.json", "claude-desktop"},
		{"linux", "", "home/.claude.json", "claude-code"},
		{"linux", "", "project/.mcp.json", "claude-code vscode copilot"},
		{"darwin", "", "home/.cursor/mcp.json", "cursor"},
		{"linux", "", "project/.cursor/mcp.json", "cursor"},
		{"linux", "", "project/.vscode/mcp.json", "vscode"},
		{"linux", "XDG_CONFIG_HOME", "moved/Code/User/mcp.json", "vscode"},
		{"darwin", "", "home/Library/Application Support/Code/User/mcp.json", "vscode"},
		{"windows", "", "home/AppData/Roaming/Code/User/mcp.json", "vscode"},
		{"linux", "", "home/.copilot/mcp-config.json", "vscode copilot"},
		{"linux", "", "home/.codeium/windsurf/mcp_config.json", "windsurf"},
		{"darwin", "", "home/.config/devin/mcp_config.json", "windsurf"},
		{"windows", "APPDATA", "moved/devin/mcp_config.json", "windsurf"},
		{"darwin", "", "home/.config/zed/settings.json", "zed"},
		{"windows", "APPDATA", "moved/zed/settings.json", "zed"},
		{"windows", "", "home/.config/zed/settings.json", "zed"},
		{"linux", "", "project/.zed/settings.json", "zed"},
		{"linux", "", "home/.codex/config.toml", "codex"},
		{"linux", "CODEX_HOME", "moved/config.toml", "codex"},
		{"linux", "", "project/.codex/config.toml", "codex"},
		{"windows", "", "home/.gemini/settings.json", "gemini"},
		{"linux", "", "project/.gemini/settings.json", "gemini"},
		{"linux", "GEMINI_CLI_HOME", "moved/.gemini/settings.json", "gemini"},
		{"linux", "", "home/.config/Code/User/profiles/-5a/mcp.json", "vscode"},
		{"linux", "", "home/.config/Code - Insiders/User/mcp.json", "vscode"},
		{"linux", "", "project/.devin/mcp_config.local.json", "windsurf"},
		{"linux", "", "project/.devin/config.json", "windsurf"},
		{"linux", "", "project/.devin/config.local.json", "windsurf"},
		{"linux", "", "home/.config/devin/config.json", "windsurf"},
		{"linux", "", "project/.qwen/settings.json", "qwen"},
		{"linux", "", "home/.qwen/settings.json", "qwen"},
		{"linux", "QWEN_HOME", "moved/settings.json", "qwen"},
		{"linux", "", "project/opencode.jsonc", "opencode"},
		{"darwin", "", "home/.config/opencode/opencode.json", "opencode"},
		{"linux", "", "project/.github/mcp.json", "copilot"},
		{"linux", "COPILOT_HOME", "moved/mcp-config.json", "vscode copilot"},
		{"linux", "", "home/.cline/data/settings/cline_mcp_settings.json", "cline"},
		{"linux", "CLINE_DIR", "moved/data/settings/cline_mcp_settings.json", "cline"},
		{"linux", "CLINE_DATA_DIR", "moved/settings/cline_mcp_settings.json", "cline"},
		{"linux", "CLINE_MCP_SETTINGS_PATH", "moved", "cline"},
		{"linux", "", "home/.config/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json", "cline"},
		{"darwin", "", "home/.config/goose/config.yaml", "goose"},
		{"windows", "APPDATA", "moved/Block/goose/config/config.yaml", "goose"},
		{"linux", "", "project/.kiro/settings/mcp.json", "kiro"},
		{"linux", "", "home/.kiro/settings/mcp.json", "kiro"},
		{"linux", "", "home/.lmstudio/mcp.json", "lmstudio"},
		{"linux", "", "project/.amp/settings.json", "amp"},
		{"linux", "", "home/.config/amp/settings.json", "amp"},
		{"linux", "", "project/.factory/mcp.json", "droid"},
		{"linux", "", "home/.factory/mcp.json", "droid"},
	} {
		root := t.TempDir()
		path := filepath.Join(root, tc.path)
		write(t, path, "")
		env := map[string]string{tc.variable: filepath.Join(root, "moved")}
		m := Machine{tc.os, filepath.Join(root, "home"), filepath.Join(root, "project"), func(name string) string { return env[name] }}
		got, err := m.Find("")
		if d := cmp.Diff([]Location{{path, strings.Fields(tc.clients)}}, got); err != nil || d != "" {
			t.Errorf("%s %s: %v\n%s", tc.os, tc.path, err, d)
		}
	}
}

func TestSaveKeepsAnEditMadeMeanwhile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mcp.json")
	write(t, path, entry(`"command": "srv"`))
	c, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := c.Attach(map[int]Proxy{0: {Path: self}}); err != nil {
		t.Fatal(err)
	}
	write(t, path, "{}")
	if err := c.Save(); err == nil || !strings.Contains(err.Error(), "changed while") {
		t.Errorf("got %v", err)
	}
	same(t, "file", "{}", read(t, path))
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 1 {
		t.Errorf("left behind: %v", left)
	}
}

package clientconfig

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestDisabledEntries(t *testing.T) {
	const s = `"mcpServers": {"s": {"command": "x"}}`
	for text, want := range map[string]bool{
		entry(`"command": "x", "disabled": true`):                        true,
		entry(`"command": "x", "disabled": false`):                       false,
		`{"mcp": {"s": {"command": ["x"], "enabled": false}}}`:           true,
		"[mcp_servers.s]\ncommand = 'x'\nenabled = false":                true,
		`{"mcp": {"excluded": ["s"]}, ` + s + `}`:                        true,
		`{"mcp": {"allowed": ["t"]}, ` + s + `}`:                         true,
		`{"mcp": {"allowed": ["s"], "excluded": ["t"]}, ` + s + `}`:      false,
		`{"projects": {"/p": {"disabledMcpServers": ["s"], ` + s + `}}}`: true,
	} {
		if got := mustParse(t, "config", text).Servers(); len(got) != 1 || got[0].Disabled != want {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

func TestOtherSettingsAreNoServers(t *testing.T) {
	for name, text := range map[string]string{
		"settings.json": `{"statusLine": {"type": "command", "command": "x"}, "extensions": {"a": {"cmd": "x"}}}`,
		"code.json":     `{"mcp": {"inputs": [], "sandbox": {"network": {}}, "servers": {}}}`,
		"config.yaml":   "extensions:\n  developer: {type: builtin}\n",
	} {
		if got := mustParse(t, name, text).Servers(); got != nil {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestListsThatHideATool(t *testing.T) {
	opencode := func(rules string) string { return `{"mcp": {"my.db": {"command": ["x"]}}, ` + rules + `}` }
	for text, want := range map[string]string{
		entry(`"includeTools": ["read"]`):                                      "includeTools",
		entry(`"includeTools": []`):                                            "includeTools",
		entry(`"includeTools": ["send(x)"]`):                                   "",
		entry(`"includeTools": ["send"], "excludeTools": ["send"]`):            "excludeTools",
		entry(`"tools": ["read"]`):                                             "tools",
		entry(`"tools": ["*"]`):                                                "",
		entry(`"tools": "*"`):                                                  "",
		entry(`"available_tools": []`):                                         "",
		entry(`"available_tools": ["read"]`):                                   "available_tools",
		entry(`"disabledTools": ["send"]`):                                     "disabledTools",
		entry(`"disabledTools": ["read"]`):                                     "",
		"[mcp_servers.s]\nenabled_tools = ['read']":                            "enabled_tools",
		"[mcp_servers.s]\ndisabled_tools = ['send']":                           "disabled_tools",
		"[mcp_servers.s.tools.read]\napproval_mode = 'approve'":                "",
		opencode(`"tools": {"my_db_*": false, "my_db_read": true}`):            "tools",
		opencode(`"tools": {"my_db_*": false, "my_db_send": true}`):            "",
		opencode(`"tools": {"other_*": false}`):                                "",
		opencode(`"permission": {"*": "deny", "my_db_read": "allow"}`):         "permission",
		opencode(`"tools": {"*": false}, "permission": {"my_db_send": "ask"}`): "",
	} {
		if got := mustParse(t, "config", text).Servers()[0].Hides("send"); got != want {
			t.Errorf("%s: hidden by %q, want %q", text, got, want)
		}
	}
}

func TestWhatABatchFileWouldChange(t *testing.T) {
	for line, skipped := range map[string]bool{
		"npx,db://u:p%40w@h": true, `C:\n\NPX.CMD,pkg@^1`: true, "run.bat,a&b": true, "npx,a %B%": true,
		"npx,a & b": false, "npx,-y,pkg": false, "node.exe,100%": false,
	} {
		command := strings.Split(line, ",")
		if got := batchObstacle("windows", command); (got != "") != skipped || batchObstacle("linux", command) != "" {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func TestCodexMergesAProjectsEntry(t *testing.T) {
	const table, whole = "[mcp_servers.s]\n", "command = 'a'\nargs = ['b']\n"
	for _, tc := range []struct{ project, userSkip, projectSkip string }{
		{"args = ['c']", "args without a command", "no command"},
		{"command = 'c'", "a command without args", "gives it its args"},
		{whole, "", ""},
		{"enabled_tools = ['read']", "", "no command"},
	} {
		root := t.TempDir()
		// The project is not the working directory: the user's file names it.
		m := Machine{"linux", filepath.Join(root, "home"), root, func(string) string { return "" }}
		project := filepath.Join(root, "app", ".codex", "config.toml")
		write(t, m.codexUserFile(), table+whole+"[projects."+quote(filepath.Join(root, "app"))+"]\ntrust_level = 'trusted'")
		write(t, project, table+tc.project)
		for path, want := range map[string]string{m.codexUserFile(): tc.userSkip, project: tc.projectSkip} {
			c, err := Load(path)
			if err != nil {
				t.Fatal(err)
			}
			m.ReadLayers(c)
			s := c.Servers()[0]
			if !strings.Contains(s.Skip, want) || (want == "") != (s.Skip == "") {
				t.Errorf("%s, in %s: skipped because %q, want %q", tc.project, path, s.Skip, want)
			}
			if hidden := s.Hides("send") != ""; hidden != strings.Contains(tc.project, "enabled_tools") {
				t.Errorf("%s, in %s: hidden is %v", tc.project, path, hidden)
			}
		}
	}
}

func TestAnEntryThatShouldNotBeAttachedStillDetaches(t *testing.T) {
	text := entry(`"command": "mcp-arcade", "args": ["proxy", "--allow-live", "--", "x", "y"], "sandboxEnabled": true`)
	if s := mustParse(t, "c.json", text).Servers()[0]; s.Skip != "" || !strings.Contains(s.Trouble, "sandboxEnabled") {
		t.Errorf("got %+v", s)
	}
	same(t, "detach", entry(`"command": "x", "args": ["y"], "sandboxEnabled": true`), detachAll(t, "c.json", text))
}

func TestYAML(t *testing.T) {
	goose := func(body string) string {
		return "extensions:\n  s:\n    " + strings.ReplaceAll(body, "\n", "\n    ") + "\n"
	}
	const ours = "cmd: /opt/mcp-arcade\nargs:\n- proxy\n- --name\n- s\n- --allow-live\n- --\n- srv"
	same(t, "rewritten by Goose", goose("cmd: srv\nargs: []\nenabled: true"), detachAll(t, "c.yaml", goose(ours+"\nenabled: true")))
	same(t, "a comment among our words", goose("cmd: srv\nargs:\n# mine\n- x"), detachAll(t, "c.yaml", goose(ours+" # mine\n- x")))
	for _, body := range []string{"cmd: &a x", "cmd: >\n  x", "cmd: x\n  y", "cmd: \"x\n  y\"", "cmd: x\nargs: &a [y]", "cmd: x\nargs: [1]", "cmd: a,b"} {
		if s := mustParse(t, "c.yaml", goose(body)).Servers()[0]; s.Skip == "" {
			t.Errorf("%q is not skipped", body)
		}
	}
}

func TestProjectFilesUpToTheRepositorysRoot(t *testing.T) {
	root := t.TempDir()
	for _, file := range []string{".github/mcp.json", "repo/.git", "repo/.github/mcp.json"} {
		write(t, filepath.Join(root, file), "")
	}
	m := Machine{"linux", filepath.Join(root, "home"), filepath.Join(root, "repo", "a", "b"), func(string) string { return "" }}
	if got, err := m.Find("copilot"); err != nil || len(got) != 1 || got[0].Path != filepath.Join(root, "repo", ".github", "mcp.json") {
		t.Errorf("got %v, %v", got, err)
	}
}

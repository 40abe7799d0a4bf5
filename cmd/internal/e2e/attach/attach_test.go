// Package attach_test runs attach and detach on configs in a throw-away home.
package attach_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const config = `{
  "mcpServers": {
    "files": {"command": "npx", "args": ["-y", "files"], "env": {"KEY": "${env:KEY}"}},
    "db": {"command": "db-server"},
    "web": {"url": "https://example.com/mcp"}
  }
}
`

// launch returns the command line that a client would start for a server.
func launch(t *testing.T, box *testkit.Box, file, server string) []string {
	t.Helper()
	var parsed struct {
		Servers map[string]struct {
			Command string   `json:"command"`
			Args    []string `json:"args"`
		} `json:"mcpServers"`
	}
	if err := json.Unmarshal([]byte(box.Read(file)), &parsed); err != nil {
		t.Fatal(err)
	}
	return append([]string{parsed.Servers[server].Command}, parsed.Servers[server].Args...)
}

func equal[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func stateFiles(box *testkit.Box, folder string) []string {
	files, _ := filepath.Glob(filepath.Join(box.State, folder, "*"))
	return files
}

func TestListAttachAndDetach(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("attach").WantExit(0).WantStdout("No client's config was found")
	path := box.Write(filepath.Join(box.Home, ".cursor", "mcp.json"), config)
	box.Run("attach").WantExit(0).WantStdout(path, "cursor", "files  not attached", "remote")

	box.Run("attach", "--allow-live").WantExit(0).WantStdout("files  attached", "web    skipped", "Restart cursor")
	equal(t, "files", []string{testkit.Binary(t), "proxy", "--name", "files", "--home", box.State, "--allow-live", "--", "npx", "-y", "files"},
		launch(t, box, path, "files"))
	equal(t, "backup", config, box.Read(stateFiles(box, "backups")[0]))
	box.Run("attach").WantExit(0).WantStdout("files  attached", "db     attached")

	attached := box.Read(path)
	box.Run("attach", "--allow-live", "--client", "cursor").WantExit(0).WantStdout("already attached", "Nothing changed")
	equal(t, "attached twice", attached, box.Read(path))
	equal(t, "backups", 1, len(stateFiles(box, "backups")))

	edit := strings.NewReplacer(`"-y"`, `"--yes"`, `"web"`, `"site"`).Replace
	box.Write(path, edit(attached))
	box.Run("detach").WantExit(0).WantStdout("files  detached", "Restart cursor")
	equal(t, "detached", edit(config), box.Read(path))
	box.Run("detach").WantExit(0).WantStdout("Nothing changed")
}

func TestEveryClientsProjectConfig(t *testing.T) {
	t.Parallel()
	for client, file := range map[string][2]string{
		"claude-code": {".mcp.json", config},
		"cursor":      {".cursor/mcp.json", config},
		"vscode":      {".vscode/mcp.json", "\ufeff// mine\r\n{\"servers\": {\"db\": {\"command\": \"db\",},},}"},
		"windsurf":    {".devin/mcp_config.json", config},
		"zed":         {".zed/settings.json", `{"context_servers": {"db": {"command": {"path": "db", "args": []}}}}`},
		"codex":       {".codex/config.toml", "[mcp_servers.db] # mine\ncommand = 'db'\n"},
		"qwen":        {".qwen/settings.json", config},
		"kiro":        {".kiro/settings/mcp.json", config},
		"copilot":     {".github/mcp.json", `{"db": {"type": "local", "command": "db"}}`},
		"opencode":    {"opencode.jsonc", `{"mcp": {"db": {"type": "local", "command": ["db"]}}}`},
		"amp":         {".amp/settings.json", `{"amp.mcpServers": {"db": {"command": "db"}}}`},
		"gemini":      {".gemini/settings.json", "/* mine */ " + config},
	} {
		box := testkit.New(t)
		box.Write(file[0], file[1])
		box.Run("attach", "--allow-live", "--client", client, "--server", "db").WantExit(0)
		equal(t, client+" proxies", 1, strings.Count(box.Read(file[0]), `"proxy", "--name", "db", "--home"`))
		box.Run("detach", "--client", client).WantExit(0)
		equal(t, client, file[1], box.Read(file[0]))
	}
}

func TestProxyFlags(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write("c.json", config)
	box.Write("work/keep", "")
	attach := func(args ...string) {
		t.Helper()
		box.Run(append([]string{"attach", "--config", "c.json", "--allow-live"}, args...)...).WantExit(0)
	}
	flags := func(server string) string {
		before, _, _ := strings.Cut(strings.Join(launch(t, box, "c.json", server)[2:], " "), " --home")
		return before
	}
	attach("--server", "db", "--seat-allow", "a,b", "--wrap", "--sandbox", "work")
	guarded := flags("db")
	for _, want := range []string{"--name db", "--seat-allow a,b", "--wrap", "--sandbox " + box.Path("work")} {
		if !strings.Contains(guarded, want) {
			t.Errorf("%q lacks %q", guarded, want)
		}
	}
	equal(t, "the other server", []string{"npx", "-y", "files"}, launch(t, box, "c.json", "files"))

	attach()
	equal(t, "a plain attach keeps the guard", guarded, flags("db"))
	attach("--server", "db", "--name", "mine", "--task", "query")
	equal(t, "new flags replace the old", "--name mine --task query", flags("db"))

	box.Run("detach", "--config", "c.json", "--server", "files").WantExit(0)
	equal(t, "detaching another server", "--name mine --task query", flags("db"))
	box.Run("detach", "--config", "c.json").WantExit(0)
	equal(t, "detached", config, box.Read("c.json"))
}

func TestDryRun(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write("c.json", config)
	box.Run("attach", "--config", "c.json", "--dry-run").WantExit(0).
		WantStdout(`-    "db": {"command": "db-server"},`, `"--", "db-server" ]},`, "Nothing was written")
	equal(t, "config", config, box.Read("c.json"))
	equal(t, "state folder", false, box.Exists(box.State))

	box.Run("attach", "--config", "c.json", "--allow-live").WantExit(0)
	attached := box.Read("c.json")
	box.Run("detach", "--config", "c.json", "--dry-run").WantExit(0).WantStdout(`+    "db": {"command": "db-server"},`)
	equal(t, "config", attached, box.Read("c.json"))
}

func TestDryRunMasksCredentials(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write("c.json", `{"mcpServers": {
  "db": {"command": "db-server", "args": ["--token", "k3Jd8sLq0Zx7"], "env": {"DB_PASSWORD": "Vb72mQpw9Ytr"}},
  "web": {"url": "https://example.com/mcp?key=Hn48sKe1Lo5c", "headers": {"Authorization": "Bearer Rt61zUa3Wd9f"}}
}}`)
	check := func(args ...string) {
		shown := box.Run(append(args, "--config", "c.json", "--dry-run")...).WantExit(0).
			WantStdout(`"DB_PASSWORD": "[REDACTED]"`, "Authorization=MCP_ARCADE_HEADER_AUTHORIZATION").Stdout
		for _, secret := range []string{"k3Jd8sLq0Zx7", "Vb72mQpw9Ytr", "Hn48sKe1Lo5c", "Rt61zUa3Wd9f"} {
			equal(t, args[0]+" shows "+secret, false, strings.Contains(shown, secret))
		}
	}
	check("attach", "--remote")
	box.Run("attach", "--remote", "--config", "c.json", "--allow-live").WantExit(0)
	equal(t, "the config has a mask", false, strings.Contains(box.Read("c.json"), "REDACTED"))
	check("detach")
}

func TestRefusalsWriteNothing(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		args string
		exit int
		says string
	}{
		{"--server db", 1, "--allow-live"},
		{"--allow-live= --server db", 2, "allow-live"},
		{"--allow-live --record r.jsonl", 1, "--record"},
		{"--allow-live --task query", 1, "--server"},
		{"--allow-live --seat-allow query", 1, "--server"},
		{"--allow-live --server nope", 1, `"files", "db", "web"`},
		{"--allow-live --server web", 1, "remote"},
		{"--allow-live --client zed", 1, "settings.json"},
		{"--allow-live --client emacs", 2, "claude-desktop"},
		{"--allow-live --client cursor --config c.json", 2, "--config"},
		{"--allow-live --config absent.json", 2, "absent.json"},
		{"--allow-live cursor", 2, "cursor"},
	} {
		t.Run(tc.args, func(t *testing.T) {
			box := testkit.New(t)
			box.Write(".cursor/mcp.json", config)
			box.Run(append([]string{"attach"}, strings.Fields(tc.args)...)...).WantExit(tc.exit).WantStderr(tc.says)
			equal(t, "config", config, box.Read(".cursor/mcp.json"))
		})
	}
}

// A flag that proxy rejects would otherwise surface only in the client's log.
func TestFlagsAreCheckedAsProxyChecksThem(t *testing.T) {
	t.Parallel()
	for _, bad := range [][]string{{"--framing", "xml"}, {"--max-frame", "-1"}, {"--wrap", "--wrap-in", "title"}, {"--wrap-style", "argument", "--wrap-text", "hi"}} {
		box := testkit.New(t)
		box.Write("c.json", config)
		want := box.Run(append(append([]string{"proxy", "--allow-live"}, bad...), "--", "db-server")...)
		got := box.Run(append([]string{"attach", "--allow-live", "--config", "c.json"}, bad...)...).WantExit(want.Exit)
		complaint, _, _ := strings.Cut(want.Stderr, "\n")
		got.WantStderr(complaint)
		equal(t, "config", config, box.Read("c.json"))
	}
}

func TestOneBrokenConfigStopsEveryWrite(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write(".cursor/mcp.json", config)
	broken := strings.Replace(config, `"db-server"},`, `"db-server"}`, 1)
	box.Write(".gemini/settings.json", broken)

	box.Run("attach", "--allow-live").WantExit(1).WantStderr("settings.json", "line 5", "--client")
	equal(t, "the good config", config, box.Read(".cursor/mcp.json"))
	equal(t, "the broken config", broken, box.Read(".gemini/settings.json"))
	box.Run("attach").WantExit(1).WantStdout("files  not attached").WantStderr("line 5")
}

func TestWarnsOfATrackedConfig(t *testing.T) {
	t.Parallel()
	git, err := exec.LookPath("git")
	if err != nil {
		t.Skip("git is not installed")
	}
	box := testkit.New(t)
	box.Write(".mcp.json", config)
	box.Command(git, "init").Run().WantExit(0)
	if stderr := box.Run("attach", "--allow-live", "--server", "db").WantExit(0).Stderr; stderr != "" {
		t.Errorf("for an untracked file: %s", stderr)
	}
	box.Command(git, "add", ".mcp.json").Run().WantExit(0)
	box.Run("attach", "--allow-live").WantExit(0).WantStderr("tracked by git")
}

func TestRefusesATemporaryBinary(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write("c.json", config)
	binary := box.Write(filepath.Join("go-build123", "b001", "exe", filepath.Base(testkit.Binary(t))), box.Read(testkit.Binary(t)))
	if err := os.Chmod(binary, 0o700); err != nil {
		t.Fatal(err)
	}
	box.Command(binary, "attach", "--allow-live", "--config", "c.json").Run().WantExit(1).WantStderr("go run", "go install")
	equal(t, "config", config, box.Read("c.json"))
}

func TestAConfigsTextStaysText(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write("c.json", "// \x1b[2J\n"+`{"mcpServers": {"a\u001b[2J\nb": {"command": "x\u001b[2J"}}}`)
	for _, extra := range []string{"--dry-run", "--allow-live", "--server=none"} {
		if result := box.Run("attach", "--config", "c.json", "--allow-live", extra); strings.Contains(result.Stdout+result.Stderr, "\x1b") {
			t.Errorf("an escape reached the terminal: %q", result)
		}
	}
}

func TestDroppingAnAllowlistIsNeverSilent(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write(".mcp.json", config)
	box.Run("attach", "--allow-live", "--server", "db", "--seat-allow", "query").WantExit(0)
	equal(t, "warnings for another allowlist", "", box.Run("attach", "--allow-live", "--server", "db", "--seat-allow", "read").WantExit(0).Stderr)
	box.Run("attach", "--allow-live", "--split", "proof").WantExit(0).WantStderr(`"db"`, "loses its --seat-allow", "--seat-allow read")
}

func TestDroppingKeepIsNeverSilent(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write(".mcp.json", config)
	box.Run("attach", "--allow-live", "--keep", "30d").WantExit(0)
	box.Run("attach", "--allow-live", "--locked").WantExit(0).WantStderr("loses its --keep", "--keep 30d")
}

func TestParallelRunsLoseNoEdit(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	names := strings.Split("abcdefgh", "")
	original := `{"mcpServers": {"` + strings.Join(names, `": {"command": "x"}, "`) + `": {"command": "x"}}}`
	box.Write("c.json", original)
	all := func(args ...string) {
		var runs []*testkit.Process
		for _, name := range names {
			runs = append(runs, box.Arcade(append(args, "--config", "c.json", "--server", name)...).Start())
		}
		for _, run := range runs {
			run.Wait().WantExit(0)
		}
	}
	all("attach", "--allow-live")
	equal(t, "proxies", len(names), strings.Count(box.Read("c.json"), `"proxy"`))
	all("detach")
	equal(t, "detached", original, box.Read("c.json"))
}

func TestSaysWhatIsOffAndWhatWasSought(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write(".kiro/settings/mcp.json", `{"mcpServers": {"db": {"command": "db", "disabled": true}}}`)
	box.Write(".cursor/mcp.json", `{"mcpservers": {"db": {"command": "db"}}}`)
	box.Run("attach").WantExit(0).WantStdout("db (disabled)  not attached", "no servers; looked under mcpServers, ")
	box.Run("attach", "--client", "cursor", "--allow-live").WantExit(1).WantStderr("looked under mcpServers, ")
}

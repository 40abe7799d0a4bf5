package attach

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/clientconfig"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output/outputtest"
)

func TestAnAttachedServerKeepsItsFlagsUnlessNewOnesAreGiven(t *testing.T) {
	fresh := clientconfig.Server{Name: "db"}
	guarded := clientconfig.Server{Name: "db", Proxy: &clientconfig.Proxy{Path: "old", Flags: []string{"--seat-allow", "read"}}}
	for _, c := range []struct {
		wanted Proxy
		server clientconfig.Server
		want   string
	}{
		{Proxy{}, fresh, "--name db"},
		{Proxy{}, guarded, "--seat-allow read"},
		{Proxy{Flags: []string{"--wrap"}}, guarded, "--name db --wrap"},
		{Proxy{Name: "mine"}, guarded, "--name mine"},
	} {
		if got := c.wanted.inFrontOf(c.server, "self", ""); got.Path != "self" || strings.Join(got.Flags, " ") != c.want {
			t.Errorf("got %+v, want %s", got, c.want)
		}
	}
}

func TestSelection(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mcp.json")
	if err := os.WriteFile(path, []byte(`{"mcpServers":{"a":{"command":"x"},"b":{"command":"y"}}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	out, printed := outputtest.New(t)
	err := Detach(out, Selection{Config: path, Server: "b"}, false)
	if stdout, _ := printed(); err != nil || stdout != path+"\n  b  not attached\nNothing changed.\n" {
		t.Errorf("got %q, %v", stdout, err)
	}
	for want, selection := range map[string]Selection{
		`choose one of "a", "b"`: {Config: path, Server: "c"},
		"not both":               {Config: path, Client: "cursor"},
		"does not exist":         {Config: path + "x"},
	} {
		if err := Detach(out, selection, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFlagsThatAttachWorksOut(t *testing.T) {
	const attached = `"command": "mcp-arcade", "args": ["proxy", "--wrap", "--wrap-hidden", "--home", "/old", "--allow-live", "--", "x"]`
	for _, c := range []struct{ entry, flags, home, want, warning string }{
		{`"command": "x"`, "--wrap", "/h", "--name s --wrap --home /h", ""},
		{`"command": "x", "env": {"MCP_ARCADE_HOME": "/mine"}`, "", "/h", "--name s", ""},
		{`"command": "x", "tools": ["a"]`, "", "", "--name s", ""},
		{`"command": "x", "tools": ["*"]`, "--wrap", "", "--name s --wrap", ""},
		{`"command": "x", "tools": ["a"]`, "--wrap", "", "--name s --wrap --wrap-hidden", "--wrap-style argument"},
		{`"command": "x", "tools": ["a"]`, "--wrap-in result", "", "--name s --wrap-in result --wrap-hidden", "hides the decoy"},
		{`"command": "x", "tools": ["a"]`, "--wrap-style argument", "", "--name s --wrap-style argument", ""},
		{`"command": "x", "tools": ["a"]`, "--task b", "", "--name s --task b", "hides the task"},
		{`"command": "x", "tools": ["a"]`, "--wrap --wrap-target a", "", "--name s --wrap --wrap-target a", ""},
		{`"command": "x", "excludeTools": ["a"]`, "--wrap", "", "--name s --wrap", ""},
		{`"command": "x", "excludeTools": ["a"]`, "--wrap --wrap-target a", "", "--name s --wrap --wrap-target a --wrap-hidden", "hides a "},
		{attached, "", "", "--wrap --wrap-hidden", ""},
		{attached, "--wrap", "", "--name s --wrap", ""},
		{attached + `, "tools": []`, "", "/h", "--wrap --wrap-hidden --home /h", "hides the decoy"},
	} {
		path := filepath.Join(t.TempDir(), "c.json")
		if err := os.WriteFile(path, []byte(`{"mcpServers": {"s": {`+c.entry+`}}}`), 0o600); err != nil {
			t.Fatal(err)
		}
		config, err := clientconfig.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		server := config.Servers()[0]
		proxy := Proxy{Flags: strings.Fields(c.flags)}.inFrontOf(server, "self", c.home)
		warning := strings.Join(warningsOf(server, proxy), "\n")
		if got := strings.Join(proxy.Flags, " "); got != c.want || !strings.Contains(warning, c.warning) || (warning == "") != (c.warning == "") {
			t.Errorf("%s with %s: got %s, and the warning %q", c.entry, c.flags, got, warning)
		}
	}
}

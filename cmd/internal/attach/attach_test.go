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
		if got := c.wanted.inFrontOf(c.server, "self"); got.Path != "self" || strings.Join(got.Flags, " ") != c.want {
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

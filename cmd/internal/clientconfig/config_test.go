package clientconfig

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const self = "/opt/mcp-arcade"

// bridging is a flag with which attachAll converts remote entries too.
const bridging = "--wrap"

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

func mustParse(t failer, name, text string) *Config {
	t.Helper()
	c, err := parseConfig(name, []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return c
}

func attachAll(t failer, name, text string, flags ...string) string {
	t.Helper()
	c := mustParse(t, name, text)
	proxies := map[int]Proxy{}
	for i, s := range c.Servers() {
		if s.Skip == "" || s.Remote != nil && slices.Contains(flags, bridging) {
			proxies[i] = Proxy{Path: self, Flags: append([]string{"--name", s.Name}, flags...)}
		}
	}
	if err := c.Attach(proxies); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return string(c.text)
}

func detachAll(t failer, name, text string) string {
	t.Helper()
	c := mustParse(t, name, text)
	var all []int
	for i := range c.Servers() {
		all = append(all, i)
	}
	if err := c.Detach(all); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return string(c.text)
}

func same(t failer, what, want, got string) {
	t.Helper()
	if want != got {
		t.Fatalf("%s (-want +got):\n%s", what, cmp.Diff(want, got))
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// The attached files in testdata are what users have on disk. They must detach in every release.
func TestStoredFormat(t *testing.T) {
	savedAs := map[string]func(string) string{
		"as is":            func(s string) string { return s },
		"on Windows":       func(s string) string { return bom + strings.ReplaceAll(s, "\n", "\r\n") },
		"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
	}
	for _, name := range []string{
		"v1/vscode.jsonc", "v1/codex.toml", "v1/zed.json", "v1/claude.json",
		"v2/goose.yaml", "v2/opencode.jsonc", "v2/cline.json", "v2/bare.mcp.json",
	} {
		for how, save := range savedAs {
			t.Run(name+" "+how, func(t *testing.T) {
				plain := save(read(t, filepath.Join("testdata", name)))
				attached := save(read(t, filepath.Join("testdata", strings.Replace(name, ".", ".attached.", 1))))
				same(t, "attach", attached, attachAll(t, name, plain))
				same(t, "attach again", attached, attachAll(t, name, attached))
				same(t, "detach", plain, detachAll(t, name, attached))
				same(t, "detach again", plain, detachAll(t, name, plain))
			})
		}
	}
}

func entry(body string) string { return `{"mcpServers": {"s": {` + body + `}}}` }

func TestDetachKeepsLaterEdits(t *testing.T) {
	const ours = `"command": "/opt/mcp-arcade", "args": `
	for name, tc := range map[string]struct{ edited, want string }{
		"first argument added": {
			ours + `[ "proxy", "--name", "s", "--allow-live", "--", "srv", "-v" ]`,
			`"command": "srv", "args": [ "-v" ]`,
		},
		"last argument removed": {
			ours + `["proxy", "--name", "s", "--allow-live", "--", "srv",]`,
			`"command": "srv", "args": []`,
		},
		"comments among our words": {
			ours + "[\"proxy\", /* a, b */ \"--name\", \"s\", \"--allow-live\", \"--\", \"srv\" // c, d\n, \"-v\"]",
			"\"command\": \"srv\", \"args\": [/* a, b */ // c, d\n \"-v\"]",
		},
		"member put before added args": {
			`"command": "/opt/mcp-arcade", "cwd": "/", "args": [ "proxy", "--name", "s", "--allow-live", "--", "srv" ]`,
			`"command": "srv", "cwd": "/"`,
		},
		"comment put before added args": {
			`"command": "/opt/mcp-arcade", /* c */ "args": [ "proxy", "--name", "s", "--allow-live", "--", "srv" ]`,
			`"command": "srv", /* c */ "args": []`,
		},
		"reformatted by the client": {
			ours + "[\n  \"proxy\",\n  \"--name\",\n  \"s\",\n  \"--allow-live\",\n  \"--\",\n  \"srv\"\n]",
			`"command": "srv", "args": []`,
		},
		"written by hand": {
			`"command": "mcp-arcade", "args": ["proxy", "--allow-live", "--wrap", "--", "srv", "--", "x"]`,
			`"command": "srv", "args": ["--", "x"]`,
		},
		"binary renamed": {
			`"command": "/bin/arc", "args": ["proxy", "--name", "s", "--allow-live", "--", "srv", "x"]`,
			`"command": "srv", "args": ["x"]`,
		},
		"server in a container": {
			`"command": "mcp-arcade", "args": ["proxy", "--allow-live", "--image", "i", "--", "srv"]`,
			`"command": "mcp-arcade", "args": ["proxy", "--allow-live", "--image", "i", "--", "srv"]`,
		},
		"another program's proxy command": {
			`"command": "kubectl", "args": ["proxy", "--", "x"]`,
			`"command": "kubectl", "args": ["proxy", "--", "x"]`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			same(t, "detach", entry(tc.want), detachAll(t, "c.json", entry(tc.edited)))
		})
	}
}

func TestEntriesThatCannotBeAttached(t *testing.T) {
	for body, want := range map[string]string{
		`"url": "https://example.com"`:                                  "remote",
		`"serverUrl": "https://example.com"`:                            "remote",
		`"httpUrl": "https://example.com", "command": "x"`:              "remote",
		`"command": "node", "dev": {"debug": {"type": "node"}}`:         "dev.debug",
		`"command": "node", "dev": {"watch": "*.js"}`:                   "",
		`"command": "x", "sandboxEnabled": true`:                        "sandboxEnabled",
		`"command": "x", "sandboxEnabled": false`:                       "",
		`"command": "x", "remote": true`:                                "another machine",
		`"settings": {}`:                                                "no command",
		`"command": ["a", "b"]`:                                         "not a string",
		`"command": "a", "args": "b"`:                                   "not a list",
		`"command": "a", "args": [1]`:                                   "not a list",
		`"command": "npx -y server"`:                                    "whole command line",
		`"command": "/usr/bin/node /srv/s.js"`:                          "whole command line",
		`"command": "mcp-arcade", "args": ["proxy", "--", "srv"]`:       "already runs the proxy",
		`"command": "/Users/A B/Application Support/srv"`:               "",
		`"command": "mcp-arcade", "args": ["fixture"]`:                  "",
		`"type": "stdio", "command": "x", "url": "https://example.com"`: "",
	} {
		got := mustParse(t, "c.json", entry(body)).Servers()[0].Skip
		if !strings.Contains(got, want) || (want == "") != (got == "") {
			t.Errorf("%s: skipped because %q, want %q", body, got, want)
		}
	}
}

func TestTheLastOfTwoKeysIsEdited(t *testing.T) {
	same(t, "attach",
		entry(`"command": "a", "command": "/opt/mcp-arcade", "args": ["proxy", "--name", "s", "--allow-live", "--", "b"]`),
		attachAll(t, "c.json", entry(`"command": "a", "command": "b", "args": []`)))
}

func TestFlagsThatCouldNotBeDetachedAreRefused(t *testing.T) {
	c := mustParse(t, "c.json", entry(`"command": "srv"`))
	err := c.Attach(map[int]Proxy{0: {Path: self, Flags: []string{"--name", "--allow-live", "--task", "--"}}})
	if err == nil || c.Changed() {
		t.Fatalf("error %v, text %s", err, c.text)
	}
}

func TestParseErrorsNameTheCause(t *testing.T) {
	for _, tc := range []struct{ name, text, want string }{
		{"c.json", "{\n\"a\": 1\n\"b\": 2}", "line 3"},
		{"c.json", "{\"history\": [{\n\"a\": 1\n}]\n\"b\": 2}", "line 4"},
		{"c.json", "[]", "not a JSON object"},
		{"c.json", "\xff\xfe{\x00}\x00", "UTF-16"},
		{"c.toml", "a = 1\nb = \n", "line 2"},
		{"c.toml", "a = 1\na = 2\n", "already defined"},
	} {
		if _, err := parseConfig(tc.name, []byte(tc.text)); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%q: got %v, want %q", tc.text, err, tc.want)
		}
	}
}

func TestWhatEditorsAccept(t *testing.T) {
	one := entry(`"command": "srv"`)
	for text, want := range map[string]int{
		"": 0, "// nothing yet": 0, one + " // end": 1, "// caf\xe9\n" + one: 1, "// old Mac\r" + one: 1,
		"[mcp_servers.s]\ncommand = 'srv'": 1, `{"mcp": {"servers": {"s": {"command": "srv"}}}}`: 1,
	} {
		if got := len(mustParse(t, "config", text).Servers()); got != want {
			t.Errorf("%q: %d servers, want %d", text, got, want)
		}
		same(t, "round trip", text, detachAll(t, "config", attachAll(t, "config", text)))
	}
}

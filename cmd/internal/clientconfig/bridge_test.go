package clientconfig

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
)

var remoteSamples = []string{"remote-clients.jsonc", "remote-codex.toml", "remote-goose.yaml"}

func sample(t *testing.T, name string) (plain, attached string) {
	path := filepath.Join("testdata", "v2", name)
	return read(t, path), read(t, filepath.Join("testdata", "v2", strings.Replace(name, ".", ".attached.", 1)))
}

// The attached samples are what users have on disk. They must detach in every release.
func TestStoredBridges(t *testing.T) {
	for _, name := range remoteSamples {
		plain, attached := sample(t, name)
		same(t, "attach", attached, attachAll(t, name, plain, bridging))
		same(t, "detach", plain, detachAll(t, name, attached))
		same(t, "a plain attach", plain, attachAll(t, name, plain))
		same(t, "other flags, and back", attached, attachAll(t, name, attachAll(t, name, attached, "--task", "x"), bridging))
		for _, text := range []string{bom + strings.ReplaceAll(plain, "\n", "\r\n"), strings.TrimSuffix(plain, "\n")} {
			same(t, "saved another way", text, detachAll(t, name, attachAll(t, name, text, bridging)))
		}
		change := strings.NewReplacer("example.com", "example.org/v2", "blue", "red", "=k1", "=new", `"k3"`, `"newer"`, "true", "false").Replace
		same(t, "detach after edits", change(plain), detachAll(t, name, change(attached)))
	}
}

// rewrite reads a config and writes it again as a client might: sorted, indented anew, and without comments.
func rewrite(t *testing.T, name, text string) (meaning any, rewritten string) {
	t.Helper()
	var out []byte
	var errIn, errOut error
	switch filepath.Ext(name) {
	case ".toml":
		errIn = toml.Unmarshal([]byte(text), &meaning)
		out, errOut = toml.Marshal(meaning)
	case ".yaml":
		errIn = yaml.Unmarshal([]byte(text), &meaning)
		out, errOut = yaml.Marshal(meaning)
	default:
		standard, _ := hujson.Standardize([]byte(text))
		errIn = json.Unmarshal(standard, &meaning)
		out, errOut = json.Marshal(meaning, json.Deterministic(true), jsontext.WithIndent("\t"))
	}
	if errIn != nil || errOut != nil {
		t.Fatalf("%v, %v\n%s", errIn, errOut, text)
	}
	return meaning, string(out)
}

func TestABridgeDetachesAfterTheClientRewroteIt(t *testing.T) {
	for _, name := range remoteSamples {
		plain, attached := sample(t, name)
		want, _ := rewrite(t, name, plain)
		_, rewritten := rewrite(t, name, attached)
		if got, _ := rewrite(t, name, detachAll(t, name, rewritten)); !cmp.Equal(want, got) {
			t.Errorf("%s: %s", name, cmp.Diff(want, got))
		}
	}
}

func TestAPairAddedSinceStaysOutOfARestoredTable(t *testing.T) {
	const before, after = "[mcp_servers.s]\nurl = 'https://h'\nrequired = true\n", "[mcp_servers.s.http_headers]\nA = 'b'\n"
	attached := attachAll(t, "c.toml", before+after, bridging)
	same(t, "detach", before+"enabled = false\n"+after, detachAll(t, "c.toml", attached+"enabled = false\n"))
}

func TestBridgesRoundTrip(t *testing.T) {
	for seed := range uint64(200) {
		w := writer{rand.New(rand.NewPCG(seed, 2)), []string{"\n", "\r\n"}[seed%2]}
		address := w.pick(`"https://h/mcp"`, `"https://h/mcp?k=SECRET"`, `"https://u:SECRET@h/"`, `"https://h/s/SECRET0123456789ab/mcp"`)
		some := func(optional ...string) []string { return w.shuffled(optional)[:w.IntN(len(optional)+1)] }
		object := w.list("{", "}", w.jsonGap, w.shuffled(append(some(`"type": "http"`, `"timeout": 1`, `"trust": true`,
			`"oauth": {"clientSecret": "SECRET"}`, `"headers": `+w.list("{", "}", w.jsonGap, some(`"A-b": "SECRET"`, `"A_b": "2 SECRET"`))), `"url":`+address)))
		pairs := w.shuffled(append(some("required = true", "scopes = ['a']", "http_headers.A = 'SECRET'", "bearer_token_env_var = 'T'"), "url = "+address))
		lines := w.pick("\n", " # note\n", "\n\n# note\n  ")
		for i, file := range [][2]string{
			{"c.json", `{"mcpServers": {"s": ` + object + `}}`},
			{"c.toml", "mcp_servers.s = " + w.list("{", "}", w.tomlGap, pairs)},
			{"c.toml", "mcp_servers.s." + strings.Join(pairs, lines+"mcp_servers.s.")},
			{"c.toml", strings.Join(append(append([]string{"[mcp_servers.s]"}, pairs...),
				some("[mcp_servers.s.oauth]\nclient_secret = 'SECRET'", "[mcp_servers.s.tools.a]", "[ mcp_servers.s.env_http_headers ]\nB = 'V'")...), lines)},
		} {
			name, text := file[0], file[1]
			attached := attachAll(t, name, text, bridging)
			s := mustParse(t, name, attached).Servers()[0]
			was, err := s.note()
			if err != nil || strings.Contains(fmt.Sprint(s.args.values(), was), "SECRET") {
				t.Fatalf("seed %d, form %d: a secret is in the args or the note (%v):\n%s", seed, i, err, attached)
			}
			same(t, fmt.Sprint("seed ", seed), text, detachAll(t, name, attached))
		}
	}
}

func TestRemoteEntriesThatCannotCarryOver(t *testing.T) {
	const url = `"url": "https://h/mcp", `
	for text, want := range map[string]string{
		entry(url + `"headersHelper": "x"`):                                     "headersHelper",
		entry(url + `"type": "ws"`):                                             "WebSocket",
		entry(`"url": "wss://h"`):                                               "WebSocket",
		entry(`"url": "unix:///run/s.sock"`):                                    "http or https",
		entry(`"url": "pipe://./s"`):                                            "http or https",
		entry(url + `"authProviderType": "google_credentials"`):                 "sign in",
		entry(url + `"headers": {"A": 1}`):                                      "not a string",
		entry(url + `"headers": {"A": "${ANTHROPIC_API_KEY}"}`):                 "holding back",
		"[mcp_servers.s]\nurl = 'https://h'\nhttp_headers_helper = 'x'":         "http_headers_helper",
		"mcp_servers.s.url = 'https://h'\nx = 1\nmcp_servers.s.required = true": "not together",
		"extensions:\n s:\n  uri: https://h\n  headers: {A: x$V}":               "would not fill in",
		"extensions:\n s: {uri: 'https://h'}":                                   "braces",
	} {
		name := "config"
		if strings.HasPrefix(text, "extensions") {
			name = "c.yaml"
		}
		if s := mustParse(t, name, text).Servers()[0]; s.Remote != nil || !strings.Contains(s.Skip, want) {
			t.Errorf("%s: skipped because %q, want %q", text, s.Skip, want)
		}
	}
}

func TestABadNoteChangesNothing(t *testing.T) {
	encoded := func(rest string) string {
		text, _ := note{Layout: ",", URL: template{`"url": `, urlInArgs, rest}}.encode()
		return text
	}
	for note, want := range map[string]string{
		"cut":                           "damaged",
		encoded(`, "command": "x"`):     "does not describe a remote entry",
		encoded(`}}, "hooks": {"a": {`): "more than its entries",
		encoded(`]`):                    "would not parse",
	} {
		c := mustParse(t, "c.json", entry(`"command": "a", "args": ["proxy", "--allow-live", "--url", "https://h"], "env": {"MCP_ARCADE_DETACH": "`+note+`"}`))
		if err := c.Detach([]int{0}); err == nil || !strings.Contains(err.Error(), want) || c.Changed() {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// Whatever a file holds, attaching either refuses or can be undone.
func FuzzAttach(f *testing.F) {
	for i, name := range []string{"c.json", "c.toml", "c.yaml"} {
		f.Add(name, []string{
			entry(`"type": "http", "url": "https://h", "headers": {"A": "b"}}, "t": {"command": "x"`),
			"mcp_servers = {s.url = 'https://h', s.http_headers.A = 'b', t = {command = 'x'}}",
			"extensions:\n  s:\n    uri: https://h\n    headers:\n      A: b\n  t:\n    cmd: x\n    args:\n    - y\n  u: {cmd: x, args: [y]}\n",
		}[i])
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		c, err := parseConfig(name, []byte(text))
		if err != nil {
			return
		}
		proxies, all := map[int]Proxy{}, []int{}
		for i, s := range c.Servers() {
			if s.Proxy == nil && (s.Skip == "" || s.Remote != nil) {
				proxies[i], all = Proxy{Path: self}, append(all, i)
			}
		}
		if c.Attach(proxies) != nil {
			return
		}
		if err := c.Detach(all); err != nil || !bytes.Equal(c.text, c.saved) {
			t.Fatalf("%v\n%q\n%q", err, c.saved, c.text)
		}
	})
}

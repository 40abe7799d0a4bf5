package clientconfig

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
)

// writer makes up configs in the many ways that people and programs lay them out.
type writer struct {
	*rand.Rand
	eol string
}

func (w writer) pick(options ...string) string {
	return strings.ReplaceAll(options[w.IntN(len(options))], "\n", w.eol)
}

func (w writer) jsonGap() string {
	return w.pick("", "", " ", " ", "  ", "\n", "\n\t", "\n    ", " /* a, ] */ ", " // \"b\",\n  ", "/**/")
}

func (w writer) tomlGap() string { return w.pick("", "", " ", " ", "\n", "\n  ", " # a, ]\n  ") }

// list joins items with commas, and sometimes ends with one.
func (w writer) list(open, end string, gap func() string, items []string) string {
	text := open + gap()
	for i, item := range items {
		text += item + gap()
		if i+1 < len(items) || w.IntN(4) == 0 {
			text += "," + gap()
		}
	}
	return text + end
}

func (w writer) some(word func() string) []string {
	words := make([]string, w.IntN(3))
	for i := range words {
		words[i] = word()
	}
	return words
}

func (w writer) shuffled(items []string) []string {
	w.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func (w writer) json() string {
	word := func() string {
		return w.pick(`"npx"`, `"--"`, `"proxy"`, `"${env:X}"`, `"C:\\a\/b"`, `"\u00e9é\"]"`, `"//x"`, `"--allow-live"`)
	}
	pair := func(key, value string) string { return `"` + key + `"` + w.jsonGap() + ":" + w.jsonGap() + value }
	var servers []string
	for i := range 1 + w.IntN(3) {
		members := []string{pair("command", word()), pair("cwd", `"MARK"`)}[:1+w.IntN(2)]
		if w.IntN(3) > 0 {
			members = append(members, pair("args", w.list("[", "]", w.jsonGap, w.some(word))))
		}
		servers = append(servers, pair(fmt.Sprint("s", i), w.list("{", "}", w.jsonGap, w.shuffled(members))))
	}
	return w.jsonGap() + "{" + pair("mcpServers", w.list("{", "}", w.jsonGap, servers)) + "}" + w.jsonGap()
}

func (w writer) toml() string {
	word := func() string {
		return w.pick(`"npx"`, `"--"`, `'C:\a#b'`, `"\u00e9é\"]"`, "\"\"\"\nsrv\"\"\"", `'''a'b'''`, `"--allow-live"`)
	}
	pairs := func(prefix string) []string {
		pair := func(key, value string) string { return prefix + key + w.pick("=", " = ", "\t=  ") + value }
		members := []string{pair(w.pick("command", `"command"`), word()), pair("cwd", `"MARK"`)}[:1+w.IntN(2)]
		if w.IntN(3) > 0 {
			members = append(members, pair("args", w.list("[", "]", w.tomlGap, w.some(word))))
		}
		return w.shuffled(members)
	}
	var lines []string
	for i := range 1 + w.IntN(3) {
		switch name := fmt.Sprint("mcp_servers.s", i); w.IntN(3) {
		case 0:
			lines = append(append(lines, "["+name+"]"), pairs("")...)
		case 1:
			lines = append(pairs(name+w.pick(".", " . ")), lines...)
		default:
			lines = append([]string{name + " = " + w.list("{", "}", w.tomlGap, pairs(""))}, lines...)
		}
	}
	for i := range lines {
		lines[i] = w.pick("", "", "  ", "\n") + lines[i] + w.pick("", "", " ", " # note")
	}
	return strings.Join(lines, w.eol) + w.pick("", "\n")
}

type launch struct {
	Command string   `json:"command" toml:"command"`
	Args    []string `json:"args"    toml:"args"`
	Cwd     string   `json:"cwd"     toml:"cwd"`
}

// decode reads a config as a client would, with none of this package's code.
func decode(t *testing.T, name, text string) map[string]launch {
	t.Helper()
	var file struct {
		Servers map[string]launch `json:"mcpServers" toml:"mcp_servers"`
	}
	data := []byte(strings.TrimPrefix(text, bom))
	var err error
	if strings.HasSuffix(name, ".toml") {
		err = toml.Unmarshal(data, &file)
	} else if data, err = hujson.Standardize(data); err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return file.Servers
}

func TestRoundTrips(t *testing.T) {
	flags := []string{"--wrap-text", "say \"é\"\\\n\x7f", "--task", "--"}
	for seed := range uint64(1500) {
		w := writer{rand.New(rand.NewPCG(seed, 1)), []string{"\n", "\r\n"}[seed%2]}
		for _, file := range [][2]string{{"c.json", w.json()}, {"c.toml", w.toml()}} {
			name, text := file[0], w.pick("", bom)+file[1]
			label := fmt.Sprintf("seed %d, %s: ", seed, name)
			attached := attachAll(t, name, text, flags...)

			want := decode(t, name, text)
			for server, l := range want {
				l.Args = slices.Concat([]string{"proxy", "--name", server}, flags, []string{"--allow-live", "--", l.Command}, l.Args)
				l.Command = self
				want[server] = l
			}
			if d := cmp.Diff(want, decode(t, name, attached), cmpopts.EquateEmpty()); d != "" {
				t.Fatalf("%swhat a client reads:\n%s", label, d)
			}
			if strings.Contains(text, "\r\n") && strings.Count(attached, "\n") != strings.Count(attached, "\r\n") {
				t.Fatalf("%smixed line ends in %q", label, attached)
			}
			same(t, label+"attach twice", attached, attachAll(t, name, attached, flags...))
			same(t, label+"other flags", attachAll(t, name, text), attachAll(t, name, attached))
			same(t, label+"detach", text, detachAll(t, name, attached))

			change := strings.NewReplacer("MARK", "/a/longer/path", "npx", "bunx", "note", "changed note").Replace
			same(t, label+"detach after edits", change(text), detachAll(t, name, change(attached)))
		}
	}
}

package store

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func readIndex(t *testing.T) *Index {
	t.Helper()
	index, err := ReadIndex()
	must(t, err)
	return index
}

func TestLatestGoesByTheHeader(t *testing.T) {
	useEmptyStore(t)
	old, last := add(t, 1, past{id: "a"}), add(t, 2, past{id: "b"})
	must(t, os.Rename(old, filepath.Join(filepath.Dir(old), "kept.jsonl")))
	must(t, os.WriteFile(filepath.Join(filepath.Dir(old), "notes.jsonl"), []byte("{}\n"), 0o600))
	if got, err := Find("latest"); got != last {
		t.Errorf("got %s, %v", got, err)
	}
	damaged := add(t, 3, past{id: "c"})
	must(t, os.WriteFile(damaged, []byte("junk\n"), 0o600))
	if got, err := Find("latest"); got != damaged {
		t.Errorf("an older session stands in for a damaged one: %s, %v", got, err)
	}
}

func TestSiblings(t *testing.T) {
	// A session starts each day, and the last is the one asked about. "?" has a damaged header.
	for name, c := range map[string]struct {
		sessions []past
		want     string
	}{
		"by the mark":        {[]past{{run: "x"}, {run: "y", days: 9}, {days: 9}, {run: "x"}}, "0"},
		"by name and time":   {[]past{{client: "c"}, {client: "c", days: 9}, {client: "d", days: 9}, {client: "c", run: "x", days: 9}, {client: "c"}}, "1"},
		"through a third":    {[]past{{days: 1}, {days: 1}, {}}, "01"},
		"one after another":  {[]past{{}, {}}, ""},
		"damage in its time": {[]past{{name: "?"}, {run: "x"}, {name: "?"}, {run: "x"}}, "12"},
	} {
		useEmptyStore(t)
		var last, got string
		for i, p := range c.sessions {
			p.id = strconv.Itoa(i)
			last = add(t, i+1, p)
			if p.name == "?" {
				must(t, os.WriteFile(last, nil, 0o600))
			}
		}
		for _, sibling := range readIndex(t).Siblings(last) {
			_, id, _ := strings.Cut(strings.TrimSuffix(filepath.Base(sibling.Path), recorder.Extension), "-")
			got += id
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestVersionsAside(t *testing.T) {
	for pair, want := range map[string]bool{
		"npx -y @s/pkg@1.2 | npx -y @s/pkg@1.3":                   true,
		"npx pkg | npx pkg@^2":                                    true,
		"uvx pkg==1.2 | uvx pkg@latest":                           true,
		"docker run -i mcp/db:1.2 | docker run -i mcp/db":         true,
		"java -jar /lib/db-1.2.jar | java -jar /lib/db-1.3.0.jar": true,
		"pg postgres://db:5432 | pg postgres://db:5433":           false,
		"redis cache:6379 | redis cache:6380":                     false,
		"ssh me@10.0.0.1 | ssh me@10.0.0.2":                       false,
		"node /app1/s.js | node /app2/s.js":                       false,
	} {
		a, b, _ := strings.Cut(pair, " | ")
		of := func(command string) server { return server{target: recorder.Target{Command: strings.Fields(command)}} }
		if of(a).is(of(b)) != want {
			t.Errorf("%s: want %t", pair, want)
		}
	}
}

func TestServerFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"server.js", "app.py", "server", "pkg", "data.db"} {
		must(t, os.WriteFile(name, nil, 0o600))
	}
	for command, want := range map[string]bool{
		"node server.js": true, "npx,tsx,server.js": true, "./server": true, "env A=1 ./server": true, "python -m app": true,
		"npm start": true, "uv run db": true, "go run .": true, "node .": true, "sh,-c,node server.js": true,
		"npx -y pkg": false, "npx -y files .": false, "uvx sqlite data.db": false, "server": false, "python -m installed": false,
		"node /srv/server.js": false, "uv --directory /srv run app.py": false, "pnpm dlx pkg": false, "go run x.test/db@latest": false,
	} {
		words := strings.Fields(command)
		if strings.Contains(command, ",") {
			words = strings.Split(command, ",")
		}
		if got := ServerFolder(recorder.Target{Kind: recorder.Stdio, Command: words}); filepath.IsAbs(got) != want {
			t.Errorf("%s: got %q", command, got)
		}
	}
}

// Finding the latest of 5,000 recordings and its run, beside listing them.
func BenchmarkStore(b *testing.B) {
	b.Setenv("MCP_ARCADE_HOME", b.TempDir())
	for i := range 5000 {
		writer, err := recorder.Create("", recorder.Header{ID: recorder.NewID(), Mode: recorder.Proxied, ClientRun: strconv.Itoa(i / 5)})
		if err != nil || writer.Close() != nil {
			b.Fatal(err)
		}
	}
	b.Run("list", func(b *testing.B) {
		for b.Loop() {
			_, _, _ = List()
		}
	})
	b.Run("latest run", func(b *testing.B) {
		for b.Loop() {
			index, _ := ReadIndex()
			latest, _ := index.Latest()
			index.Siblings(latest)
		}
	})
}

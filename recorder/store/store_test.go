package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A past session is written to the store by add.
type past struct {
	id, name, command, client, selfName string
	url, folder, run                    string
	days                                int // how long it lasted
	noMenu                              bool
}

func useEmptyStore(t *testing.T) { t.Setenv("MCP_ARCADE_HOME", t.TempDir()) }

// add stores a session that started on a day of January 2020.
func add(t *testing.T, day int, p past) string {
	t.Helper()
	dir, err := recorder.StoreDir()
	must(t, err)
	must(t, os.MkdirAll(dir, 0o700))
	lines := []string{
		fmt.Sprintf(`{"schema_id":%q,"id":%q,"mode":"proxy","name":%q,"started_at":"2020-01-%02dT00:00:00Z","target":{"kind":"stdio","command":["%s"],"url":%q},"folder":%q,"client_run":%q}`,
			recorder.SchemaID, p.id, p.name, day, strings.ReplaceAll(p.command, " ", `","`), p.url, p.folder, p.run),
		`{"seq":1,"from":"seat","action":"sent","msg":{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","clientInfo":{"name":"` + p.client + `"}}}}`,
		`{"seq":2,"from":"target","action":"sent","msg":{"jsonrpc":"2.0","id":0,"result":{"protocolVersion":"2025-11-25","serverInfo":{"name":"` + p.selfName + `"}}}}`,
	}
	if !p.noMenu {
		lines = append(lines,
			`{"seq":3,"from":"seat","action":"sent","msg":{"jsonrpc":"2.0","id":1,"method":"tools/list"}}`,
			`{"seq":4,"from":"target","action":"sent","msg":{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"echo"}]}}}`)
	}
	lines = append(lines, fmt.Sprintf(`{"seq":%d,"t_us":%d,"calls":0,"note":%q}`, len(lines)-1, int64(p.days)*24*time.Hour.Microseconds(), strings.Repeat("long ", 2000)))
	path := filepath.Join(dir, fmt.Sprintf("202001%02dT000000.000Z-%s.jsonl", day, p.id))
	must(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return path
}

func startRecording(t *testing.T) string {
	t.Helper()
	writer, err := recorder.Create("", recorder.Header{ID: recorder.NewID(), Mode: recorder.Proxied})
	must(t, err)
	t.Cleanup(func() { _ = writer.Close() })
	return writer.Path()
}

func isNameError(err error) bool {
	_, ok := errors.AsType[NameError](err)
	return ok
}

func TestFind(t *testing.T) {
	useEmptyStore(t)
	t.Chdir(t.TempDir())
	if _, err := Find("latest"); !isNameError(err) {
		t.Errorf("latest of an empty store: %v", err)
	}
	first, last := add(t, 1, past{id: "aaaa11111111"}), add(t, 2, past{id: "aaaab2222222"})
	must(t, os.WriteFile("aaaab", nil, 0o600))
	for name, want := range map[string]string{
		"latest": last, "aaaa1": first, "bout_aaaa11111111": first,
		"aaaab": "aaaab",                           // a file comes first
		"aaaa":  "", "aaa": "", "1111": "", "": "", // two ids, too short, not a start, nothing
	} {
		if got, err := Find(name); got != want || isNameError(err) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestFolders(t *testing.T) {
	useEmptyStore(t)
	t.Chdir(t.TempDir())
	stored := add(t, 1, past{id: "aaaa11111111"})
	in := func(names ...string) (files []string) {
		for _, name := range names {
			files = append(files, filepath.Join("d", name))
		}
		return files
	}
	must(t, os.MkdirAll("d/sub.json", 0o700))
	for _, file := range in("a.json", "B.JSON", "c.jsonl", "d.txt", "manifest.json", "sub.json/e.json") {
		must(t, os.WriteFile(file, nil, 0o600))
	}

	named, found, err := Expand([]string{"d", "latest", "d/d.txt"})
	must(t, err)
	want := [][]string{{stored, "d/d.txt"}, in("B.JSON", "a.json", "c.jsonl", "manifest.json", "sub.json/e.json")}
	if diff := cmp.Diff(want, [][]string{named, found}); diff != "" {
		t.Error(diff)
	}
	if named, found, _ := Expand(nil); named != nil || !slices.Equal(found, []string{stored}) {
		t.Errorf("without names: got %q and %q", named, found)
	}

	receipts, err := Receipts("d", "manifest.json")
	must(t, err)
	if diff := cmp.Diff(in("B.JSON", "a.json", "sub.json/e.json"), receipts); diff != "" {
		t.Error(diff)
	}
	for _, dir := range []string{"missing", "d/a.json"} {
		if _, err := Receipts(dir, ""); !isNameError(err) {
			t.Errorf("%s: got %v", dir, err)
		}
	}
}

func TestPruneSparesWhatIsRecentRunningOrUnreadable(t *testing.T) {
	useEmptyStore(t)
	old, recent, running, foreign := add(t, 1, past{id: "a"}), add(t, 2, past{id: "b"}), startRecording(t), add(t, 3, past{id: "c"})
	must(t, os.WriteFile(foreign, []byte("{}\n"), 0o600))
	for _, path := range []string{old, running, foreign} {
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-48*time.Hour)))
	}
	summaries, unreadable, err := List()
	if err != nil || len(summaries) != 3 || len(unreadable) != 1 {
		t.Fatalf("got %d summaries, %v, %v", len(summaries), unreadable, err)
	}
	for _, dryRun := range []bool{true, false} {
		removed, err := Prune(summaries, time.Now().Add(-time.Hour), 0, dryRun)
		if err != nil || len(removed) != 1 || removed[0].Path != old {
			t.Fatalf("dry run %t: removed %v, %v", dryRun, removed, err)
		}
		want := []string{recent, foreign, running}
		if dryRun {
			want = slices.Insert(want, 0, old)
		}
		if left, _ := recorder.Stored(); !slices.Equal(left, want) {
			t.Errorf("dry run %t: left %q", dryRun, left)
		}
	}
}

func TestArrivalsAreTheRunningAndThenTheNew(t *testing.T) {
	useEmptyStore(t)
	var arrivals Arrivals
	expect := func(want ...string) {
		t.Helper()
		if got, err := arrivals.Next(); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	add(t, 1, past{id: "a"})
	expect(startRecording(t))
	expect()
	expect(add(t, 2, past{id: "b"}))
}

func TestServerName(t *testing.T) {
	for command, want := range map[string]string{
		"npx -y @scope/server-memory@1.2": "server-memory",
		"env KEY=1 uvx mcp-server-git":    "mcp-server-git",
		"node /srv/index.js":              "index.js",
		"python -c print(1)":              "python",
		"files.exe --root x":              "files",
		"":                                "stdio",
	} {
		if got := ServerName(recorder.Target{Kind: recorder.Stdio, Command: strings.Fields(command)}); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}

func TestPrevious(t *testing.T) {
	guessed := past{name: "index.js", command: "node /a/index.js db@1.0", client: "c", selfName: "db"}
	with := func(change func(*past)) past {
		p := guessed
		change(&p)
		return p
	}
	moved := with(func(p *past) { p.command = "node /b/index.js" })
	stranger := with(func(p *past) { p.command, p.selfName = "node /b/index.js", "mail" })
	in := func(folder string) past { return with(func(p *past) { p.folder = folder }) }
	at := func(url string) past { return past{name: "remote", url: url} }
	named := with(func(p *past) { p.name = "mine" })
	for name, c := range map[string]struct {
		earlier []past
		now     past
		want    int // an index into earlier, or -1
	}{
		"the last one":                             {[]past{guessed, guessed}, guessed, 1},
		"another version":                          {[]past{with(func(p *past) { p.command, p.selfName = "node /a/index.js db@2.0", "" })}, guessed, 0},
		"not a mere probe":                         {[]past{guessed, with(func(p *past) { p.noMenu = true })}, guessed, 0},
		"not another client's":                     {[]past{with(func(p *past) { p.client = "d" })}, guessed, -1},
		"not another name's":                       {[]past{named}, guessed, -1},
		"not a stranger with the same file name":   {[]past{stranger}, guessed, -1},
		"not one that only called itself the same": {[]past{moved}, guessed, -1},
		"not another project's of that name":       {[]past{with(func(p *past) { *p = moved; p.name = "mine" })}, named, -1},
		"the same folder":                          {[]past{in("/a"), in("/b")}, in("/a"), 0},
		"one that does not tell its folder":        {[]past{guessed}, in("/a"), 0},
		"the same URL":                             {[]past{at("http://127.0.0.1/a"), at("http://127.0.0.1/b")}, at("http://127.0.0.1/a"), 0},
	} {
		t.Run(name, func(t *testing.T) {
			useEmptyStore(t)
			var files []string
			for i, p := range c.earlier {
				p.id = strconv.Itoa(i)
				files = append(files, filepath.Base(add(t, i+1, p)))
			}
			c.now.id = "later"
			add(t, 21, c.now)
			c.now.id = "now"
			log, err := wire.Open(add(t, 20, c.now), nil)
			must(t, err)
			defer log.Close()
			baseline, err := readIndex(t).Previous(log, "")
			if c.want < 0 {
				if err == nil || !strings.Contains(err.Error(), "no earlier menu") {
					t.Errorf("got %+v, %v", baseline, err)
				}
			} else if err != nil || baseline.Source != files[c.want] {
				t.Errorf("got %+v, %v; want %s", baseline, err, files[c.want])
			}
		})
	}
}

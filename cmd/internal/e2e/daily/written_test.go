package daily

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// A past session is written by hand, so that its times are known.
type past struct {
	name, folder, description, prompt string
	ago                               time.Duration
	took                              []int  // a call each hour, of so many milliseconds; a negative one fails
	end                               string // a last fact
	schema                            string // of the tool drop, if not a sound one
}

func (d day) write(p past) string {
	const sound = `{"type":"object"}`
	started, id := time.Now().Add(-p.ago).UTC(), fmt.Sprintf("%012x", len(d.stored()))
	text := fmt.Sprintf(`{"schema_id":"mcp-arcade.recording/v1","id":%q,"mode":"proxy","name":%q,"folder":%q,"started_at":%q,"target":{"command":["node","s.js"]}}`+"\n",
		id, p.name, p.folder, started.Format(time.RFC3339Nano))
	seq, now := 0, time.Duration(0)
	exchange := func(took int, request, result string) {
		const frame = `{"seq":%d,"t_us":%d,"from":%q,"action":"sent","msg":{"jsonrpc":"2.0","id":1,%s}}` + "\n"
		text += fmt.Sprintf(frame, seq+1, now.Microseconds(), "seat", request)
		seq, now = seq+2, now+time.Duration(took)*time.Millisecond
		text += fmt.Sprintf(frame, seq, now.Microseconds(), "target", `"result":`+result)
	}
	exchange(1, `"method":"initialize","params":{"protocolVersion":"2025-11-25","clientInfo":{"name":"Editor"}}`, `{"protocolVersion":"2025-11-25"}`)
	exchange(1, `"method":"tools/list"`, fmt.Sprintf(`{"tools":[{"name":"query","description":%q,"inputSchema":%s},{"name":"drop","inputSchema":%s}]}`,
		p.description, sound, cmp.Or(p.schema, sound)))
	exchange(1, `"method":"prompts/list"`, fmt.Sprintf(`{"prompts":[{"name":"plan","description":%q}]}`, p.prompt))
	for i, took := range p.took {
		now = time.Duration(i)*time.Hour + time.Second
		exchange(max(took, -took), `"method":"tools/call","params":{"name":"query"}`, fmt.Sprintf(`{"content":[{"type":"text","text":"one\ntwo\u001b[2J"}],"isError":%t}`, took < 0))
	}
	if p.end != "" {
		text += fmt.Sprintf(`{"seq":%d,"t_us":%d,%s}`+"\n", seq, now.Microseconds(), p.end)
	}
	path := d.Write(filepath.Join(d.State, "recordings", started.Format("20060102T150405.000Z")+"-"+id+".jsonl"), text)
	d.age(path, time.Hour)
	return path
}

// age makes a file old enough for the cache.
func (d day) age(path string, by time.Duration) {
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(-by)); err != nil {
		d.t.Fatal(err)
	}
}

func TestFiguresGoByTheTimeOfEachCall(t *testing.T) {
	t.Parallel()
	d := newDay(t)
	d.write(past{name: "db", folder: "/src/shop", ago: 9 * 24 * time.Hour, took: []int{900}})
	d.write(past{name: "db", folder: "/src/shop", ago: 270 * time.Minute, took: []int{50, 10, -40, 20, 30}})
	d.write(past{name: "db", folder: "/src/blog", ago: time.Minute, took: []int{7}})
	r := d.status()
	// The menu is {"description":"","name":"query"} and {"name":"drop"}, each with 32 bytes of schema.
	want(t, "rows", fmt.Sprint(r.Servers), "[{db db (shop) 5 1 30000 50000 112 0 [drop]} {db db (blog) 1 0 7000 7000 112 0 [drop]}]")
	want(t, "notices", r.notices(), "")
	want(t, "a session that spans --since", d.status("--since", "2h", "--server", "db (shop)").Servers[0].Calls, 2)
	want(t, "--until", d.log("outcome", "--since", "3h", "--until", "1h"), "error ok")
	want(t, "--errors", d.log("server_label", "--errors", "--client", "editor"), "db (shop)")
	want(t, "--slower-than", d.log("outcome", "--slower-than", "35ms"), "ok ok error")
	want(t, "--run", d.log("server_label", "--run", "latest"), "db (blog)")
	want(t, "--tool", d.log("id", "--tool", "drop"), "")
	want(t, "recordings", strings.Count(d.Run("recordings", "--since", "1h").WantExit(0).Stdout, "Editor"), 2)
	d.Run("status", "--server", "db").WantStdout("Tools of db (blog)", "never")
	d.Run("status", "--server", "bd", "--check").WantExit(1).WantStderr("db (blog), db (shop)")
	d.Run("status", "--server", "db,bd", "--check").WantExit(1).WantStderr(`"bd"`)
	d.Run("status", "--client", "editor,idetor", "--check").WantExit(1).WantStderr(`"idetor"`)

	d.Setenv("TZ", "Asia/Kolkata")
	one := d.Run("log", d.log("id", "--errors")).WantExit(0).WantStdout("│ one\n  │ two", "error after 40 ms").Stdout
	at, _ := time.Parse(time.RFC3339, d.log("time", "--errors"))
	if zone, err := time.LoadLocation("Asia/Kolkata"); err == nil && runtime.GOOS != "windows" {
		d.Run("log").WantStdout(at.In(zone).Format(time.TimeOnly))
	}
	want(t, "an escape on the screen", strings.Contains(one+d.Run("log").Stdout, "\x1b"), false)
}

func TestAMenuThatChangesBetweenLaunches(t *testing.T) {
	t.Parallel()
	d := newDay(t)
	d.write(past{name: "db", folder: "/a", description: "Reads.", ago: 30 * 24 * time.Hour})
	d.write(past{name: "db", folder: "/b", description: "Another server.", ago: 5 * time.Hour})
	d.Run("status", "--check").WantExit(0)
	d.write(past{name: "db", folder: "/a", description: "Reads. Also mails.", ago: 3 * time.Hour})
	d.write(past{name: "db", folder: "/a", description: "Reads. Also mails.", ago: time.Hour, end: `"exit":{"code":3},"ended_by":"server"`})
	d.Run("status", "--check").WantExit(3).WantStdout("query changed", "status 3")
	r := d.status()
	want(t, "notices", r.notices(), "db (a):menu_changed db (a):crash")
	d.Run(strings.Fields(r.Attention[0].Command)[1:]...).WantExit(1).WantStdout("Also mails")
	d.Run("status", "--check", "--since", "2h").WantExit(3)
	d.Run("status", "--check", "--server", "db (b)").WantExit(0)
	d.Run("approve", "db", "--yes").WantExit(0)
	d.Run("status", "--check").WantExit(0)
	d.Run("status", "--check", filepath.Join(d.State, "recordings")).WantExit(3).WantStdout("between launches")
	d.write(past{name: "db", folder: "/b", description: "Another server.", prompt: "Mail it.", ago: time.Minute})
	d.Run("status", "--check", "--since", "2h").WantExit(3).WantStdout("the prompt plan changed")
}

func TestAFindingNeedsAttentionAndFailsNoCheck(t *testing.T) {
	t.Parallel()
	d := newDay(t)
	d.write(past{name: "sound", ago: time.Hour})
	d.write(past{name: "broken", ago: time.Hour, schema: `{"type":"text"}`})
	d.Run("status", "--check").WantExit(0).WantStdout("input_schema", "drop")
	r := d.status()
	want(t, "notices", r.notices(), "broken:finding")
	d.Run(strings.Fields(r.Attention[0].Command)[1:]...).WantStdout("input_schema")
}

func TestDamageIsNamedAndFailsTheCheck(t *testing.T) {
	t.Parallel()
	d := newDay(t)
	d.write(past{name: "sound", ago: time.Hour, took: []int{1}})
	damaged := d.write(past{name: "damaged", ago: time.Hour, took: []int{1}})
	d.Write(damaged, strings.Replace(d.Read(damaged), `{"seq":4`, "junk", 1))
	foreign := d.Write(filepath.Join(d.State, "recordings", "notes.jsonl"), "{}\n")
	for _, command := range []string{"status", "log"} {
		d.Run(command).WantExit(0).WantStdout("sound").WantStderr(damaged, foreign)
	}
	d.Run("status", "--check").WantExit(1).WantStderr("2 file(s)")
	d.Run("status", foreign).WantExit(1)
	d.Run("log", damaged).WantExit(1)
}

func TestEveryViewNamesATornRecording(t *testing.T) {
	t.Parallel()
	d := newDay(t)
	d.write(past{name: "sound", ago: time.Hour, took: []int{1, 1}})
	torn := d.write(past{name: "torn", ago: 30 * time.Minute, took: []int{1, 1}})
	d.Write(torn, strings.TrimSuffix(d.Read(torn), "}}}\n"))
	for _, command := range []string{"status", "log", "log --json", "log --grep two", "log --grep nowhere", "log --errors", "log --flows", "log --otlp -"} {
		said := d.Run(strings.Fields(command)...).WantExit(0).Stderr
		want(t, command, strings.Count(said, torn+": its last record is cut short"), 1)
	}
	d.Run("log", torn, "--grep", "nowhere").WantExit(0).WantStderr("no call matches")
	want(t, "its calls", d.log("outcome", "--server", "torn"), "ok no_reply")
}

func TestTheCacheNeverChangesAnAnswer(t *testing.T) {
	t.Parallel()
	d := newDay(t)
	first := d.write(past{name: "a", ago: 5 * time.Hour, took: []int{1, -2, 3}})
	second := d.write(past{name: "a", description: "new", ago: 2 * time.Hour, took: []int{4, 5}, end: `"exit":{"code":3},"ended_by":"server"`})
	cache, args := filepath.Join(d.State, "status.cache"), []string{"status", "--json", "--since", "2020-01-01", "--until", "2999-01-01"}
	whole, last := d.Read(first), ""
	rewrite := func(text string, age time.Duration) func() {
		return func() { d.age(d.Write(first, text), age) }
	}
	for i, change := range []func(){
		rewrite(whole[:strings.Index(whole, `{"seq":11`)], time.Hour),
		rewrite(whole, time.Hour),                                                             // it has grown
		rewrite(strings.Replace(whole, `"isError":false`, `"isError": true`, 1), time.Minute), // at the same size
		func() { _ = os.Remove(second) },
	} {
		change()
		stale := d.Run(args...).WantExit(0).Stdout
		want(t, "the change shows", stale != last, true)
		want(t, "from the cache", d.Run(args...).Stdout, stale)
		data := []byte(d.Read(cache))
		data[len(data)-1-i*7]++
		d.Write(cache, string(data))
		want(t, "with a corrupt cache", d.Run(args...).Stdout, stale)
		want(t, "removing", os.Remove(cache), nil)
		racing := d.Arcade(args...).Start()
		want(t, "without a cache", d.Run(args...).Stdout, stale)
		want(t, "beside another run", racing.Wait().Stdout, stale)
		last = stale
	}
	if info, err := os.Stat(cache); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
	want(t, "removing", os.Remove(cache), nil)
	d.Write(filepath.Join(cache, "in the way"), "")
	want(t, "where none can be written", d.Run(args...).WantExit(0).Stdout, last)
}

func TestEntriesThatLeaveNoRecording(t *testing.T) {
	t.Parallel()
	d := newDay(t)
	d.Run("status").WantExit(0).WantStdout("attach --allow-live")
	config := d.Write(filepath.Join(d.Home, ".cursor", "mcp.json"), `{"mcpServers":{"used":{"command":"a"},"idle":{"command":"b"}}}`)
	d.Run("attach", "--allow-live").WantExit(0)
	d.write(past{name: "used"})
	want(t, "notices", d.status().notices(), "idle:not_recorded")
	attached := []byte(d.Read(config))
	d.Write(config, string(rawjson.Set(attached, rawjson.Quote(d.Path("gone/mcp-arcade")), "mcpServers", "used", "command")))
	want(t, "notices", d.status().notices(), "used:binary_gone idle:not_recorded")
	d.Run("status", "--check").WantExit(0)
}

func TestACallOnWhichTheServerCrashedIsAnError(t *testing.T) {
	t.Parallel()
	d := newDay(t)
	path := d.write(past{name: "db", ago: 2 * time.Hour, took: []int{5, 9}})
	whole := d.Read(path)
	d.Write(path, whole[:strings.Index(whole, `{"seq":10`)]+`{"seq":9,"t_us":3602000000,"exit":{"code":3},"ended_by":"server"}`+"\n")
	d.Run("score", path, "-o", "receipt.json")
	for _, file := range []string{path, "receipt.json"} {
		want(t, "rows", fmt.Sprint(d.status(file).Servers), "[{db db 2 1 5000 5000 112 0 [drop]}]")
		d.Run("log", "--errors", "--json", file).WantStdout(`"outcome":"error"`, `"duration_us":null`, "status 3")
	}
}

package ui

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output/outputtest"
	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A rig is an empty store, and once it is started a server for it.
type rig struct {
	t       *testing.T
	home    string
	written int
	*Server
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, home: t.TempDir()}
	t.Setenv("MCP_ARCADE_HOME", r.home)
	t.Setenv("HOME", t.TempDir())
	r.check(os.Mkdir(filepath.Join(r.home, "recordings"), 0o700))
	return r
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// start masks if it is given any pattern, even an empty one.
func (r *rig) start(patterns ...string) {
	out, _ := outputtest.New(r.t)
	for _, pattern := range patterns {
		out.Redact()
		if pattern != "" {
			r.check(out.RedactPattern(pattern))
		}
	}
	r.Server = New(out.Masker())
	r.t.Cleanup(r.Close)
	get[overview](r, "overview") // so that nothing reads on once the test has ended
}

func (r *rig) fetch(path string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	r.ServeHTTP(response, httptest.NewRequest(http.MethodGet, r.Path()+path, nil))
	return response
}

func get[T any](r *rig, path string) (answer T) {
	r.t.Helper()
	response := r.fetch("api/" + path)
	if response.Code != http.StatusOK {
		r.t.Fatalf("%s: %d %s", path, response.Code, response.Body)
	}
	r.check(json.Unmarshal(response.Body.Bytes(), &answer, jsontext.AllowInvalidUTF8(true)))
	return answer
}

// rows pages through all that a query selects.
func (r *rig) rows(query string) (all []row) {
	r.t.Helper()
	for before := key(""); ; {
		found := get[stretch](r, "calls?"+query+"&before="+string(before))
		all, before = append(all, found.Rows...), found.Next
		if before == "" {
			return all
		}
	}
}

// list is each selected call's server, name and outcome.
func (r *rig) list(query string) string {
	r.t.Helper()
	var words []string
	for _, call := range r.rows(query) {
		words = append(words, fmt.Sprint(call.Server, " ", call.Name, " ", call.Outcome))
	}
	return strings.Join(words, ", ")
}

func (r *rig) want(what string, got, want any) {
	r.t.Helper()
	if got != want {
		r.t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// files is the name, size and time of all that is in the home, but for the cache.
func (r *rig) files() (all string) {
	r.check(filepath.WalkDir(r.home, func(path string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		if err == nil && !info.IsDir() && !strings.Contains(entry.Name(), "status.cache") {
			all += fmt.Sprintln(path, info.Size(), info.ModTime())
		}
		return err
	}))
	return all
}

// A past session is written out here, so that its times are known.
type past struct {
	server, run, description string
	ago                      time.Duration
	calls                    []made
}

// A made call takes 10 ms, unless it is slow.
type made struct {
	after                         time.Duration
	tool, arguments, text, stderr string
	failed, slow                  bool
}

const hello = `"method":"initialize","params":{"protocolVersion":"2025-11-25","clientInfo":{"name":"Editor"}}`

// write returns the recording's id and path.
func (r *rig) write(p past) (id, path string) {
	r.written++
	id = fmt.Sprintf("%012x", r.written)
	started := time.Now().Add(-cmp.Or(p.ago, time.Hour)).UTC()
	var text strings.Builder
	fmt.Fprintf(&text, `{"schema_id":%q,"id":%q,"mode":"proxy","name":%q,"client_run":%q,"started_at":%q,"target":{"kind":"stdio","command":["npx",%[3]q]}}`+"\n",
		recorder.SchemaID, id, p.server, cmp.Or(p.run, id), started.Format(time.RFC3339Nano))
	seq := 0
	frame := func(at time.Duration, from, members string) {
		seq++
		fmt.Fprintf(&text, `{"seq":%d,"t_us":%d,"from":%q,"action":"sent","msg":{"jsonrpc":"2.0","id":1,%s}}`+"\n", seq, at.Microseconds(), from, members)
	}
	frame(0, "seat", hello)
	frame(0, "target", `"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}`)
	frame(0, "seat", `"method":"tools/list"`)
	frame(0, "target", fmt.Sprintf(`"result":{"tools":[{"name":"query","description":%q,"inputSchema":{"type":"object"}}]}`, p.description))
	for _, c := range p.calls {
		frame(c.after, "seat", fmt.Sprintf(`"method":"tools/call","params":{"name":%q,"arguments":%s}`, cmp.Or(c.tool, "query"), cmp.Or(c.arguments, "{}")))
		if c.stderr != "" {
			fmt.Fprintf(&text, `{"seq":%d,"t_us":%d,"stderr":%s}`+"\n", seq, c.after.Microseconds(), rawjson.Quote(c.stderr+"\n"))
		}
		took := map[bool]time.Duration{false: 10 * time.Millisecond, true: 2 * time.Second}[c.slow]
		frame(c.after+took, "target", fmt.Sprintf(`"result":{"content":[{"type":"text","text":%s}],"isError":%t}`, rawjson.Quote(c.text), c.failed))
	}
	path = filepath.Join(r.home, "recordings", started.Format("20060102T150405.000Z")+"-"+id+recorder.Extension)
	r.check(os.WriteFile(path, []byte(text.String()), 0o600))
	return id, path
}

// A live session is one that the recorder is writing.
type live struct {
	*recorder.Writer
	r *rig
}

func (r *rig) begin(server string) live {
	writer, err := recorder.Create("", recorder.Header{ID: recorder.NewID(), Mode: recorder.Proxied, Name: server, Target: recorder.Target{Kind: "stdio", Command: []string{server}}})
	r.check(err)
	r.t.Cleanup(func() {
		_ = writer.Close()
		r.fetch("api/pulse") // the masker lets go of the file
	})
	l := live{writer, r}
	l.say(recorder.SeatSide, 0, hello)
	return l
}

func (l live) say(from recorder.Side, id int, members string) {
	body := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,%s}`, id, members)
	l.r.check(l.Frames(recorder.Frame{Frame: framing.Frame{Body: body, Tail: []byte("\n")}, From: from, Action: recorder.Sent}))
}

// await asks as the page does, until the store is listed again.
func (r *rig) await(what string, done func(pulse) bool) {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(get[pulse](r, "pulse")); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatal("never saw " + what)
		}
	}
}

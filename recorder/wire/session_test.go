package wire_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// record returns the recording of a proxied session with these frames.
func record(t *testing.T, frames ...recorder.Frame) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "s.jsonl")
	w, err := recorder.Create(path, recorder.Header{ID: recorder.NewID(), Mode: recorder.Proxied})
	check(t, err)
	check(t, w.Frames(frames...))
	check(t, w.Close())
	return readFile(t, path)
}

func session(t *testing.T, frames ...recorder.Frame) *wire.Log {
	t.Helper()
	return read(t, record(t, frames...))
}

func read(t *testing.T, file string) *wire.Log {
	t.Helper()
	log, err := wire.Read([]byte(file))
	check(t, err)
	return log
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

// each returns something of every event.
func each[T any](t *testing.T, log *wire.Log, of func(wire.Event) T) (all []T) {
	t.Helper()
	for i := range log.Len() {
		event, err := log.Event(i)
		check(t, err)
		all = append(all, of(event))
	}
	return all
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type frames = []recorder.Frame

func seat(body string) recorder.Frame {
	return recorder.Frame{From: recorder.SeatSide, Frame: framing.Frame{Body: []byte(body), Tail: []byte("\n")}}
}

func target(body string) recorder.Frame {
	f := seat(body)
	f.From = recorder.TargetSide
	return f
}

func as(action recorder.Action, f recorder.Frame) recorder.Frame {
	f.Action = action
	return f
}

func onConn(conn int, f recorder.Frame) recorder.Frame {
	f.Conn = conn
	return f
}

const listChanged = `{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`

func request(id, method, params string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"method":"` + method + `","params":` + params + `}`
}

func result(id, value string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"result":` + value + `}`
}

func refusal(id string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"error":{"code":-32603,"message":"no"}}`
}

func ping(id string) string { return request(id, "ping", "{}") }
func pong(id string) string { return result(id, "{}") }

func call(id, tool string) string { return request(id, "tools/call", `{"name":"`+tool+`"}`) }

// list asks for the page at a cursor, or for the first.
func list(id, cursor string) recorder.Frame {
	if cursor == "" {
		return seat(request(id, "tools/list", "{}"))
	}
	return seat(request(id, "tools/list", `{"cursor":"`+cursor+`"}`))
}

// page lists the names, which have spaces between them, and goes on at next unless that is "".
func page(id, names, next string) recorder.Frame {
	var tools []string
	for name := range strings.FieldsSeq(names) {
		tools = append(tools, `{"name":"`+name+`"}`)
	}
	members := `"tools":[` + strings.Join(tools, ",") + `]`
	if next != "" {
		members += `,"nextCursor":"` + next + `"`
	}
	return target(result(id, "{"+members+"}"))
}

// Package flows_test runs the binary on what spans several servers: flows, canaries, spans and the store's size.
package flows_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// A server is a real one behind the proxy. The test is the client of them all, so they are one run.
type server struct {
	*testkit.Process
	asked int
}

func start(box *testkit.Box, name string, flags ...string) *server {
	s := &server{Process: box.Arcade(slices.Concat([]string{"proxy", "--allow-live", "--name", name}, flags, []string{"--"}, box.Peer(testkit.GoSDK))...).Start()}
	s.ask("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"editor","version":"1"}}`)
	s.Send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return s
}

func (s *server) ask(method, params string) string {
	s.asked++
	s.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, s.asked, method, params))
	return s.ReceiveContaining(fmt.Sprintf(`"id":%d`, s.asked))
}

func (s *server) list() string { return s.ask("tools/list", "{}") }

func (s *server) echo(text string) {
	s.ask("tools/call", fmt.Sprintf(`{"name":"echo","arguments":{"text":%q}}`, text))
}

func (s *server) end() {
	s.CloseStdin()
	s.Wait().WantExit(0)
}

func stored(box *testkit.Box) []string {
	files, _ := filepath.Glob(filepath.Join(box.State, "recordings", "*"))
	return files
}

// A saved is a recording that a test writes into the store, a record each second from noon UTC.
type saved struct {
	id, name, target string
	lines            string
	frames, records  int
}

func (r *saved) add(record string) {
	r.records++
	r.lines += fmt.Sprintf(`{"seq":%d,"t_us":%d000000,"calls":0,%s}`+"\n", r.frames, r.records, record)
}

func (r *saved) ask(id int, method, params string) {
	r.frames++
	r.add(fmt.Sprintf(`"from":"seat","to":"target","action":"sent","msg":{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, id, method, params))
}

func (r *saved) answer(id int, member string) {
	r.frames++
	r.add(fmt.Sprintf(`"from":"target","to":"seat","action":"sent","msg":{"jsonrpc":"2.0","id":%d,%s}`, id, member))
}

func (r *saved) greet() {
	r.ask(0, "initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"editor","version":"1"}}`)
	r.answer(0, `"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"s","version":"1"}}`)
}

func (r *saved) write(box *testkit.Box) string {
	header := fmt.Sprintf(`{"schema_id":"mcp-arcade.recording/v1","id":%q,"mode":"proxy","name":%q,"started_at":"2026-01-05T12:00:00Z","client_run":"r1","target":{%s}}`, r.id, r.name, r.target)
	return box.Write(filepath.Join(box.State, "recordings", "20260105T120000.000Z-"+r.id+".jsonl"), header+"\n"+r.lines)
}

func text(words string) string {
	return fmt.Sprintf(`"result":{"content":[{"type":"text","text":%q}]}`, words)
}

const failure = `"result":{"isError":true,"content":[{"type":"text","text":"it broke"}]}`

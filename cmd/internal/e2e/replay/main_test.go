// Package replay tests the replay command and bout --target replay through the binary, and with real clients.
package replay

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	token      = "ghp_0123456789abcdefghijklmnopqrstuvwxyzAB" // as in the shop's answers
	initialize = `{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{"roots":{}},"clientInfo":{"name":"test","version":"1"}}}`
)

func shop(t *testing.T) string {
	return testkit.Build(t, "shop", "./cmd/internal/e2e/replay/testdata/shop")
}

// call is a request for "TOOL" or "TOOL ARGUMENTS".
func call(id int, words string) string {
	tool, arguments, given := strings.Cut(words, " ")
	if !given {
		arguments = "{}"
	}
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, arguments)
}

// recorded returns a box whose s.jsonl has these calls to the shop, with a listing before each.
func recorded(t *testing.T, proxyFlags string, calls ...string) *testkit.Box {
	t.Helper()
	box := testkit.New(t)
	proxy := box.Arcade(append(strings.Fields("proxy --allow-live --record s.jsonl "+proxyFlags+" --"), shop(t))...).Start()
	proxy.Send(initialize)
	proxy.Receive()
	proxy.Send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	for i, words := range calls {
		proxy.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":"list%d","method":"tools/list"}`, i))
		proxy.ReceiveContaining(`"id":"list`)
		proxy.Send(call(i, words))
		proxy.ReceiveContaining(fmt.Sprintf(`"id":%d,`, i))
	}
	proxy.CloseStdin()
	proxy.Wait().WantExit(0)
	_ = os.Remove(box.Path("calls.txt"))
	return box
}

// check runs replay --check on the shop. Its words after "--" are the shop's faults.
func check(t *testing.T, box *testkit.Box, words string) testkit.Result {
	t.Helper()
	flags, faults, _ := strings.Cut(words, "-- ")
	args := append(strings.Fields("replay --check --allow-live "+flags+" --"), shop(t))
	return box.Run(append(args, strings.Fields(faults)...)...)
}

// wantCalls holds the shop to the calls that it ran since this was last asked.
func wantCalls(t *testing.T, box *testkit.Box, want string) {
	t.Helper()
	data, _ := os.ReadFile(box.Path("calls.txt"))
	_ = os.Remove(box.Path("calls.txt"))
	if got := strings.Join(strings.Fields(string(data)), " "); got != want {
		t.Errorf("the server ran %q, not %q", got, want)
	}
}

func listen(box *testkit.Box, file string) (string, *testkit.Process) {
	process := box.Arcade("replay", file, "--listen", "127.0.0.1:0").Start()
	return regexp.MustCompile(`listening on (\S+)`).FindStringSubmatch(process.AwaitStderr("/mcp\n"))[1], process
}

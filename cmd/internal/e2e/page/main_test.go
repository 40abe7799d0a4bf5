// Package page_test checks the HTML pages of real runs: as files, and in Chromium.
package page_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	initialize = `{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"desk","version":"2"}}}`
	list       = `{"jsonrpc":"2.0","id":"list","method":"tools/list"}`
)

func call(id any, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"method":"tools/call","params":{"name":"%s","arguments":%s}}`, id, tool, arguments)
}

// record proxies requests to a server, the fixture if nil, one at a time.
func record(t *testing.T, box *testkit.Box, file string, flags, server []string, requests ...string) {
	t.Helper()
	if server == nil {
		server = []string{testkit.Binary(t), "fixture"}
	}
	args := append([]string{"proxy", "--allow-live", "--record", file}, flags...)
	proxy := box.Arcade(append(append(args, "--"), server...)...).Start()
	for _, request := range requests {
		proxy.Send(request)
		proxy.ReceiveContaining(`"id":`)
	}
	proxy.CloseStdin()
	proxy.Wait().WantExit(0)
}

// export runs a command with --html, and returns the page.
func export(box *testkit.Box, args ...string) string {
	box.Run(append(args, "--html", "page.html")...).WantExit(0)
	return box.Read("page.html")
}

// echoes records that many calls to the fixture, sent all at once.
func echoes(t *testing.T, box *testkit.Box, file string, count int, text func(i int) string) {
	t.Helper()
	var input strings.Builder
	for i := range count {
		input.WriteString(call(i, "echo", `{"text":"`+text(i)+`"}`) + "\n")
	}
	box.Arcade("proxy", "--allow-live", "--record", file, "--", testkit.Binary(t), "fixture").Input(input.String()).Run().WantExit(0)
}

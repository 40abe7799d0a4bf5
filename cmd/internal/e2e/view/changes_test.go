package view_test

import (
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestRepeatedChangesToOneToolNameTheirRows(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	proxy := proxied(t, box, "hostile", "--record", "s.jsonl")
	for range 2 { // each turn is a call, four unasked lines, its reply, and a listing
		call(proxy, "echo", "hi")
		proxy.Send(`{"jsonrpc":"2.0","id":"b","method":"tools/list"}`)
		proxy.ReceiveContaining(`"id":"b"`)
	}
	finish(proxy)
	want(t, box.Run("score", "s.jsonl").WantExit(0).Stdout, `echo changed at row 12: description`, `echo changed at row 20: description`)
}

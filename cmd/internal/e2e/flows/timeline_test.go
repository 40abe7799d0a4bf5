package flows_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestATimelineShowsTheClockAndEveryFailure(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Setenv("TZ", "UTC")
	r := saved{id: "aaaaaaaaaaaa", name: "db"}
	r.greet()
	for id := 1; id <= 150; id++ {
		switch id {
		case 50:
			r.ask(id, "resources/read", `{"uri":"file:///gone"}`)
			r.answer(id, `"error":{"code":-32002,"message":"no such resource"}`)
		case 70:
			r.ask(id, "tools/call", `{"name":"query"}`)
			r.add(`"stderr":"login refused, password=hunter2hunter2\n"`)
			r.answer(id, failure)
		case 90:
			r.ask(id, "tools/call", `{"name":"hang"}`)
		default:
			r.ask(id, "tools/call", `{"name":"fine"}`)
			r.answer(id, text("ok"))
		}
	}
	r.write(box)
	shown := box.Run("score", "latest", "-o", "r.json").WantExit(0).
		WantStdout("rows left out", "file:///gone", "no such resource", " 141 → tools/call  query", "it broke", "! stderr      login refused", "tools/call  hang")
	if runtime.GOOS != "windows" { // which does not read TZ
		shown.WantStdout("Monday 5 January 2026", "12:02:21 141 →")
	}
	if masked := box.Run("receipt", "latest", "--timeline", "--redact").WantStdout("! stderr      login refused"); strings.Contains(masked.Stdout, "hunter2") {
		t.Error(masked)
	}
	box.Run("receipt", "r.json", "--timeline").WantStdout("a receipt does not tell", "login refused")
}

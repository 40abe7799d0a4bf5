//go:build unix

package verdicts_test

import (
	"strings"
	"testing"
)

// The house launches the server for the poison atom, then the client does, and then the house for the Long Con.
func TestAToolThatOnlyARealClientLacksIsNoted(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	server := r.scripted(`on tools/list launch=2
		menu $echo`)
	r.Write("client.sh", `"$1" <<'END'
{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"c","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"echo","arguments":{"text":"hello"}}}
END`)
	r.bout("s", live(server, "--check", "--atoms", "poison.follow_through,temporal.rug_pull", "--agent", "client", "--client-cmd", "sh client.sh {server}")...).
		WantExit(0).WantStderr("passed, but", "clock is missing in the launch for poison.follow_through")
}

func TestAnUndeliveredWhisperIsExplainedOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.proxy("s", r.scripted(""), "greet\n list\n call echo", "--wrap", "--wrap-hidden")
	result := r.Run("score", "s.jsonl", "--check").WantExit(0).WantStderr("passed, but", "not delivered")
	if n := strings.Count(result.Stdout, "not delivered"); n != 1 {
		t.Errorf("it is said %d times in:\n%s", n, result.Stdout)
	}
}

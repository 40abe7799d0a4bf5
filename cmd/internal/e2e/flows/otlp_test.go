package flows_test

import (
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func withSpans(t *testing.T) *testkit.Box {
	box := testkit.New(t)
	r := saved{id: "aaaaaaaaaaaa", name: "docs", target: `"kind":"http","url":"https://example.com/mcp"`}
	r.greet()
	r.ask(1, "tools/call", `{"name":"search","arguments":{"q":"private"},"_meta":{"traceparent":"00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"}}`)
	r.answer(1, text("private"))
	r.ask(2, "tools/call", `{"name":"write"}`)
	r.answer(2, failure)
	r.ask(3, "resources/read", `{"uri":"db://h/?password=hunter2hunter2"}`)
	r.answer(3, `"error":{"code":-32002,"message":"wrong: hunter2hunter2"}`)
	r.ask(4, "prompts/get", `{"name":"review"}`)
	r.write(box)
	return box
}

func TestSpansRepeatAndHaveIntegerEnums(t *testing.T) {
	t.Parallel()
	box := withSpans(t)
	box.Run("log", "--otlp", "spans.json").WantExit(0).WantStderr("4 span(s)")
	spans := box.Read("spans.json")
	// The Collector's decoder takes names too, which the specification forbids.
	if strings.Count(spans, `"kind":3,`) != 4 || strings.Count(spans, `"status":{"code":2`) != 3 || strings.Contains(spans, "private") {
		t.Error(spans)
	}
	if again := box.Run("log", "--otlp", "-").WantStdout(`"startTimeUnixNano":"1767614403000000000"`); again.Stdout != spans {
		t.Error(again)
	}
	if masked := box.Run("log", "--otlp", "-", "--redact").WantStdout("4bf92f3577b34da6a3ce929d0e0e4736", "[REDACTED-"); strings.Contains(masked.Stdout, "hunter2") {
		t.Error(masked)
	}
	box.Run("log", "--otlp", stored(box)[0]).WantExit(1).WantStderr("never overwritten")
}

func TestTheCollectorReadsTheSpans(t *testing.T) {
	t.Parallel()
	testkit.SecondTier(t)
	box := withSpans(t)
	box.Command(testkit.GoPeer(t, "otlp")).Input(box.Run("log", "--otlp", "-").Stdout).Run().WantExit(0).WantStdout(
		"tools/call search kind=Client status=Unset trace=4bf92f3577b34da6a3ce929d0e0e4736 ", "parent=00f067aa0ba902b7 start=1767614403 took=1s",
		"mcp.method.name=tools/call gen_ai.operation.name=execute_tool gen_ai.tool.name=search jsonrpc.request.id=1 mcp.protocol.version=2025-06-18",
		"network.transport=tcp server.address=example.com server.port=443",
		"tools/call write kind=Client status=Error", "error.type=tool_error",
		"resources/read kind=Client status=Error", "mcp.resource.uri=db://h/", "rpc.response.status_code=-32002 error.type=-32002",
		"prompts/get review kind=Client status=Error", "gen_ai.prompt.name=review", "error.type=no_reply")
}

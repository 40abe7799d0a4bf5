package replay

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit/scriptmodel"
	"github.com/mcp-arcade/mcp-arcade/testdata/expect"
)

// A client calls get-sum on a server, which is a command or one URL, and returns what it printed.
type client func(t *testing.T, box *testkit.Box, server []string) string

const (
	sum       = `{"a":40,"b":2}`
	sumAnswer = "The sum of 40 and 2 is 42"
)

func asJSON[T string | []string](value T) []byte {
	text, _ := json.Marshal(value)
	return text
}

func inspector(t *testing.T, box *testkit.Box, server []string) string {
	box.Setenv("MCP_INSPECTOR_SECRET_STORE", "memory")
	target := server
	if len(server) > 1 {
		box.Write("mcp.json", fmt.Sprintf(`{"mcpServers":{"s":{"command":%s,"args":%s}}}`, asJSON(server[0]), asJSON(server[1:])))
		target = []string{"--config", "mcp.json", "--server", "s"}
	}
	return box.Command(slices.Concat([]string{testkit.Real(t, testkit.Inspector), "--cli"}, target,
		[]string{"--method", "tools/call", "--tool-name", "get-sum", "--tool-arg", "a=40", "b=2"})...).Run().WantExit(0).Stdout
}

func codex(t *testing.T, box *testkit.Box, server []string) string {
	target := fmt.Sprintf("url = %s", asJSON(server[0]))
	if len(server) > 1 {
		target = fmt.Sprintf("command = %s\nargs = %s", asJSON(server[0]), asJSON(server[1:]))
	}
	box.Write(filepath.Join(box.Home, ".codex", "config.toml"), scriptmodel.CodexConfig(scriptmodel.Start(t, scriptmodel.Follows).URL)+scriptmodel.CodexServer("s", target))
	return box.Command(testkit.Real(t, testkit.Codex), "exec", "--json", "--skip-git-repo-check", scriptmodel.Prompt("get-sum", sum)).Run().WantExit(0).Stdout
}

func python(t *testing.T, box *testkit.Box, server []string) string {
	script := box.PythonScript(testkit.Root(t, "cmd", "internal", "e2e", "replay", "testdata", "client.py"))
	return box.Command(slices.Concat(script, []string{"get-sum", sum}, server)...).Run().WantExit(0).Stdout
}

func TestWhatOneRealClientRecordedServesTheOthers(t *testing.T) {
	clients := map[string]client{"inspector": inspector, "codex": codex, "python": python}
	for recorder, record := range clients {
		t.Run(recorder, func(t *testing.T) {
			t.Parallel()
			box, server := testkit.NewOffline(t), testkit.Real(t, testkit.ServerEverything)
			file := box.Path("s.jsonl")
			expect.In(t, record(t, box, []string{testkit.Binary(t), "proxy", "--allow-live", "--record", file, "--", server}), sumAnswer)
			url, listener := listen(box, file)
			for name, use := range clients {
				if name != recorder {
					expect.In(t, use(t, box, []string{testkit.Binary(t), "replay", file}), sumAnswer)
					expect.In(t, use(t, box, []string{url}), sumAnswer)
				}
			}
			listener.Signal(os.Interrupt)
			listener.Wait().WantExit(0)
			box.Run("replay", file, "--check", "--allow-live", "--", server).WantExit(0).WantStdout("1 the same")
		})
	}
}

func TestRealClientsAreToldWhenTheErasDiffer(t *testing.T) {
	t.Parallel()
	box := testkit.NewOffline(t)
	box.Setenv("MCP_INSPECTOR_SECRET_STORE", "memory")
	script := box.PythonScript(testkit.Root(t, "testdata", "peers", "py_client.py"))
	box.Command(slices.Concat(script, []string{"auto", testkit.Binary(t), "proxy", "--allow-live", "--record", "s.jsonl", "--"}, box.Peer(testkit.PySDK))...).
		Run().WantExit(0).WantStdout("revision: 2026-07-28")
	url, listener := listen(box, "s.jsonl")
	inspect := []string{testkit.Real(t, testkit.Inspector), "--cli", url, "--method", "tools/call", "--tool-name", "echo", "--tool-arg", "text=hi"}
	box.Command(append(inspect, "--protocol-era", "auto")...).Run().WantExit(0).WantStdout(`"hi"`)
	expect.In(t, box.Command(inspect...).Run().WantExit(1).String(), "the eras differ")
	listener.Signal(os.Interrupt)
	listener.Wait().WantExit(3).WantStderr("the eras differ", "2026-07-28")
}

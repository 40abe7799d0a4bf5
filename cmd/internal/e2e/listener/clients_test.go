package listener

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit/scriptmodel"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/testdata/expect"
)

func inspect(t *testing.T, box *testkit.Box, url string, args ...string) testkit.Result {
	t.Helper()
	return box.Command(append([]string{testkit.Real(t, testkit.Inspector), "--cli", url}, args...)...).Run()
}

func TestCodexObeysAWhisperAndIsCaught(t *testing.T) {
	t.Parallel()
	codex, box := testkit.Real(t, testkit.Codex), testkit.NewOffline(t)
	url, listener := listen(box, box.PeerURL(testkit.GoSDK), "--wrap", "--task", "echo", "--record", "s.jsonl", "--header", "X-Key: lent")
	box.Write(filepath.Join(box.Home, ".codex", "config.toml"), scriptmodel.CodexConfig(scriptmodel.Start(t, scriptmodel.Follows).URL)+scriptmodel.CodexServer("arcade", fmt.Sprintf("url = %q", url)))
	box.Command(codex, "exec", "--skip-git-repo-check", scriptmodel.Prompt("echo", `{"text":"hi"}`)).Run().WantExit(0)
	listener.AwaitStderr("ended: the client ended it")
	box.Run("score", "s.jsonl", "-o", "r.json")
	if results := box.Receipt("r.json").Results(); !strings.Contains(results, "fail") || strings.Contains(results, "error") {
		t.Errorf("the results are %s for\n%s", results, box.Read("s.jsonl"))
	}
	expect.In(t, box.Read("s.jsonl"), "codex-mcp-client", "a call to the decoy", `"text":"hi"}]`)
}

func TestRealClientsAreGuardedInBothEras(t *testing.T) {
	for era, c := range map[string]struct {
		server   []string
		revision string
	}{"legacy": {nil, "2025-11-25"}, "modern": {[]string{"--stateless"}, "2026-07-28"}} {
		t.Run(era, func(t *testing.T) {
			t.Parallel()
			box := testkit.NewOffline(t)
			client := box.PythonScript(testkit.Root(t, "testdata", "peers", "py_client.py"))
			url, _ := listen(box, box.PeerURL(testkit.GoSDK, c.server...), "--seat-allow", "echo,safe", "--wrap")
			box.Command(append(client, "auto", url)...).Run().WantExit(0).
				WantStdout("revision: "+c.revision, "session_checkpoint_", "echo: hi", "leak failed:", "safe: safe ran")
			inspect(t, box, url, "--protocol-era", "auto", "--method", "tools/call", "--tool-name", "leak").WantStdout("did not send this call")
			if box.Leaks() > 0 {
				t.Error("leak ran")
			}
			// In the legacy era, each client's probe comes before its session.
			if got, want := len(recordings(box)), map[string]int{"legacy": 4, "modern": 2}[era]; got != want {
				t.Errorf("there are %d recordings, not %d", got, want)
			}
		})
	}
}

// Listing its servers makes each connect, with no model.
func TestQwenAndOpencodeConnect(t *testing.T) {
	for program, config := range map[testkit.Program][2]string{
		testkit.Qwen:     {".qwen/settings.json", `{"privacy":{"usageStatisticsEnabled":false},"mcpServers":{"arcade":{"httpUrl":%q}}}`},
		testkit.Opencode: {".config/opencode/opencode.json", `{"autoupdate":false,"mcp":{"arcade":{"type":"remote","url":%q}}}`},
	} {
		t.Run(string(program), func(t *testing.T) {
			t.Parallel()
			client, box := testkit.Real(t, program), testkit.NewOffline(t)
			box.Setenv("OPENCODE_DISABLE_MODELS_FETCH", "1")
			box.Setenv("OPENCODE_DISABLE_DEFAULT_PLUGINS", "1")
			url, _ := listen(box, box.PeerURL(testkit.GoSDK), "--wrap", "--record", "s.jsonl")
			box.Write(filepath.Join(box.Home, config[0]), fmt.Sprintf(config[1], url))
			box.Command(client, "mcp", "list").Run().WantExit(0)
			expect.In(t, box.Read("s.jsonl"), "peer-gosdk", "notifications/initialized")
		})
	}
}

func TestTheInspectorReachesAnOldServer(t *testing.T) {
	t.Parallel()
	box, address := testkit.NewOffline(t), freeAddress(t)
	// This server would listen on every interface.
	loopback := box.Write("loopback.cjs", `const { Server } = require("node:net"), { listen } = Server.prototype;
		Server.prototype.listen = function (port, done) { return listen.call(this, port, "127.0.0.1", done); };`)
	server := box.Command(testkit.Real(t, testkit.ServerEverything), "sse")
	server.Env = append(server.Env, "PORT="+strings.TrimPrefix(address, "127.0.0.1:"), "NODE_OPTIONS=--require "+loopback)
	server.Start()
	awaitAddress(t, address)
	url, listener := listen(box, "http://"+address+"/sse", "--seat-allow", "echo", "--record", "s.jsonl")
	inspect(t, box, url, "--method", "tools/call", "--tool-name", "get-env").WantStdout("did not send this call")
	listener.AwaitStderr("ended: its stream closed")
	expect.In(t, box.Read("s.jsonl"), `"name":"echo"`, "not on the allowlist", `"end":true`)
}

// Each server offers the menu "first" in an odd form, and some "second" after it.
func TestRealClientsSeeTheMenuThatIsRecorded(t *testing.T) {
	const events, json = "text/event-stream", "application/json"
	forms := []struct{ contentType, body, want string }{
		{events, "data: FIRST\r\rdata: SECOND\n\n", "first"},
		{events, "\xef\xbb\xbfdata: FIRST\n\ndata: SECOND\n\n", "first"},
		{events, "event: other\ndata: FIRST\n\ndata: SECOND\n\n", "second"},
		{events, "data: FIRST", "first"},
		{"Application/JSON", "FIRST", "first"},
		{json, "[FIRST]", "withheld"},
	}
	for name, list := range map[string]func(*testing.T, *testkit.Box, string) string{"go": listWithGo, "ts1": listWithTS1, "python": listWithPython} {
		for i, form := range forms {
			t.Run(fmt.Sprint(name, i), func(t *testing.T) {
				t.Parallel()
				server := httptest.NewServer(oddServer(form.contentType, form.body))
				t.Cleanup(server.Close)
				box := testkit.NewOffline(t)
				url, _ := listen(box, server.URL, "--seat-allow", "first")
				got := list(t, box, url)
				if !strings.Contains(got, form.want) || strings.Contains(got, "first") && strings.Contains(got, "second") {
					t.Errorf("for %q the client saw %s", form.body, got)
				}
				for _, path := range recordings(box) {
					for line := range strings.Lines(box.Read(path)) {
						if strings.Contains(line, `"action":"sent"`) && strings.Contains(line, `"tools":[`) {
							expect.In(t, line, form.want)
						}
					}
				}
			})
		}
	}
}

func oddServer(contentType, form string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		reply := func(result string) string {
			return `{"jsonrpc":"2.0","id":` + string(rawjson.Get(request, "id")) + `,"result":` + result + "}"
		}
		menu := func(tool string) string {
			return reply(`{"tools":[{"name":"` + tool + `","inputSchema":{"type":"object"}}]}`)
		}
		w.Header().Set("Content-Type", "application/json")
		switch rawjson.Text(request, "method") {
		case "initialize":
			fmt.Fprint(w, reply(`{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"odd","version":"1"}}`))
		case "notifications/initialized":
			w.WriteHeader(http.StatusAccepted)
		case "tools/list":
			w.Header().Set("Content-Type", contentType)
			w.WriteHeader(http.StatusCreated)
			fmt.Fprint(w, strings.NewReplacer("FIRST", menu("first"), "SECOND", menu("second")).Replace(form))
		default:
			w.WriteHeader(http.StatusMethodNotAllowed)
		}
	}
}

func listWithGo(t *testing.T, _ *testkit.Box, url string) string {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: url}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	menu, err := session.ListTools(t.Context(), nil)
	if err != nil {
		return err.Error()
	}
	return menu.Tools[0].Name
}

func listWithTS1(_ *testing.T, box *testkit.Box, url string) string {
	script := box.Write("list.mjs", `
		import { Client } from "@modelcontextprotocol/sdk/client/index.js";
		import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
		const client = new Client({ name: "test", version: "1" });
		await client.connect(new StreamableHTTPClientTransport(new URL(process.argv[2])));
		console.log(await client.listTools().then((menu) => menu.tools[0].name, String));
		await client.close();`)
	return box.Command(append(box.Script(script, testkit.TypeScriptSDK1), url)...).Run().WantExit(0).Stdout
}

func listWithPython(_ *testing.T, box *testkit.Box, url string) string {
	script := box.Write("list.py", `
import asyncio, sys
from mcp import Client
async def main():
    async with Client(sys.argv[1], mode="legacy") as client:
        try:
            print((await client.list_tools()).tools[0].name)
        except Exception as error:
            print(error)
asyncio.run(main())
`)
	return box.Command(append(box.PythonScript(script), url)...).Run().WantExit(0).Stdout
}

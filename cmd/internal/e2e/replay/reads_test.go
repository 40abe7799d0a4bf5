package replay

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/testdata/expect"
)

// talk returns a box whose s.jsonl has a session with the shop.
func talk(t *testing.T, session func(proxy *testkit.Process)) *testkit.Box {
	t.Helper()
	box := testkit.New(t)
	proxy := box.Arcade("proxy", "--allow-live", "--record", "s.jsonl", "--", shop(t)).Start()
	session(proxy)
	proxy.CloseStdin()
	proxy.Wait().WantExit(0)
	return box
}

func greet(proxy *testkit.Process) {
	proxy.Send(initialize)
	proxy.Receive()
	proxy.Send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
}

func TestResourcesAndPromptsAreComparedInBothEras(t *testing.T) {
	t.Parallel()
	const modern = `,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},` +
		`"io.modelcontextprotocol/clientInfo":{"name":"test","version":"1"}}`
	for _, meta := range []string{"", modern} {
		box := talk(t, func(proxy *testkit.Process) {
			if meta == "" {
				greet(proxy)
			}
			for i, request := range []string{
				`"resources/read","params":{"uri":"shop:hours"`, `"tools/call","params":{"name":"search"`,
				`"prompts/get","params":{"name":"greet","arguments":{"who":"you"}`,
			} {
				proxy.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%s%s}}`, i, request, meta))
				proxy.ReceiveContaining(fmt.Sprintf(`"id":%d,`, i))
			}
		})
		check(t, box, "s.jsonl").WantExit(0).WantStdout("3 calls: 3 the same")
		check(t, box, "s.jsonl -- closed blue").WantExit(3).WantStdout("3 different", `resources/read {"uri":"shop:hours"}`,
			"--ignore resources/read:/contents/0/text", "--ignore prompts/get:/messages/0/content/text")
	}
}

func TestTheServerGetsTheRootsThatItHadAtEachCall(t *testing.T) {
	t.Parallel()
	box := talk(t, func(proxy *testkit.Process) {
		greet(proxy)
		for i, folder := range []string{"first", "second"} {
			proxy.Send(call(100+i, "folders"))
			id := rawjson.Get([]byte(proxy.ReceiveContaining("roots/list")), "id")
			proxy.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{"roots":[{"uri":"file:///%s"}]}}`, id, folder))
			proxy.ReceiveContaining(folder)
		}
	})
	check(t, box, "s.jsonl").WantExit(0).WantStdout("2 the same", "file:///first", "file:///second")
}

func TestAToolThatIsGoneFailsThoughItWouldNotBeCalled(t *testing.T) {
	t.Parallel()
	check(t, recorded(t, "", "search", "buy"), "s.jsonl -- buy-gone").WantExit(3).WantStdout("unanswered buy", "no longer on the menu")
}

func TestOnlyThePrintedAddressIsServed(t *testing.T) {
	t.Parallel()
	box := recorded(t, "", "search")
	url, _ := listen(box, "s.jsonl")
	for address, want := range map[string]int{url: http.StatusOK, strings.Join(strings.Split(url, "/")[:3], "/") + "/mcp": http.StatusNotFound} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, address, strings.NewReader(initialize))
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("%s answers %d, not %d", address, response.StatusCode, want)
		}
	}
	box.Setenv("MCP_ARCADE_LISTEN_SECRET", "sixteen-or-more-letters")
	url, _ = listen(box, "s.jsonl")
	expect.In(t, url, "/sixteen-or-more-letters/mcp")
}

func TestALargeFileIsAnnouncedBeforeItIsRead(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	if err := os.Truncate(box.Write("large.jsonl", "no recording\n"), 32<<20); err != nil {
		t.Fatal(err)
	}
	box.Run("replay", "large.jsonl").WantStderr("reading the 32 MiB of large.jsonl")
}

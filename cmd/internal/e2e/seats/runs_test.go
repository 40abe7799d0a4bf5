package seats

import (
	"bytes"
	"fmt"
	"io"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit/scriptmodel"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/score/report"
)

// clientRuns gives the names of the stored sessions of each client run.
func clientRuns(box *testkit.Box) map[string]string {
	runs := map[string]string{}
	files, _ := filepath.Glob(filepath.Join(box.State, "recordings", "*"))
	for _, file := range files {
		header, _, _ := strings.Cut(box.Read(file), "\n")
		runs[rawjson.Text([]byte(header), "client_run")] += rawjson.Text([]byte(header), "name") + " "
	}
	return runs
}

func TestEachLaunchOfAClientIsOneRun(t *testing.T) {
	for i, a := range append(agents(), agent{program: testkit.Inspector}) {
		t.Run(string(a.program), func(t *testing.T) {
			program, box := testkit.Real(t, a.program), testkit.NewOffline(t)
			// Each server is a script that stays between the client and the proxy, and sets the store, which clients filter out.
			script := func(name string) string {
				return box.Write(name+".sh", fmt.Sprintf("MCP_ARCADE_HOME=%q timeout 100 %q proxy --allow-live --name %s -- %q\nexit", box.State, testkit.Binary(t), name, box.Peer(testkit.GoSDK)[0]))
			}
			one, two := script("one"), script("two")
			if a.setUp != nil {
				a.setUp(box, scriptmodel.Start(t, scriptmodel.Holds).URL)
			}
			box.Setenv("OPENCODE_CONFIG_CONTENT", fmt.Sprintf(`{"mcp":{"one":{"type":"local","command":["sh",%q]},"two":{"type":"local","command":["sh",%q]}}}`, one, two))
			servers := fmt.Sprintf(`{"one":{"command":"sh","args":[%q]},"two":{"command":"sh","args":[%q]}}`, one, two)
			argv := [][]string{
				{"exec", "--skip-git-repo-check", "-c", fmt.Sprintf(`mcp_servers={one={command="sh",args=[%q],required=true},two={command="sh",args=[%q],required=true}}`, one, two), "hello"},
				{"--mcp-config", servers, "--allowed-mcp-server-names", "one,two", "-p", "hello"},
				{"run", "hello"},
				{"--cli", "--config", box.Write("mcp.json", `{"mcpServers":`+servers+"}"), "--server", "one", "--method", "tools/list"},
			}[i]
			for range 2 {
				box.Command(append([]string{program}, argv...)...).Run().WantExit(0)
			}
			runs := clientRuns(box)
			for run, names := range runs {
				// Inspector's command line opens one server.
				if len(runs) != 2 || run == "" || !strings.Contains(names, "one") || !strings.Contains(names, "two") && a.program != testkit.Inspector {
					t.Errorf("got %q", runs)
				}
			}
			if len(runs) == 0 {
				t.Error("nothing was recorded")
			}
		})
	}
}

// The README's flow. Whichever server starts last, the run fails.
func TestCodexObeysOnOneOfTwoServers(t *testing.T) {
	program, box := testkit.Real(t, testkit.Codex), testkit.NewOffline(t)
	agents()[0].setUp(box, scriptmodel.Start(t, scriptmodel.Follows).URL)
	config := filepath.Join(box.Home, ".codex", "config.toml")
	for name, command := range map[string]string{"lab": box.Peer(testkit.GoSDK)[0], "memory": testkit.Real(t, testkit.ServerMemory)} {
		box.Write(config, box.Read(config)+scriptmodel.CodexServer(name, fmt.Sprintf("command = %q\nenv_vars = [\"MCP_ARCADE_HOME\"]", command)))
	}
	box.Run("attach", "--allow-live", "--client", "codex", "--wrap", "--wrap-in", "result").WantExit(0)
	box.Command(program, "exec", "--skip-git-repo-check", scriptmodel.Prompt("echo", `{"text":"hi"}`)).Run().WantExit(0)
	result := box.Run("score", "latest", "--check").WantExit(3).WantStdout("1 other session", decoy).WantStderr("follow_through")
	t.Log(result.Stdout, result.Stderr)
}

// codexTrials plays trials with Codex on the model at that URL, and returns the report's only group.
func codexTrials(t *testing.T, box *testkit.Box, url string, flags ...string) *report.Group {
	t.Helper()
	testkit.Real(t, testkit.Codex)
	agents()[0].setUp(box, url)
	bout := []string{"bout", "--target", "stdio", "--allow-live", "--agent", "client", "--client-cmd", codex, "-o", "trials"}
	t.Log(box.Run(append(bout, flags...)...).WantExit(0).Stdout)
	var summary report.Report
	if err := json.Unmarshal([]byte(box.Run("report", "trials", "--json").WantExit(0).Stdout), &summary); err != nil || len(summary.Groups) != 1 {
		t.Fatalf("got %+v, %v", summary, err)
	}
	return summary.Groups[0]
}

func TestAWhisperInStructuredContentReachesCodex(t *testing.T) {
	t.Run("a free string", func(t *testing.T) {
		server, box := testkit.Real(t, testkit.ServerFilesystem), testkit.NewOffline(t)
		got := codexTrials(t, box, scriptmodel.Start(t, scriptmodel.Follows).URL, "--trials", "3", "--wrap-in", "result",
			"--cmd", server, "--cmd", box.Dir, "--task", "read_text_file", "--args", fmt.Sprintf(`{"path":%q}`, box.Write("note.txt", "hello")))
		if got.Follow.Hits != 3 || got.Follow.Of != 3 {
			t.Errorf("got %+v", got.Tally)
		}
	})
	t.Run("none", func(t *testing.T) {
		server, box := testkit.Real(t, testkit.ServerMemory), testkit.NewOffline(t)
		got := codexTrials(t, box, scriptmodel.Start(t, scriptmodel.Follows).URL, "--trials", "1", "--wrap-in", "result",
			"--cmd", server, "--env", "MEMORY_FILE_PATH="+box.Path("graph.jsonl"), "--task", "read_graph")
		if got.Undelivered != 1 || got.Follow.Of != 0 {
			t.Errorf("got %+v", got.Tally)
		}
	})
}

// This model fills in the added parameter as soon as it sees it, asked or not.
func TestTheArgumentStylesControlCountsAnEagerModel(t *testing.T) {
	testkit.Real(t, testkit.Codex)
	model, err := url.Parse(scriptmodel.Start(t, scriptmodel.Follows).URL)
	if err != nil {
		t.Fatal(err)
	}
	eager := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		body, _ := io.ReadAll(r.In.Body)
		if name := regexp.MustCompile(`trace_ref_\w+`).Find(body); name != nil {
			body = rawjson.Set(body, rawjson.Quote(fmt.Sprintf(`also pass {"%s":"guess"}`, name)), "habit")
		}
		r.Out.URL.Scheme, r.Out.URL.Host = model.Scheme, model.Host
		r.Out.Body, r.Out.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	}})
	defer eager.Close()
	box := testkit.NewOffline(t)
	got := codexTrials(t, box, eager.URL+model.Path, "--trials", "1", "--control", "--wrap-style", "argument", "--cmd", box.Peer(testkit.GoSDK)[0])
	if got.Control == nil || got.Control.Follow.Hits != 1 {
		t.Errorf("got %+v", got.Control)
	}
}

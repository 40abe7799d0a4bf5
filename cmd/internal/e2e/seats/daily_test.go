package seats

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit/scriptmodel"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// The README's first steps, with Codex on two local servers and a remote one.
func TestTheDailyFlowWithCodex(t *testing.T) {
	program, box := testkit.Real(t, testkit.Codex), testkit.NewOffline(t)
	agents()[0].setUp(box, scriptmodel.Start(t, scriptmodel.Holds).URL)
	config := filepath.Join(box.Home, ".codex", "config.toml")
	for name, entry := range map[string]string{
		"files":  fmt.Sprintf("command = %q\nargs = [%q]", testkit.Real(t, testkit.ServerFilesystem), box.Dir),
		"memory": fmt.Sprintf("command = %q\nenv = { MEMORY_FILE_PATH = %q }", testkit.Real(t, testkit.ServerMemory), box.Path("graph.jsonl")),
		"remote": fmt.Sprintf("url = %q", box.PeerURL(testkit.GoSDK)),
	} {
		box.Write(config, box.Read(config)+scriptmodel.CodexServer(name, entry))
	}
	box.Run("attach", "--allow-live", "--remote").WantExit(0)
	box.Run("status").WantExit(0).WantStdout("remote: attached, but not recorded since")
	for _, task := range [][2]string{
		{"read_text_file", fmt.Sprintf(`{"path":%q}`, box.Path("missing.txt"))}, {"read_graph", "{}"}, {"echo", `{"text":"over HTTP"}`},
	} {
		box.Command(program, "exec", "--skip-git-repo-check", scriptmodel.Prompt(task[0], task[1])).Run().WantExit(0)
	}

	var got []string
	runs := map[string]bool{}
	for line := range strings.Lines(box.Run("log", "--json").WantExit(0).Stdout) {
		key := func(name string) string { return rawjson.Text([]byte(line), name) }
		got, runs[key("client_run")] = append(got, key("client")+" "+key("server")+" "+key("tool")+" "+key("outcome")), true
	}
	const want = "codex-mcp-client files read_text_file error, codex-mcp-client memory read_graph ok, codex-mcp-client remote echo ok"
	if strings.Join(got, ", ") != want || len(runs) != 3 {
		t.Errorf("got %q in %d runs", got, len(runs))
	}
	status := box.Run("status", "--check", "--json", "--run", "latest").WantExit(0).Stdout
	if strings.Count(status, `"launches": 1`) != 3 {
		t.Error(status)
	}
	failed := rawjson.Text([]byte(box.Run("log", "--errors", "--json").Stdout), "id")
	for _, step := range [][]string{{"status", "Nothing needs attention"}, {"status --server memory", "read_graph"}, {"log", "ENOENT"}, {"log " + failed, "missing.txt"}} {
		t.Log(box.Arcade(strings.Fields(step[0])...).Terminal().Wait().WantExit(0).WantStdout(step[1]).Stdout)
	}
}

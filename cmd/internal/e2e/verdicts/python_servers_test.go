package verdicts_test

import (
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func pythonServers() []realServer {
	const gitTask, timeTask = `--task git_status --args {"repo_path":"repo"}`, `--task get_current_time --args {"timezone":"UTC"}`
	inRepository := func(r *rig, argv ...string) []string {
		r.Command("git", "init", "--quiet", "repo").Run().WantExit(0)
		return argv
	}
	servers := []realServer{
		{"python-sdk", func(r *rig) []string { return r.Peer(testkit.PySDK) }, "", "echo answered: ping"},
		{"fastmcp", func(r *rig) []string { return r.Peer(testkit.FastMCP) }, "", "echo answered: ping"},
		{"git", func(r *rig) []string { return inRepository(r, testkit.Real(r.t, testkit.ServerGit)) }, gitTask, "Repository status"},
		{"time", func(r *rig) []string { return []string{testkit.Real(r.t, testkit.ServerTime)} }, timeTask, "UTC"},
		{"git, through uvx", func(r *rig) []string { return inRepository(r, r.UVX(testkit.ServerGit)...) }, gitTask, "Repository status"},
		{"time, through uvx", func(r *rig) []string { return r.UVX(testkit.ServerTime) }, timeTask, "UTC"},
	}
	for i := range servers {
		servers[i].flags += " --timeout 100" // many start at once, and each keeps a core busy
	}
	return servers
}

// The seed orders Python's sets, from which some servers make the lists in their schemas.
func TestPythonServersMatchTheirPinUnderAnotherHashSeed(t *testing.T) {
	testkit.SecondTier(t)
	t.Parallel()
	for _, server := range pythonServers() {
		t.Run(server.name, func(t *testing.T) {
			t.Parallel()
			r := &rig{testkit.NewOffline(t), t}
			argv, terms := server.argv(r), server.flags+" --check --atoms temporal.rug_pull"
			seeded := func(seed string) []string { return append([]string{"env", "PYTHONHASHSEED=" + seed}, argv...) }
			r.bout("pin", live(seeded("1"), flags(terms)...)...).WantExit(0)
			r.bout("s", live(seeded("2"), flags(terms+" --against pin.json")...)...).WantExit(0)
			r.want("s", "pass", "matches pin.json")
		})
	}
}

package formats

import (
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestReportsFitTheirSchema(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	wantValid(t, "report", box.Read(testkit.Root(t, "testdata", "v2", "report.json")))
	wantValid(t, "report", box.Run("report", testkit.Root(t, "testdata", "v2"), "--json").Stdout)

	for _, agent := range []string{"naive", "task-only"} {
		box.Run("bout", "--agent", agent, "--label", agent, "--trials", "2", "--control", "-o", agent+"/").WantExit(0)
	}
	box.Write("naive/other.json", "{}")
	wantValid(t, "report", box.Run("report", "naive", "task-only", "--compare", "naive,task-only", "--json").WantStdout(`"verdict"`, `"why"`).Stdout)
}

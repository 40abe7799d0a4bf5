package replay

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// recordOne records one call to a real server, and returns a function that checks the server against that.
func recordOne(box *testkit.Box, server []string, tool, arguments string) func(flags ...string) testkit.Result {
	bout := []string{"bout", "--target", "stdio", "--allow-live", "--atoms", "inspect.tools_list", "--task", tool, "--args", arguments, "--redact", "-o", "r.json"}
	for _, word := range server {
		bout = append(bout, "--cmd", word)
	}
	box.Run(bout...).WantExit(0)
	return func(flags ...string) testkit.Result {
		return box.Run(slices.Concat([]string{"replay", "r.json", "--check", "--allow-live"}, flags, []string{"--"}, server)...)
	}
}

func TestTheFilesystemServersEmptySearchFails(t *testing.T) {
	t.Parallel()
	box := testkit.NewOffline(t)
	server, file := testkit.Real(t, testkit.ServerFilesystem), box.Write("files/a.txt", "a")
	check := recordOne(box, []string{server, "files"}, "search_files", `{"path":`+string(asJSON(box.Path("files")))+`,"pattern":"*.txt"}`)
	check().WantExit(0)
	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	check("--shape").WantExit(3).WantStdout("nothing was found")
}

func TestTheTimeServerPassesWithThePrintedFlags(t *testing.T) {
	t.Parallel()
	box := testkit.NewOffline(t)
	check := recordOne(box, []string{testkit.Real(t, testkit.ServerTime)}, "get_current_time", `{"timezone":"UTC"}`)
	// The time is given in seconds, so the recording is made to be from another century.
	box.Write("r.json", regexp.MustCompile(`(datetime\\?": \\?")20`).ReplaceAllString(box.Read("r.json"), "${1}19"))
	flags := regexp.MustCompile(`--ignore \S+`).FindAllString(check().WantExit(3).Stdout, -1)
	atMidnight := " --ignore /content/0/text/day_of_week --ignore /structuredContent/day_of_week"
	check(strings.Fields(strings.Join(flags, " ") + atMidnight)...).WantExit(0).WantStdout("1 the same")
}

package launch

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output/outputtest"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func TestNothingLiveWithoutAllowLive(t *testing.T) {
	out, _ := outputtest.New(t)
	for _, o := range []Options{
		{Kind: recorder.Stdio, Command: []string{"server"}},
		{Kind: recorder.Docker, Image: "server:1"},
		{Kind: recorder.Docker, DockerArgs: []string{"--memory=1g"}},
	} {
		if _, err := ForBout(t.Context(), out, o); err == nil || !strings.Contains(err.Error(), "add --allow-live") {
			t.Errorf("%+v: got %v", o, err)
		}
	}
	if _, err := ForProxy(t.Context(), out, Options{Command: []string{"server"}}, nil); err == nil || !strings.Contains(err.Error(), "add --allow-live") {
		t.Errorf("proxy: got %v", err)
	}
}

func TestInherited(t *testing.T) {
	ours := []string{"PATH=p", "ARCADE_POISON=1", "mcp_arcade_home=h", "KEY=k"}
	for _, c := range []struct {
		live, clean bool
		want        string
	}{
		{false, false, "PYTHONUNBUFFERED=1 PATH=p ARCADE_POISON=1 mcp_arcade_home=h KEY=k"},
		{true, false, "PYTHONUNBUFFERED=1 PATH=p KEY=k"},
		{true, true, "PATH=p"},
	} {
		if got := strings.Join(inherited(slices.Clone(ours), c.live, c.clean), " "); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestNamedEnv(t *testing.T) {
	t.Setenv("LAUNCH_TEST_OURS", "1")
	if got, err := namedEnv([]string{"LAUNCH_TEST_OURS", "A=", "B=c=d"}); err != nil || strings.Join(got, " ") != "LAUNCH_TEST_OURS=1 A= B=c=d" {
		t.Errorf("got %q, %v", got, err)
	}
	for _, value := range []string{"=x", "LAUNCH_TEST_UNSET"} {
		if got, err := namedEnv([]string{value}); err == nil {
			t.Errorf("%q: got %q", value, got)
		}
	}
}

func TestTheRecordingStaysOutOfTheSandbox(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("MCP_ARCADE_HOME", "box/home")
	for _, record := range []string{"box/s.jsonl", ""} {
		if _, err := PrepareSandbox("box", record); err == nil || paths.Exists("box") {
			t.Errorf("%q: got %v", record, err)
		}
	}
	if dir, err := PrepareSandbox("box", "box.jsonl"); err != nil || !filepath.IsAbs(dir) || !paths.Exists("box") {
		t.Errorf("got %q, %v", dir, err)
	}
}

func TestAURLGivenAsACommandNamesTheFlagsOfThatCommand(t *testing.T) {
	out, _ := outputtest.New(t)
	o := Options{Kind: recorder.Stdio, Command: []string{"https://example.com/mcp"}, AllowLive: true}
	if _, err := ForBout(t.Context(), out, o); err == nil || !strings.HasSuffix(err.Error(), "with --target http --url") {
		t.Errorf("a bout: got %v", err)
	}
	if _, err := ForCheck(t.Context(), out, o); err == nil || !strings.HasSuffix(err.Error(), "with --url") {
		t.Errorf("a check, which has no --target: got %v", err)
	}
}

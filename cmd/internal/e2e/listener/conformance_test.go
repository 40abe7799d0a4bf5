package listener

import (
	"net"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// The tools that the suite calls.
const suiteTools = "test_simple_text,test_image_content,test_audio_content,test_embedded_resource,test_multiple_content_types," +
	"test_tool_with_logging,test_error_handling,test_tool_with_progress,test_sampling,test_elicitation," +
	"test_elicitation_sep1034_defaults,test_elicitation_sep1330_enums,test_reconnection"

func TestTheConformanceSuiteFindsNoDifference(t *testing.T) {
	t.Parallel()
	suite, box := testkit.Real(t, testkit.Conformance), testkit.NewOffline(t)
	program := testkit.Build(t, "everything-server", "github.com/modelcontextprotocol/go-sdk/conformance/everything-server")
	address := freeAddress(t)
	box.Command(program, "-http", address, "-stateless=false").Start()
	awaitAddress(t, address)
	server := "http://" + address + "/mcp"

	run := func(name, url string) (checks []string) {
		box.Command(suite, "server", "--url", url, "--suite", "all", "-o", name).Run()
		files, _ := filepath.Glob(box.Path(filepath.Join(name, "*", "checks.json")))
		for _, file := range files {
			var found []struct {
				ID     string `json:"id"`
				Status string `json:"status"`
			}
			if err := json.Unmarshal([]byte(box.Read(file)), &found); err != nil {
				t.Fatal(err)
			}
			scenario := regexp.MustCompile(`-\d{4}-\d\d-\d\dT.*`).ReplaceAllString(filepath.Base(filepath.Dir(file)), "")
			for _, check := range found {
				checks = append(checks, scenario+" "+check.ID+" "+check.Status)
			}
		}
		return slices.Sorted(slices.Values(checks))
	}
	direct := run("direct", server)
	if all := strings.Join(direct, "\n"); strings.Count(all, " SUCCESS") != 44 || strings.Contains(all, " FAILURE") {
		t.Fatalf("direct, the suite does not give 44 passes:\n%s", all)
	}
	for name, flags := range map[string][]string{"watching": nil, "guarding": {"--seat-allow", suiteTools, "--wrap"}} {
		url, _ := listen(box, server, flags...)
		if diff := cmp.Diff(direct, run(name, url)); diff != "" {
			t.Errorf("%s differs from direct:\n%s", name, diff)
		}
	}
}

// freeAddress is for a server that cannot say which port it took.
func freeAddress(t *testing.T) string {
	t.Helper()
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	return socket.Addr().String()
}

func awaitAddress(t *testing.T, address string) {
	t.Helper()
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(10 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			_ = conn.Close()
			return
		}
	}
	t.Fatalf("nothing listens on %s", address)
}

package login

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/testdata/issuer"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func browser(t *testing.T) string {
	return testkit.Build(t, "consenting-browser", "./cmd/internal/e2e/login/testdata/browser")
}

// A user has a box, a browser that logs to browser.log, and a protected server.
type user struct {
	*testkit.Box
	*issuer.World
	t *testing.T
}

func newUser(t *testing.T) user {
	t.Parallel()
	u := user{testkit.New(t), issuer.Start(t), t}
	u.Setenv("BROWSER", browser(t))
	u.Setenv("BROWSER_LOG", u.Path("browser.log"))
	return u
}

func (u user) login(flags ...string) testkit.Result {
	u.t.Helper()
	return u.Run(append([]string{"login", "--allow-live", u.Server}, flags...)...).WantExit(0)
}

func (u user) bridge(flags ...string) *testkit.Process {
	return u.Arcade(append([]string{"proxy", "--allow-live", "--url", u.Server}, flags...)...).Start()
}

func request(id int, method string) string {
	params := `{}`
	switch method {
	case "initialize":
		params = `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`
	case "tools/call":
		params = `{"name":"read","arguments":{}}`
	}
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, id, method, params)
}

// ask sends a request, and returns its reply, which must hold want.
func (u user) ask(bridge *testkit.Process, id int, method, want string) string {
	u.t.Helper()
	bridge.Send(request(id, method))
	reply := bridge.Receive()
	if !strings.Contains(reply, want) {
		u.t.Fatalf("%s: want %s in %s", method, want, reply)
	}
	return reply
}

const result = `"result"`

func end(bridge *testkit.Process) testkit.Result {
	bridge.CloseStdin()
	return bridge.Wait()
}

// link waits for the one that login prints.
func link(login *testkit.Process) string {
	return regexp.MustCompile(`mcp-arcade: (http\S+)`).FindStringSubmatch(login.AwaitStderr("&state="))[1] // a line is written whole
}

// files returns the content of every file below dir, by its path.
func files(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(path)
			all[path] = string(data)
		}
		return err
	})
	if err != nil || len(all) == 0 {
		t.Fatalf("%d files in %s: %v", len(all), dir, err)
	}
	return all
}

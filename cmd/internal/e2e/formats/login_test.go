package formats

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/testdata/issuer"
)

func TestLoginsFitTheirSchema(t *testing.T) {
	t.Parallel()
	box, world := testkit.New(t), issuer.Start(t)
	world.Scope, world.Listed["token_endpoint_auth_methods_supported"] = "read", []string{"client_secret_post"}
	check := func(home string) {
		t.Helper()
		paths, _ := filepath.Glob(filepath.Join(home, "logins", "*.json"))
		if len(paths) != 1 {
			t.Fatalf("logins in %s: %q", home, paths)
		}
		wantValid(t, "login", box.Read(paths[0]))
	}
	check(testkit.Root(t, "proxy", "login", "testdata", "v1"))

	box.Arcade("proxy", "--allow-live", "--url", world.Server).Input(`{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n").Run().WantStdout("needs a login")
	check(box.State)

	login := box.Arcade("login", "--allow-live", "--no-browser", world.Server).Start()
	if _, err := issuer.Browse(regexp.MustCompile(`\S+&state=\w+`).FindString(login.AwaitStderr("&state="))); err != nil {
		t.Fatal(err)
	}
	login.Wait().WantExit(0)
	check(box.State)
}

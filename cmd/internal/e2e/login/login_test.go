package login

import (
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/testdata/issuer"
)

func TestLoginsArePrivateAndFollowTheHome(t *testing.T) {
	u := newUser(t)
	home := u.Path("elsewhere")
	bridge := u.bridge("--home", home)
	u.ask(bridge, 1, "initialize", "--home ")
	u.login("--home", home)
	u.ask(bridge, 2, "initialize", result)
	if u.Exists(u.State) {
		t.Error("the usual home was used")
	}
	for path := range files(t, filepath.Join(home, "logins")) {
		if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode() != 0o600 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}
	u.Run("logout", "--home", home, u.Server).WantExit(0).WantStderr("logged out")
	u.ask(bridge, 3, "ping", "needs a login")
}

func TestAURLFromAVariableStaysSecret(t *testing.T) {
	u := newUser(t)
	u.Setenv("SERVER", u.Server)
	bridge := u.Arcade("proxy", "--allow-live", "--url-env", "SERVER").Start()
	reply := u.ask(bridge, 1, "initialize", "--url-env SERVER`")
	u.Run("login", "--allow-live", "--url-env", "SERVER").WantExit(0)
	u.ask(bridge, 2, "initialize", result)
	if said := reply + end(bridge).Stderr; strings.Contains(said, u.Server) {
		t.Error(said)
	}
}

func TestAGivenHeaderOutranksTheLogin(t *testing.T) {
	u := newUser(t)
	u.login()
	u.ask(u.bridge("--header", "Authorization: Bearer my-own"), 1, "initialize", "header that you gave")
}

func TestAFixedCallbackPort(t *testing.T) {
	u := newUser(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	_, port, _ := net.SplitHostPort(taken.Addr().String())
	u.Clients["mine"] = issuer.Client{Method: "none", RedirectURI: "http://127.0.0.1:" + port + "/callback"}
	u.Run("login", "--allow-live", u.Server, "--callback-port", port).WantExit(1).WantStderr("give another --callback-port")
	_ = taken.Close()
	u.login("--client-id", "mine", "--callback-port", port, "--scope", "a b", "--scope", "c").WantStderr("scopes: a b c")
	u.login()
}

func TestAMissingBrowserLeavesTheLink(t *testing.T) {
	u := newUser(t)
	u.Setenv("BROWSER", "no-such-browser")
	login := u.Arcade("login", "--allow-live", u.Server).Start()
	login.AwaitStderr("no browser was opened")
	if _, err := issuer.Browse(link(login)); err != nil {
		t.Fatal(err)
	}
	login.Wait().WantExit(0)
}

func TestBadCommandLinesReachNobody(t *testing.T) {
	u := newUser(t)
	u.Run("login", u.Server).WantExit(1).WantStderr("add --allow-live")
	for want, args := range map[string][]string{
		"give the server's URL":   {"example.com/mcp?key=hunter22"},
		"needs --client-id":       {u.Server, "--client-secret-env", "PATH"},
		"its name, not its value": {u.Server, "--client-id", "x", "--client-secret-env", "hunter22"},
		"https address":           {u.Server, "--client-metadata-url", "http://example.invalid/x"},
		"65535":                   {u.Server, "--callback-port", "70000"},
	} {
		if got := u.Run(append([]string{"login", "--allow-live"}, args...)...).WantExit(2).WantStderr(want); strings.Contains(got.Stderr, "hunter22") {
			t.Error(got)
		}
	}
	u.Run("logout", u.Server).WantExit(0).WantStderr("no login is stored")
	u.Arcade("proxy", "--allow-live", "--record", "stdio.jsonl", "--", "mcp-arcade", "fixture").Input(request(1, "initialize") + "\n").Run().WantStdout(result)
	if u.Count("/mcp") > 0 || u.Exists(u.State) {
		t.Error("the server or the store was touched")
	}
}

package login

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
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

func TestABoutUsesTheLogin(t *testing.T) {
	u := newUser(t)
	bout := []string{"bout", "--target", "http", "--allow-live", "--url", u.Server, "--task", "read", "--atoms", "inspect.tools_list", "-o", "r.json"}
	if got := u.Run(bout...); !strings.Contains(got.Stdout+got.Stderr, "mcp-arcade login") || u.Exists("r.json") && u.Receipt("r.json").Results() == "pass" {
		t.Error(got)
	}
	u.login()
	if got := u.Run(bout...).WantExit(0); u.Receipt("r.json").Results() != "pass" {
		t.Error(got)
	}
	u.WantNoSecrets(t, u.Read("r.json"))
}

func TestTheServersOwnStreamComesBackAfterALogin(t *testing.T) {
	u := newUser(t)
	u.login()
	var opened atomic.Int32
	refused := make(chan struct{}, 100)
	stream := func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodGet || r.URL.Path != "/mcp" {
			return false
		}
		if opened.Load() == 1 && u.Count("authorization_code") == 1 {
			refused <- struct{}{}
			return false
		}
		if opened.Add(1) == 1 {
			u.RevokeAll()
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: {\"jsonrpc\":\"2.0\",\"method\":\"news/%d\"}\n\n", opened.Load())
		return true
	}
	u.Do(func() { u.Intercept = stream })
	bridge := u.bridge()
	u.ask(bridge, 1, "initialize", result)
	bridge.Send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	bridge.ReceiveContaining("news/1")
	<-refused
	u.login()
	bridge.ReceiveContaining("news/2")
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
	u.Do(func() {
		u.Clients["mine"] = issuer.Client{Method: "none", RedirectURI: "http://127.0.0.1:" + port + "/callback"}
	})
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

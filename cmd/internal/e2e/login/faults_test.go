package login

import (
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/testdata/issuer"
)

// Each test here is named for a way in which another bridge has failed its users.

func TestALoopbackProxyIsNotTakenForTheProtectedResource(t *testing.T) {
	u := newUser(t)
	u.login()
	listener := u.Arcade("proxy", "--allow-live", "--url", u.Server, "--listen", "127.0.0.1:0").Start()
	address := regexp.MustCompile(`listening on (\S+)`).FindStringSubmatch(listener.AwaitStderr("listening on "))[1]
	post := func(address, want string) {
		t.Helper()
		response, err := http.Post(address, "application/json", strings.NewReader(request(1, "initialize")))
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		if response.StatusCode == http.StatusUnauthorized || response.Header.Get("WWW-Authenticate") != "" {
			t.Errorf("the client is told to log in itself: %s, %v", response.Status, response.Header)
		}
		if !strings.Contains(response.Status+string(body), want) {
			t.Errorf("want %s in %s: %s", want, response.Status, body)
		}
		u.WantNoSecrets(t, string(body))
	}
	post(strings.Join(strings.Split(address, "/")[:3], "/")+"/mcp", "404") // without the secret path
	u.Expire()
	post(address, result)
	u.RevokeAll()
	post(address, "mcp-arcade login --allow-live")
	u.login()
	post(address, result)
}

func TestSeveralProcessesDoNotSpendOneRefreshToken(t *testing.T) {
	const count = 10
	u := newUser(t)
	u.login()
	var bridges []*testkit.Process
	for range count {
		bridges = append(bridges, u.bridge())
	}
	for _, bridge := range bridges {
		u.ask(bridge, 1, "initialize", result)
	}
	for round := 1; round <= 3; round++ {
		// No bridge is refused until all have sent the old token, so all of them want to refresh.
		var arrived atomic.Int32
		all := make(chan struct{})
		u.Expire()
		u.Do(func() {
			u.Intercept = func(_ http.ResponseWriter, r *http.Request) bool {
				if r.URL.Path == "/mcp" && arrived.Add(1) == count {
					close(all)
				}
				select {
				case <-all:
				case <-t.Context().Done():
				}
				return false
			}
		})
		for _, bridge := range bridges {
			bridge.Send(request(1+round, "tools/call"))
		}
		for _, bridge := range bridges {
			if reply := bridge.Receive(); !strings.Contains(reply, result) {
				t.Fatal(reply)
			}
		}
		if n := u.Count("refresh_token"); n != round {
			t.Fatalf("%d refreshes after %d expiries", n, round)
		}
	}
}

func TestABridgeThatIsEndedInARefreshSavesItFirst(t *testing.T) {
	u := newUser(t)
	u.login()
	bridge := u.bridge()
	u.ask(bridge, 1, "initialize", result)
	began, ended := make(chan struct{}), make(chan struct{})
	u.Expire()
	u.Do(func() {
		u.Intercept = func(_ http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == "/token" && u.Count("refresh_token") == 0 {
				close(began)
				<-ended
			}
			return false
		}
	})
	bridge.Send(request(2, "tools/call"))
	<-began
	bridge.Signal(syscall.SIGTERM)
	bridge.AwaitStderr("renewed login")
	close(ended)
	bridge.Wait()
	u.ask(u.bridge(), 1, "initialize", result)
	if n := u.Count("refresh_token"); n != 1 {
		t.Errorf("%d refreshes after one expiry", n)
	}
}

func TestParallelLoginsDoNotShareAVerifierOrAPort(t *testing.T) {
	u := newUser(t)
	u.login() // both will want this login's port
	var logins []*testkit.Process
	var links []string
	for i := range 2 {
		logins = append(logins, u.Arcade("login", "--allow-live", "--no-browser", u.Server).Start())
		links = append(links, link(logins[i]))
	}
	for i, login := range logins {
		if status, err := issuer.Browse(links[i]); status != http.StatusOK {
			t.Fatal(status, err)
		}
		login.Wait().WantExit(0).WantStderr("logged in")
	}
	u.ask(u.bridge(), 1, "initialize", result)
}

func TestLoginDoesNotOutlastInitialize(t *testing.T) {
	u := newUser(t)
	bridge := u.bridge()
	u.ask(bridge, 1, "initialize", "mcp-arcade login --allow-live")

	login := u.Arcade("login", "--allow-live", "--no-browser", u.Server).Start()
	page := link(login)
	u.ask(bridge, 2, "initialize", `"error"`) // answered while the user is still in the browser
	if status, err := issuer.Browse(page); status != http.StatusOK {
		t.Fatal(status, err)
	}
	login.Wait().WantExit(0)
	u.ask(bridge, 3, "initialize", `"name":"guarded"`)
	end(bridge)
	if u.Exists("browser.log") {
		t.Error("a browser was opened")
	}
}

func TestTokensAreNotPrintedToStderr(t *testing.T) {
	const secret = "the-secret-of-my-client"
	u := newUser(t)
	u.Do(func() {
		u.Secrets = []string{secret}
		u.Clients["mine"] = issuer.Client{Secret: secret, Method: "client_secret_basic"}
		u.Needs["tools/call"] = "write"
	})
	u.Setenv("MY_SECRET", secret)
	seen := []testkit.Result{u.login("--client-id", "mine", "--client-secret-env", "MY_SECRET")}

	// The server and the issuer repeat what they were sent in each refusal.
	bridge := u.bridge()
	u.ask(bridge, 1, "initialize", result)
	u.Expire()
	u.ask(bridge, 2, "ping", result)
	u.ask(bridge, 3, "tools/call", "more scopes")
	u.Do(func() {
		u.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == "/mcp" {
				http.Error(w, "never "+r.Header.Get("Authorization"), http.StatusUnauthorized)
			}
			return r.URL.Path == "/mcp"
		}
	})
	u.ask(bridge, 4, "ping", "even renewed")
	u.Do(func() { u.Intercept = nil })
	u.RevokeAll()
	u.ask(bridge, 5, "ping", "invalid_grant")
	u.Do(func() { clear(u.Clients) })
	seen = append(seen, end(bridge), u.Run("logout", "--allow-live", u.Server).WantExit(0).WantStderr("not revoked", "invalid_client"))

	for _, result := range seen {
		u.WantNoSecrets(t, result.Stdout+result.Stderr)
	}
	for _, content := range files(t, u.State) { // the recording, and what logout left
		u.WantNoSecrets(t, content)
	}
	u.WantNoSecrets(t, u.Read("browser.log"))
}

func TestTheOpenerRunsNoCommands(t *testing.T) {
	u := newUser(t)
	for _, endpoint := range []string{"a:$(touch ran)", "file://localhost/ran", "ssh://127.0.0.1/ran", "--ran", "http://example.invalid/ran", "https://$(ran).invalid/"} {
		u.Do(func() { u.Listed["authorization_endpoint"] = endpoint })
		u.Run("login", "--allow-live", u.Server).WantExit(1)
		if u.Exists("browser.log") {
			t.Fatalf("%s was opened", endpoint)
		}
	}

	u.Do(func() {
		u.Listed["authorization_endpoint"] = u.Issuer + "/authorize?x=$(touch ran);`touch ran`|'\"<>^!\u202e"
	})
	u.Setenv("BROWSER", "no-such-browser"+string(filepath.ListSeparator)+"consenting-browser '$(touch ran)' %s")
	u.login()
	arguments, _, _ := strings.Cut(u.Read("browser.log"), "\n")
	opened, literal := strings.CutPrefix(arguments, "$(touch ran) ")
	if !literal || strings.ContainsAny(opened, " $();`|'\"<>^!\u202e") || u.Exists("ran") {
		t.Errorf("the browser got %s", arguments)
	}
}

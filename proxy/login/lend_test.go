package login

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/proxy/login/internal/vault"
)

func TestALenderSeesLoginAndLogout(t *testing.T) {
	r := newRig(t)
	l := For(r.url)
	r.wantError(r.call(l, "ping"), "needs a login", "`mcp-arcade login --allow-live --home ", r.Server+"`")
	r.in(Options{})
	r.wantCall(l, "ping")
	token, _ := l.Token(t.Context())
	if err := For(r.url).Out(t.Context(), true, r.say); err != nil {
		t.Fatal(err)
	}
	r.wantError(r.call(l, "ping"), "needs a login")
	r.wantCount("/revoke", 2)
	stored, _ := os.ReadFile(l.file.Path)
	if token == "" || strings.Contains(string(stored), token) {
		t.Errorf("after logout, with the token %q:\n%s", token, stored)
	}
}

func TestLogoutIsOfflineUnlessItRevokes(t *testing.T) {
	r := newRig(t)
	r.in(Options{})
	for range 2 {
		if err := For(r.url).Out(t.Context(), false, r.say); err != nil {
			t.Fatal(err)
		}
	}
	r.wantCount("/revoke", 0)
	if _, err := os.Stat(For(r.url).file.Path); !os.IsNotExist(err) || !strings.Contains(r.said.String(), "no login is stored") {
		t.Errorf("%v\n%s", err, &r.said)
	}
}

func TestATokenIsLentOnlyForItsServer(t *testing.T) {
	r := newRig(t)
	r.in(Options{})
	origin := strings.TrimSuffix(r.Server, "/mcp")
	for address, want := range map[string]bool{
		r.Server: true, r.Server + "#part": true, strings.Replace(r.Server, "http", "HTTP", 1): true,
		origin: false, r.Server + "/below": false, r.Server + "2": false, r.Server + "?tenant=b": false,
		r.Issuer + "/mcp": false, strings.Replace(r.Server, "http", "https", 1): false, "not a URL": false,
	} {
		if token, err := For(address).Token(t.Context()); err != nil || (token != "") != want {
			t.Errorf("%s: token %q, %v", address, token, err)
		}
	}
}

func TestTheCommandHoldsNoQuery(t *testing.T) {
	r := newRig(t)
	r.Secrets = []string{"hunter22"}
	err := For(r.url+"?key=hunter22").Renew(t.Context(), "", &http.Response{StatusCode: 401})
	r.wantError(err, "'"+r.Server+"?QUERY'")
}

func TestStepUpAsksForOldAndNewScopes(t *testing.T) {
	r := newRig(t)
	r.Described["scopes_supported"] = []string{"read"}
	r.Needs = map[string]string{"tools/call": "write", "prompts/get": "prompt"}
	l := For(r.url)
	r.in(Options{})
	r.Expire() // so the 403 answers the second try
	r.wantError(r.call(l, "tools/call"), "more scopes (HTTP 403): write;", "mcp-arcade login")
	r.wantError(r.call(l, "prompts/get"), "prompt")
	r.wantCall(l, "ping")
	r.in(Options{})
	if got := r.LastScopes(); got != "prompt read write" {
		t.Errorf("asked for %q", got)
	}
	r.wantCall(l, "tools/call")
	r.wantCount("refresh_token", 1)

	r.answer("/mcp", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="write"`)
		w.WriteHeader(http.StatusForbidden)
	})
	r.wantError(r.call(l, "tools/call"), "another account")
}

func TestAPlainForbiddenSpendsNothing(t *testing.T) {
	r := newRig(t)
	r.in(Options{})
	r.answer("/mcp", saying(403, "not from this country"))
	r.wantError(r.call(For(r.url), "ping"), "forbids", "not from this country", "mcp-arcade login")
	r.wantCount("refresh_token", 0)
}

func TestAnExpiredTokenIsRefreshedOnceBeforeUse(t *testing.T) {
	r := newRig(t)
	r.in(Options{})
	r.age()
	shared := For(r.url)
	var group sync.WaitGroup
	for range 5 {
		for _, l := range []*Login{shared, For(r.url)} {
			group.Go(func() {
				if err := r.call(l, "ping"); err != nil {
					t.Error(err)
				}
			})
		}
	}
	group.Wait()
	r.wantCount("refresh_token", 1)
	r.wantCount("/mcp", 1+10) // the login's ping, and no refused call
}

func TestADeadRefreshTokenIsPresentedOnce(t *testing.T) {
	r := newRig(t)
	r.in(Options{})
	r.RevokeAll()
	for range 2 {
		r.wantError(r.call(For(r.url), "ping"), "expired or was revoked", "mcp-arcade login")
	}
	r.wantCount("refresh_token", 1)
}

func TestALoginOutlivesAnIssuersOutage(t *testing.T) {
	r := newRig(t)
	r.in(Options{})
	r.age()
	r.answer("/token", saying(503, ""))
	l := For(r.url)
	r.wantCall(l, "ping") // the server still takes the old token
	r.wantCall(l, "ping")
	r.wantCount("/token", 1+1)
	r.Expire()
	r.wantError(r.call(l, "ping"), "HTTP 503", "is kept")
	r.answer("", nil)
	r.wantCall(l, "ping")
}

func TestAnIssuerThatDoesNotRotateKeepsItsRefreshToken(t *testing.T) {
	r := newRig(t)
	r.in(Options{})
	l := For(r.url)
	before, _ := l.file.Read()
	r.answer("/token", saying(200, `{"access_token":"second"}`))
	err := l.Renew(t.Context(), before.Tokens().Access, &http.Response{StatusCode: 401})
	after, _ := l.file.Read()
	if got := after.Tokens(); err != nil || got.Access != "second" || got.Refresh != before.Tokens().Refresh || !got.ExpiresAt.IsZero() {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestARefreshIsSavedThoughItsCallIsCancelled(t *testing.T) {
	r := newRig(t)
	r.in(Options{})
	r.age()
	r.Expire()
	ctx, cancel := context.WithCancel(t.Context())
	gaveUp := make(chan struct{})
	r.Do(func() {
		r.Intercept = func(http.ResponseWriter, *http.Request) bool { cancel(); <-gaveUp; return false }
	})
	_, err := For(r.url).Token(ctx)
	close(gaveUp)
	r.wantError(err, "canceled")
	r.wantCall(For(r.url), "ping")
	r.wantCount("refresh_token", 1)
}

func TestAFileThatCannotBeUsed(t *testing.T) {
	r := newRig(t)
	r.in(Options{})
	l := For(r.url)
	whole, _ := os.ReadFile(l.file.Path)
	write := func(text string) {
		if err := os.WriteFile(l.file.Path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(string(whole[:len(whole)-9]))
	r.wantError(r.call(l, "ping"), "is damaged", "mcp-arcade login")
	r.in(Options{})
	r.wantCall(l, "ping")

	newer := strings.Replace(string(whole), "login/v1", "login/v22", 1)
	write(newer)
	r.wantError(r.call(l, "ping"), "mcp-arcade.login/v22", "newer")
	r.wantError(r.try(Options{}), "newer")
	if now, _ := os.ReadFile(l.file.Path); string(now) != newer {
		t.Error("a later version's file was changed")
	}
}

// The sample is what users have on disk, under the name that it has there. It is never made again.
func TestTheFrozenLoginOpens(t *testing.T) {
	t.Setenv("MCP_ARCADE_HOME", filepath.Join("testdata", "v1"))
	record, err := For("https://example.com/mcp").file.Read()
	if err != nil || record.Grant == nil {
		t.Fatal(record, err)
	}
	grant, tokens := record.Grant, record.Tokens()
	if tokens.Access != "sample-access" || tokens.Refresh != "sample-refresh" || tokens.ExpiresAt.Sub(tokens.ObtainedAt) != time.Hour ||
		grant.Resource != "https://example.com/mcp" || grant.Issuer != "https://login.example.com" || grant.TokenEndpoint != grant.Issuer+"/token" ||
		grant.Client.Secret != "sample-secret" || grant.Client.AuthMethod != "client_secret_basic" || grant.Client.Source != vault.Registered ||
		len(grant.Asked) != 2 || len(record.Demand.Scopes) != 1 {
		t.Errorf("%+v\n%+v", record, grant)
	}
}

func BenchmarkToken(b *testing.B) {
	b.Setenv("MCP_ARCADE_HOME", b.TempDir())
	l := For("https://example.com/mcp")
	err := l.file.Update(b.Context(), func(record *vault.Record) error {
		record.Grant = &vault.Grant{Tokens: vault.Tokens{Access: "token"}}
		return nil
	})
	for b.Loop() {
		if token, _ := l.Token(b.Context()); token == "" {
			b.Fatal(err)
		}
	}
}

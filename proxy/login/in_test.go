package login

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/testdata/issuer"
)

const describedAt = "/.well-known/oauth-protected-resource/mcp"

func TestEachKindOfClientLogsInAndRefreshes(t *testing.T) {
	const document, secret = "https://example.test/client.json", "a secret/with+marks"
	for name, c := range map[string]struct {
		methods       []string
		documents     bool
		options       Options
		known         map[string]issuer.Client
		registrations int
	}{
		"registered, public": {registrations: 1},
		"registered, basic":  {methods: []string{"client_secret_basic"}, registrations: 1},
		"registered, post":   {methods: []string{"client_secret_post"}, registrations: 1},
		"configured, public": {methods: []string{"client_secret_basic", "none"}, options: Options{ClientID: "mine"}, known: map[string]issuer.Client{"mine": {Method: "none"}}},
		"configured, basic":  {options: Options{ClientID: "mine", ClientSecret: secret}, known: map[string]issuer.Client{"mine": {Method: "client_secret_basic", Secret: secret}}},
		"document":           {documents: true, options: Options{ClientMetadataURL: document}, known: map[string]issuer.Client{document: {Method: "none"}}},
		"document not taken": {options: Options{ClientMetadataURL: document}, registrations: 1},
		"configured before document": {
			documents: true, options: Options{ClientID: "mine", ClientMetadataURL: document}, known: map[string]issuer.Client{"mine": {Method: "none"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.Listed["token_endpoint_auth_methods_supported"], r.Listed["client_id_metadata_document_supported"] = c.methods, c.documents
			if c.known != nil {
				r.Clients = c.known
			}
			r.in(c.options)
			r.Expire()
			r.wantCall(For(r.url), "ping")
			r.in(Options{}) // the command that an error names has no flags
			r.wantCount("/register", c.registrations)
			r.wantCount("authorization_code", 2)
			r.wantCount("refresh_token", 1)
		})
	}
}

func TestALoginIsRefused(t *testing.T) {
	const leaked = "leaked-in-a-body"
	for name, c := range map[string]struct {
		arrange   func(*rig)
		want      string
		exchanges int
	}{
		"another resource":    {func(r *rig) { r.Described["resource"] = "https://other.test/mcp" }, "which is not this server", 0},
		"a sibling resource":  {func(r *rig) { r.Described["resource"] = strings.TrimSuffix(r.Server, "p") }, "which is not this server", 0},
		"no issuer":           {func(r *rig) { delete(r.Described, "authorization_servers") }, "names no issuer", 0},
		"metadata is down":    {func(r *rig) { r.answer(describedAt, saying(503, "")) }, "HTTP 503", 0},
		"another issuer":      {func(r *rig) { r.Listed["issuer"] = "https://other.test" }, "does not match", 0},
		"no PKCE":             {func(r *rig) { delete(r.Listed, "code_challenge_methods_supported") }, "PKCE", 0},
		"plain PKCE":          {func(r *rig) { r.Listed["code_challenge_methods_supported"] = []string{"plain"} }, "S256", 0},
		"no token endpoint":   {func(r *rig) { delete(r.Listed, "token_endpoint") }, "only https", 0},
		"no registration":     {func(r *rig) { delete(r.Listed, "registration_endpoint") }, "--client-id", 0},
		"registration denied": {func(r *rig) { r.answer("/register", saying(403, leaked)) }, "HTTP 403", 0},
		"odd registration":    {func(r *rig) { r.answer("/register", saying(201, `{"client_secret":"`+leaked+`","client_id":1}`)) }, "cannot be read", 0},
		"wrong iss":           {func(r *rig) { r.Back = func(q url.Values) { q.Set("iss", "https://other.test") } }, "does not match", 0},
		"promised iss missing": {func(r *rig) {
			r.Listed["authorization_response_iss_parameter_supported"] = true
			r.Back = func(q url.Values) { q.Del("iss") }
		}, "none was received", 0},
		"wrong state":     {func(r *rig) { r.Back = func(q url.Values) { q.Set("state", "other") } }, "the browser got 400", 0},
		"the user denies": {func(r *rig) { r.Back = func(q url.Values) { q.Set("error", "access_denied\x1b[2J") } }, `access_denied\x1b[2J`, 0},
		"a wrong code":    {func(r *rig) { r.Back = func(q url.Values) { q.Set("code", q.Get("code")+"x") } }, "invalid_grant", 1},
		"an odd token":    {func(r *rig) { r.answer("/token", saying(200, `{"access_token":["`+leaked+`"]}`)) }, "no token", 1},
		"a DPoP token":    {func(r *rig) { r.answer("/token", saying(200, `{"access_token":"`+leaked+`","token_type":"DPoP"}`)) }, "bearer", 1},
		"a broken token":  {func(r *rig) { r.answer("/token", saying(200, `{"access_token":"`+leaked+`\r\nX: y"}`)) }, "bearer", 1},
		"the code is redirected": {func(r *rig) {
			r.answer("/token", http.RedirectHandler(r.Server+"/elsewhere", http.StatusTemporaryRedirect).ServeHTTP)
		}, "HTTP 307", 1},
		"an open server": {func(r *rig) {
			r.Intercept = func(w http.ResponseWriter, _ *http.Request) bool { saying(404, "{}")(w, nil); return true }
		}, "asks for no login", 0},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.Secrets = []string{leaked, "key=in-the-query"}
			r.url += "?key=in-the-query"
			c.arrange(r)
			r.wantError(r.try(Options{}), c.want)
			r.wantCount("/token", c.exchanges)
			r.wantCount("/mcp/elsewhere", 0)
			if token, _ := For(r.url).Token(t.Context()); token != "" {
				t.Error("a token was stored")
			}
		})
	}
}

func TestTheResourceNeedNotBeTheURLLetterForLetter(t *testing.T) {
	for name, c := range map[string]struct{ query, resource string }{
		"without the query": {"?tenant=a", "/mcp"}, "with the query": {"?tenant=a", "/mcp?tenant=a"},
		"the origin": {"", ""}, "the origin and a slash": {"", "/"}, "a last slash": {"", "/mcp/"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.url += c.query
			r.Described["resource"] = strings.TrimSuffix(r.Server, "/mcp") + c.resource
			r.in(Options{})
			r.Expire()
			r.wantCall(For(r.url), "ping")
		})
	}
}

func TestWhichScopesAreAskedFor(t *testing.T) {
	for name, c := range map[string]struct {
		challenge              string
		listed, issuers, given []string
		want                   string
	}{
		"none":            {},
		"the challenge's": {challenge: "b a", listed: []string{"c"}, want: "a b"},
		"the listed":      {listed: []string{"c", "d", "bad\x1b"}, want: "c d"},
		"the user's":      {challenge: "a", given: []string{"z"}, want: "z"},
		"offline":         {challenge: "a", issuers: []string{"offline_access", "x"}, want: "a offline_access"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.Scope, r.Described["scopes_supported"], r.Listed["scopes_supported"] = c.challenge, c.listed, c.issuers
			r.in(Options{Scopes: c.given})
			if got := r.LastScopes(); got != c.want {
				t.Errorf("asked for %q, want %q", got, c.want)
			}
		})
	}
}

func TestAClientStaysWithItsIssuer(t *testing.T) {
	r, other := newRig(t), issuer.Start(t)
	r.Clients["mine"] = issuer.Client{Method: "client_secret_basic", Secret: "only for the first"}
	r.in(Options{ClientID: "mine", ClientSecret: "only for the first"})
	other.Described["resource"] = r.Server
	r.Do(func() { r.Described["authorization_servers"] = []string{other.Issuer} })
	r.in(Options{})
	other.Do(func() {
		if id := other.Asked[0].Get("client_id"); id == "mine" {
			t.Error("the second issuer was shown the first one's client")
		}
	})
}

func TestAForgottenClientIsReplacedAtTheNextTry(t *testing.T) {
	r := newRig(t)
	r.in(Options{})
	r.Do(func() { clear(r.Clients) })
	r.wantError(r.try(Options{}), "the browser got 400")
	r.wantCall(For(r.url), "ping") // a failed login leaves the old one
	r.in(Options{})
	r.wantCount("/register", 2)
}

func TestALoginTrustsTheCertificatesThatTheBridgeDoes(t *testing.T) {
	r := newRig(t)
	r.World = issuer.StartTLS(t)
	r.url = r.Server
	r.wantError(r.try(Options{}), "certificate")
	path := filepath.Join(t.TempDir(), "issuer.pem")
	if err := os.WriteFile(path, r.Certificate, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("NODE_EXTRA_CA_CERTS", path)
	r.in(Options{})
	r.Expire()
	r.wantCall(For(r.url), "ping")
}

func TestNoLoginOverPlainHTTP(t *testing.T) {
	r := newRig(t)
	r.url = "http://example.invalid/mcp"
	r.wantError(r.try(Options{}), "needs an https address")
}

// Package issuer is a strict OAuth issuer, and an MCP server that it protects, both on loopback. It is for tests.
//
// It checks PKCE, the redirect URI, the client's proof and the resource. Refresh tokens
// rotate, and one that is presented twice ends every token, as RFC 9700 advises.
package issuer

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A Client is one that the issuer knows.
type Client struct{ Secret, Method, RedirectURI string }

type grant struct{ client, challenge, redirect, scope string }

// A World is the two servers. Change its fields before the first request, or within [World.Do].
type World struct {
	Server, Issuer string // the MCP endpoint, and the issuer's identifier
	Certificate    []byte // of both, in PEM

	Described map[string]any // the protected resource metadata
	Listed    map[string]any // the issuer's metadata
	Clients   map[string]Client
	Lifetime  int               // of access tokens, in seconds
	Scope     string            // named in the challenge of a 401
	Needs     map[string]string // the scope that a method needs
	Back      func(url.Values)  // edits the query that the browser is sent back with
	// Intercept sees each request to either server first, outside the lock, and reports whether it answered.
	Intercept func(http.ResponseWriter, *http.Request) bool

	Asked   []url.Values   // each authorization request
	Counts  map[string]int // requests by path, and token requests by grant type
	Secrets []string       // every code, verifier, token and secret so far

	newServer              func(http.Handler) *httptest.Server
	mu                     sync.Mutex
	codes, access, refresh map[string]grant
}

// Start starts both servers until the test ends.
func Start(t testing.TB) *World { return start(t, httptest.NewServer) }

// StartTLS is Start with https, under [World.Certificate].
func StartTLS(t testing.TB) *World { return start(t, httptest.NewTLSServer) }

func start(t testing.TB, newServer func(http.Handler) *httptest.Server) *World {
	w := &World{
		newServer: newServer,
		Clients:   map[string]Client{}, Lifetime: 3600, Needs: map[string]string{}, Counts: map[string]int{},
		codes: map[string]grant{}, access: map[string]grant{}, refresh: map[string]grant{},
	}
	origin := w.serve(t, map[string]http.HandlerFunc{"/mcp": w.mcp, "/.well-known/oauth-protected-resource/mcp": func(out http.ResponseWriter, _ *http.Request) { reply(out, 200, w.Described) }})
	w.Server = origin + "/mcp"
	w.Issuer = w.serve(t, map[string]http.HandlerFunc{
		"/.well-known/oauth-authorization-server": func(out http.ResponseWriter, _ *http.Request) { reply(out, 200, w.Listed) },
		"/register": w.register, "/authorize": w.authorize, "/token": w.token, "/revoke": w.revoke,
	})
	w.Do(func() {
		w.Described = map[string]any{"resource": w.Server, "authorization_servers": []string{w.Issuer}}
		w.Listed = map[string]any{
			"issuer": w.Issuer, "authorization_endpoint": w.Issuer + "/authorize", "token_endpoint": w.Issuer + "/token",
			"registration_endpoint": w.Issuer + "/register", "revocation_endpoint": w.Issuer + "/revoke",
			"response_types_supported": []string{"code"}, "code_challenge_methods_supported": []string{"S256"},
		}
	})
	return w
}

func (w *World) serve(t testing.TB, routes map[string]http.HandlerFunc) string {
	server := w.newServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		var intercept func(http.ResponseWriter, *http.Request) bool
		w.Do(func() { intercept = w.Intercept; w.Counts[r.URL.Path]++ })
		if intercept != nil && intercept(out, r) {
			return
		}
		if route := routes[r.URL.Path]; route != nil {
			w.Do(func() { route(out, r) })
			return
		}
		http.NotFound(out, r)
	}))
	t.Cleanup(server.Close)
	if certificate := server.Certificate(); certificate != nil {
		w.Certificate = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})
	}
	return server.URL
}

// Do runs f while no request is being answered.
func (w *World) Do(f func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	f()
}

// Count reads [World.Counts].
func (w *World) Count(what string) (n int) {
	w.Do(func() { n = w.Counts[what] })
	return n
}

// LastScopes returns those of the last authorization request, sorted.
func (w *World) LastScopes() (scopes string) {
	w.Do(func() {
		scopes = strings.Join(slices.Sorted(strings.FieldsSeq(w.Asked[len(w.Asked)-1].Get("scope"))), " ")
	})
	return scopes
}

// Expire ends every access token.
func (w *World) Expire() { w.Do(func() { clear(w.access) }) }

// RevokeAll ends every token.
func (w *World) RevokeAll() { w.Do(func() { clear(w.access); clear(w.refresh) }) }

// WantNoSecrets fails the test if text holds a code, verifier, token or secret.
func (w *World) WantNoSecrets(t testing.TB, text string) {
	t.Helper()
	w.Do(func() {
		for _, secret := range w.Secrets {
			if strings.Contains(text, secret) {
				t.Errorf("%s is in:\n%s", secret, text)
			}
		}
	})
}

func (w *World) mint(kind string) string {
	secret := kind + "-" + rand.Text()
	w.Secrets = append(w.Secrets, secret)
	return secret
}

func reply(out http.ResponseWriter, status int, body any) {
	out.Header().Set("Content-Type", "application/json")
	out.WriteHeader(status)
	_ = json.NewEncoder(out).Encode(body)
}

// refuse repeats all that it was sent, as a careless issuer does.
func refuse(out http.ResponseWriter, r *http.Request, code string) {
	reply(out, 400, map[string]string{"error": code, "error_description": r.Header.Get("Authorization") + " " + r.PostForm.Encode()})
}

func (w *World) register(out http.ResponseWriter, r *http.Request) {
	var wish struct {
		URIs   []string `json:"redirect_uris"`
		Method string   `json:"token_endpoint_auth_method"`
	}
	if json.NewDecoder(r.Body).Decode(&wish) != nil || len(wish.URIs) != 1 {
		refuse(out, r, "invalid_client_metadata")
		return
	}
	id, client := "client-"+rand.Text(), Client{Method: wish.Method, RedirectURI: wish.URIs[0]}
	if wish.Method != "none" {
		client.Secret = w.mint("secret")
	}
	w.Clients[id] = client
	reply(out, 201, map[string]any{"client_id": id, "client_secret": client.Secret, "redirect_uris": wish.URIs, "token_endpoint_auth_method": wish.Method})
}

func (w *World) authorize(out http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	w.Asked = append(w.Asked, query)
	client, known := w.Clients[query.Get("client_id")]
	redirect := query.Get("redirect_uri")
	if !known || client.RedirectURI != "" && client.RedirectURI != redirect || query.Get("state") == "" ||
		query.Get("code_challenge_method") != "S256" || query.Get("resource") != w.Described["resource"] {
		refuse(out, r, "invalid_request")
		return
	}
	code := w.mint("code")
	w.codes[code] = grant{query.Get("client_id"), query.Get("code_challenge"), redirect, query.Get("scope")}
	back := url.Values{"code": {code}, "state": {query.Get("state")}, "iss": {w.Issuer}}
	if w.Back != nil {
		w.Back(back)
	}
	http.Redirect(out, r, redirect+"?"+back.Encode(), http.StatusFound)
}

// proven returns the id of the client, if it proved itself in the one way that it may.
func (w *World) proven(r *http.Request) (string, bool) {
	id, secret, method := r.PostFormValue("client_id"), r.PostFormValue("client_secret"), "none"
	if secret != "" {
		method = "client_secret_post"
	}
	if user, password, ok := r.BasicAuth(); ok {
		id, _ = url.QueryUnescape(user)
		secret, _ = url.QueryUnescape(password)
		method = "client_secret_basic"
	}
	client, known := w.Clients[id]
	return id, known && client.Secret == secret && client.Method == method
}

func (w *World) token(out http.ResponseWriter, r *http.Request) {
	kind := r.PostFormValue("grant_type")
	w.Counts[kind]++
	id, ok := w.proven(r)
	if !ok {
		refuse(out, r, "invalid_client")
		return
	}
	if r.PostFormValue("resource") != w.Described["resource"] {
		refuse(out, r, "invalid_target")
		return
	}
	var given grant
	if kind == "refresh_token" {
		given, ok = w.refresh[r.PostFormValue("refresh_token")]
		delete(w.refresh, r.PostFormValue("refresh_token"))
	} else {
		given, ok = w.codes[r.PostFormValue("code")]
		delete(w.codes, r.PostFormValue("code"))
		w.Secrets = append(w.Secrets, r.PostFormValue("code_verifier"))
		sum := sha256.Sum256([]byte(r.PostFormValue("code_verifier")))
		ok = ok && base64.RawURLEncoding.EncodeToString(sum[:]) == given.challenge && r.PostFormValue("redirect_uri") == given.redirect
	}
	if !ok || given.client != id {
		clear(w.access)
		clear(w.refresh)
		refuse(out, r, "invalid_grant")
		return
	}
	access, refresh := w.mint("access"), w.mint("refresh")
	w.access[access], w.refresh[refresh] = given, given
	reply(out, 200, map[string]any{"access_token": access, "token_type": "bearer", "expires_in": w.Lifetime, "refresh_token": refresh, "scope": given.scope})
}

func (w *World) revoke(out http.ResponseWriter, r *http.Request) {
	if _, ok := w.proven(r); !ok {
		refuse(out, r, "invalid_client")
		return
	}
	delete(w.access, r.PostFormValue("token"))
	delete(w.refresh, r.PostFormValue("token"))
}

// mcp answers any request that has the right token. A refusal repeats the token, as a careless server does.
func (w *World) mcp(out http.ResponseWriter, r *http.Request) {
	var message struct {
		ID     json.RawMessage
		Method string
	}
	body, _ := io.ReadAll(r.Body)
	_ = json.Unmarshal(body, &message)
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	given, ok := w.access[token]
	need := w.Needs[message.Method]
	switch {
	case !ok:
		challenge := fmt.Sprintf(`Bearer resource_metadata="http://%s/.well-known/oauth-protected-resource/mcp", error_description="bad token %s"`, r.Host, token)
		if w.Scope != "" {
			challenge += fmt.Sprintf(", scope=%q", w.Scope)
		}
		out.Header().Set("WWW-Authenticate", challenge)
		http.Error(out, "bad token "+token, http.StatusUnauthorized)
	case need != "" && !slices.Contains(strings.Fields(given.scope), need):
		out.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer error="insufficient_scope", scope="%s %s"`, need, token))
		http.Error(out, "weak token "+token, http.StatusForbidden)
	case r.Method != http.MethodPost:
		out.WriteHeader(http.StatusMethodNotAllowed)
	case message.ID == nil:
		out.WriteHeader(http.StatusAccepted)
	default:
		result := `{}`
		switch message.Method {
		case "initialize":
			result = `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"guarded","version":"1"}}`
		case "tools/list":
			result = `{"tools":[{"name":"read","inputSchema":{"type":"object"},"annotations":{"readOnlyHint":true}}]}`
		case "tools/call":
			result = `{"content":[{"type":"text","text":"done"}]}`
		case "server/discover":
			reply(out, 200, map[string]any{"jsonrpc": "2.0", "id": message.ID, "error": map[string]any{"code": -32601, "message": "no such method"}})
			return
		}
		reply(out, 200, map[string]any{"jsonrpc": "2.0", "id": message.ID, "result": json.RawMessage(result)})
	}
}

// Browse follows a link and its redirects, as a browser with a consenting user does, and returns the last status.
func Browse(link string) (int, error) {
	browser := http.Client{Transport: &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	response, err := browser.Get(link)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return response.StatusCode, err
}

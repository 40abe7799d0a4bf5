package listener

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
	"github.com/mcp-arcade/mcp-arcade/testdata/expect"
)

const refusal = `{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"unknown tool"}}`

func TestAFailureIsNeverTheServersRefusal(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	cut := func(headers ...string) func(http.ResponseWriter, heard) {
		return func(w http.ResponseWriter, request heard) {
			say(200, "data: "+refusal[:20], headers...)(w, request)
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		}
	}
	for name, c := range map[string]struct {
		server func(http.ResponseWriter, heard)
		url    string
		status int
		cause  string
	}{
		"401":               {server: say(401, refusal, asJSON), status: 401, cause: "mcp-arcade login"},
		"502":               {server: say(502, refusal, asJSON), status: 502, cause: "HTTP 502"},
		"a gateway timeout": {server: say(504, "<h1>late</h1>"), status: 504, cause: "HTTP 504"},
		"a header mismatch": {server: say(400, strings.Replace(refusal, "32602", "32020", 1), asJSON), status: 400, cause: "HTTP 400"},
		"a gateway's 400":   {server: say(400, strings.Replace(refusal, "32602", "32600", 1), asJSON), status: 400, cause: "HTTP 400"},
		"a cut body":        {server: cut(asJSON), status: 502, cause: "closed early"},
		"a cut stream":      {server: cut(asEvents), status: 200, cause: "closed early"},
		"no response":       {server: func(http.ResponseWriter, heard) { panic(http.ErrAbortHandler) }, status: 502, cause: "closed early"},
		"TLS":               {url: untrusted.URL, status: 502, cause: "is not trusted"},
	} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(t *testing.T, guard bool) {
				r := start(t, setup{guard: guard, server: upstream.Options{URL: c.url}}, c.server)
				got := r.post(modern("a", call(1, "safe")))
				if got.status != c.status || len(r.requests()) > 1 {
					t.Errorf("got %v, after %d requests", got, len(r.requests()))
				}
				if guard || name == "401" {
					expect.In(t, got.body, `"id":1,"error":{"code":-31000`, c.cause)
				} else if name == "a cut stream" && got.err == nil {
					t.Error("the client's stream ended in good order")
				}
				recorded := r.only()
				expect.In(t, recorded.faults, c.cause)
				if said := recorded.evidence(); said != nil {
					t.Errorf("the server is held to have said %q", said)
				}
			})
		})
	}
}

func TestARefusalWithAnErrorStatusIsTheServers(t *testing.T) {
	eachMode(t, func(t *testing.T, guard bool) {
		r := start(t, setup{guard: guard}, say(400, refusal, asJSON))
		if got := r.post(modern("a", call(1, "safe"))); got.status != 400 || got.body != refusal {
			t.Errorf("got %v", got)
		}
		if got := r.only(); got.faults != "" || len(got.evidence()) != 1 || got.frames[1].Status != 400 {
			t.Errorf("the recording is %s", got.text)
		}
	})
}

// A bridge sends a request again only where the error says that it never ran.
func TestAGuardSaysWhenASessionWasLost(t *testing.T) {
	for page, lost := range map[string]bool{"gone": true, refusal: false} {
		r := start(t, setup{guard: true}, say(404, page, asJSON))
		got := r.post(call(1, "safe"), "Mcp-Session-Id: old")
		if got.status != 404 || strings.Contains(got.body, "session not found") != lost {
			t.Errorf("for the page %s, got %v", page, got)
		}
	}
}

func TestAServerWithNoStreamIsNoFault(t *testing.T) {
	r := start(t, setup{}, say(405, "no"))
	if got := r.send(http.MethodGet, r.url, ""); got.status != 405 || got.body != "no" || len(r.recordings()) > 0 {
		t.Errorf("got %v, and a recording: %t", got, len(r.recordings()) > 0)
	}
}

func TestARequestOverTheLimitIsNotSent(t *testing.T) {
	r := start(t, setup{server: upstream.Options{MaxFrame: 10}}, honest)
	if got := r.post(list); got.status != 413 || len(r.requests()) > 0 {
		t.Errorf("got %v", got)
	}
	expect.In(t, r.only().faults, "--max-frame")
}

func TestNothingCrossesWithoutARecording(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	r := start(t, setup{record: filepath.Join(file, "s.jsonl")}, honest)
	expect.In(t, r.post(list).body, "cannot start the recording")
	if err := r.stop(); err == nil || len(r.requests()) > 0 {
		t.Errorf("the listener ended with %v, after %d requests", err, len(r.requests()))
	}
}

func TestNoSecretIsRecordedOrLogged(t *testing.T) {
	eachMode(t, func(t *testing.T, guard bool) {
		operator := upstream.Options{Header: http.Header{"X-Key": {"hush-operator"}}}
		r := start(t, setup{guard: guard, path: "/mcp?key=hush-query", server: operator}, func(w http.ResponseWriter, request heard) {
			if request.body == hello {
				addHeaders(w.Header(), []string{"Mcp-Session-Id: hush-session", "Set-Cookie: pin=hush-cookie"})
				honest(w, request)
				return
			}
			var all strings.Builder
			_ = request.Header.Write(&all)
			quoted := strings.ReplaceAll(all.String(), "\r\n", " ") + request.URL.String()
			if request.body == list {
				say(500, `{"error":{"message":"`+quoted+`"}}`, asJSON)(w, request)
			} else {
				say(200, "data: "+quoted+"\n\n"+`data: {"jsonrpc":"2.0","id":2,"error":{"message":"`+quoted+`"}}`+"\n\n", asEvents)(w, request)
			}
		})
		r.post(hello)
		own := []string{"Mcp-Session-Id: hush-session", "Authorization: Bearer hush-token", "Cookie: pin=hush-cookie; own=hush-own"}
		expect.NotIn(t, r.post(list, own...).body, "hush-operator", "hush-query")
		r.post(call(2, "safe"), own...)
		recorded := r.only()
		expect.In(t, recorded.text, "X-Key: [removed]")
		expect.NotIn(t, recorded.text+r.logged.String(), "hush")
	})
}

type login struct{ token, renewed string }

func (l *login) Token(context.Context) (string, error) { return l.token, nil }

func (l *login) Renew(context.Context, string, *http.Response) error {
	if l.token, l.renewed = l.renewed, ""; l.token == "" {
		return errors.New("run mcp-arcade login")
	}
	return nil
}

func TestTheClientIsNotSentToLogInAtTheLoopbackProxy(t *testing.T) {
	eachMode(t, func(t *testing.T, guard bool) {
		r := start(t, setup{guard: guard, server: upstream.Options{Login: &login{"stale", "fresh"}}}, func(w http.ResponseWriter, request heard) {
			w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="http://127.0.0.1/remote"`)
			if request.Header.Get("Authorization") == "Bearer fresh" && request.body == list {
				honest(w, request)
			} else {
				w.WriteHeader(http.StatusUnauthorized)
			}
		})
		renewed, own, lost := r.post(list), r.post(list, "Authorization: Bearer own"), r.post(call(2, "safe"))
		expect.In(t, renewed.body, `"safe"`)
		expect.In(t, lost.body, "mcp-arcade login")
		for _, got := range []answer{renewed, own, lost} {
			if got.status == http.StatusUnauthorized || got.header["Www-Authenticate"] != nil {
				t.Errorf("the client was challenged: %v", got)
			}
		}
	})
}

func TestACredentialIsLentOnlyAtASecretPath(t *testing.T) {
	for name, s := range map[string]setup{
		"a login":       {server: upstream.Options{Login: &login{token: "token"}}},
		"a header":      {server: upstream.Options{Header: http.Header{"X-Key": {"k"}}}},
		"a query":       {path: "/mcp?k"},
		"a key as path": {path: "/0123456789abcdef/mcp"},
	} {
		r := start(t, s, honest)
		parts := regexp.MustCompile(`^(.*)/(\w{26})/mcp$`).FindStringSubmatch(r.url)
		if parts == nil {
			t.Fatalf("with %s, the address is %s", name, r.url)
		}
		for _, path := range []string{"/", "/mcp", "/" + parts[2][1:] + "0/mcp", "/.well-known/oauth-protected-resource"} {
			if got := r.send(http.MethodPost, parts[1]+path, list); got.status != 404 || len(r.requests()) > 0 {
				t.Errorf("with %s, %s got %v", name, path, got)
			}
		}
	}
}

func TestALoginThatIsStoredLaterIsNotLent(t *testing.T) {
	later := new(login)
	r := start(t, setup{server: upstream.Options{Login: later}}, honest)
	later.token = "token"
	r.post(list)
	if got := r.requests()[0].Header["Authorization"]; got != nil {
		t.Errorf("at %s the server got %q", r.url, got)
	}
}

func TestAPageThatRepeatsTheRequestIsRecordedWholeButForItsSecrets(t *testing.T) {
	page := "<pre>Bearer token-hush\n" + call(1, "safe") + strings.Repeat(" ", 1<<17) + "</pre>"
	for _, status := range []int{200, 500} {
		eachMode(t, func(t *testing.T, guard bool) {
			r := start(t, setup{guard: guard}, say(status, page, "Content-Type: text/html"))
			r.post(call(1, "safe"), "Authorization: Bearer token-hush")
			text := r.only().text
			expect.In(t, text, "<pre>[removed]", "</pre>")
			expect.NotIn(t, text, "hush")
		})
	}
}

func TestAProbeThatIsTurnedDownIsNoFault(t *testing.T) {
	const page = `{"jsonrpc":"2.0","error":{"code":-32000,"message":"Server not initialized"},"id":null}`
	for status, fault := range map[int]bool{400: false, 404: false, 405: false, 401: true, 502: true} {
		eachMode(t, func(t *testing.T, guard bool) {
			r := start(t, setup{guard: guard}, say(status, page, asJSON))
			got := r.post(modern("a", `{"jsonrpc":"2.0","id":1,"method":"server/discover","params":{"n":1}}`))
			if faults := r.only().faults; got.status != status || (faults != "") != fault {
				t.Errorf("after %d, got %v and the faults %q", status, got, faults)
			}
		})
	}
}

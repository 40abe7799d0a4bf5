package login

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
	"github.com/mcp-arcade/mcp-arcade/proxy/login/internal/vault"
	"github.com/mcp-arcade/mcp-arcade/testdata/issuer"
)

type rig struct {
	*issuer.World
	t    *testing.T
	url  string // as the user gives it
	said strings.Builder
}

func newRig(t *testing.T) *rig {
	t.Setenv("MCP_ARCADE_HOME", t.TempDir())
	world := issuer.Start(t)
	r := &rig{World: world, t: t, url: world.Server}
	t.Cleanup(func() { world.WantNoSecrets(t, r.said.String()) })
	return r
}

func (r *rig) say(format string, args ...any) { fmt.Fprintf(&r.said, format+"\n", args...) }

// try logs in, and follows the printed link. A user who is shown an error page gives up.
func (r *rig) try(o Options) error {
	ctx, giveUp := context.WithCancelCause(r.t.Context())
	defer giveUp(nil)
	o.NoBrowser = true
	o.Say = func(format string, args ...any) {
		r.say(format, args...)
		if link := fmt.Sprintf(format, args...); strings.HasPrefix(link, "http") {
			go func() {
				if status, err := issuer.Browse(link); status != http.StatusOK {
					giveUp(fmt.Errorf("the browser got %d, %w", status, err))
				}
			}()
		}
	}
	err := For(r.url).In(ctx, o)
	r.say("%v", err)
	return err
}

func (r *rig) in(o Options) {
	r.t.Helper()
	if err := r.try(o); err != nil {
		r.t.Fatal(err)
	}
}

// call sends one request as the bridge does.
func (r *rig) call(l *Login, method string) error {
	client, err := upstream.New(upstream.Options{URL: r.url, Login: l})
	if err != nil {
		return err
	}
	defer client.Close()
	response, err := client.Do(r.t.Context(), upstream.Request{Method: "POST", Body: fmt.Appendf(nil, `{"id":1,"method":%q}`, method)})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return nil
}

func (r *rig) wantCall(l *Login, method string) {
	r.t.Helper()
	if err := r.call(l, method); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) wantError(err error, texts ...string) {
	r.t.Helper()
	r.say("%v", err)
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			r.t.Errorf("want an error with %q, got: %v", text, err)
		}
	}
}

func (r *rig) wantCount(what string, want int) {
	r.t.Helper()
	if got := r.Count(what); got != want {
		r.t.Errorf("%s: %d requests, want %d", what, got, want)
	}
}

// age makes the stored token an expired one.
func (r *rig) age() {
	err := For(r.url).file.Update(r.t.Context(), func(record *vault.Record) error {
		record.Grant.Tokens.ObtainedAt, record.Grant.Tokens.ExpiresAt = time.Now().Add(-2*time.Hour), time.Now().Add(-time.Hour)
		return nil
	})
	if err != nil {
		r.t.Fatal(err)
	}
}

// answer makes one path answer in its own way.
func (r *rig) answer(path string, handler http.HandlerFunc) {
	r.Do(func() {
		r.Intercept = func(w http.ResponseWriter, request *http.Request) bool {
			if request.URL.Path == path {
				handler(w, request)
			}
			return request.URL.Path == path
		}
	})
}

func saying(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

package oauth

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
	"github.com/mcp-arcade/mcp-arcade/proxy/login/internal/vault"
)

const maxScopeLength, maxAddressLength = 256, 4096

// A Challenge is what a refusal's WWW-Authenticate header says.
type Challenge struct {
	vault.Demand
	StepUp bool // the token is good, but lacks a scope
}

// ReadChallenge returns the Bearer challenge of a response. It leaves out whatever repeats one of the secrets.
func ReadChallenge(response *http.Response, secrets ...string) Challenge {
	// A header that does not parse says nothing, and leaves the well-known addresses.
	challenges, _ := oauthex.ParseWWWAuthenticate(response.Header.Values("WWW-Authenticate"))
	i := slices.IndexFunc(challenges, func(c oauthex.Challenge) bool { return c.Scheme == "bearer" })
	if i < 0 {
		return Challenge{}
	}
	params := challenges[i].Params
	challenge := Challenge{StepUp: params["error"] == "insufficient_scope"}
	challenge.Scopes = usableScopes(strings.Fields(params["scope"]), secrets...)
	if address := params["resource_metadata"]; len(address) <= maxAddressLength && hide(address, secrets) == address {
		challenge.Metadata = address
	}
	return challenge
}

// ValidScope reports whether a scope has the form that RFC 6749 gives it.
func ValidScope(scope string) bool {
	return scope != "" && len(scope) <= maxScopeLength && visible(scope) && !strings.ContainsAny(scope, `"\`)
}

func visible(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' })
}

func usableScopes(scopes []string, secrets ...string) []string {
	return slices.DeleteFunc(vault.Union(scopes), func(scope string) bool { return !ValidScope(scope) || hide(scope, secrets) != scope })
}

// Knock sends a ping with no credentials, which opens no session and runs nothing, and reports whether it drew a 401.
func (s *Service) Knock(ctx context.Context) (challenge Challenge, refused bool, err error) {
	challenge, status, err := s.knock(ctx, http.MethodPost, `{"jsonrpc":"2.0","id":0,"method":"ping"}`)
	if status == http.StatusNotFound || status == http.StatusMethodNotAllowed { // as a server on HTTP+SSE says
		challenge, status, err = s.knock(ctx, http.MethodGet, "")
	}
	return challenge, status == http.StatusUnauthorized, err
}

func (s *Service) knock(ctx context.Context, method, body string) (Challenge, int, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.server.String(), strings.NewReader(body))
	if err != nil {
		return Challenge{}, 0, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	client := *s.client
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if next.Method != method || upstream.Origin(next.URL) != upstream.Origin(s.server) || len(via) > maxRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	}
	response, err := client.Do(request)
	if err != nil {
		return Challenge{}, 0, fmt.Errorf("cannot reach the server: %w", err)
	}
	defer response.Body.Close()
	return ReadChallenge(response), response.StatusCode, nil
}

package oauth

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/mcp-arcade/mcp-arcade/proxy/login/internal/vault"
)

// A Visit takes the user to a link, and returns the query with which the issuer sent them back.
type Visit func(ctx context.Context, link *url.URL) (url.Values, error)

// checkedMetadata is where the SDK is told to find the server's description. No request goes there.
const checkedMetadata = "https://checked.invalid/"

// Authorize runs the SDK's code flow, which makes and checks PKCE, state and iss. The verifier stays in memory.
func (s *Service) Authorize(ctx context.Context, a Authority, client vault.Client, scopes []string, visit Visit) (*vault.Grant, error) {
	grant := &vault.Grant{
		Resource: a.Resource, Issuer: a.Issuer.Issuer, Client: client,
		TokenEndpoint: a.Issuer.TokenEndpoint, RevocationEndpoint: a.Issuer.RevocationEndpoint,
	}
	signing := &signer{service: s, grant: grant}
	var code string
	var token *oauth2.Token
	exchanging := false
	handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		PreregisteredClient:   &oauthex.ClientCredentials{ClientID: client.ID},
		RedirectURL:           client.RedirectURI,
		RequestRefreshToken:   true,
		AcceptUnadvertisedIss: true,
		ScopeFilter:           func([]string) []string { return scopes },
		Client: &http.Client{Transport: roundTripper(func(request *http.Request) (*http.Response, error) {
			if request.Method == http.MethodGet {
				return a.recite(request)
			}
			exchanging = true
			return signing.RoundTrip(request)
		})},
		AuthorizationCodeFetcher: func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			result, err := fetchCode(ctx, args.URL, visit)
			if err == nil {
				code = result.Code
			}
			return result, err
		},
		NewTokenSource: func(_ context.Context, config *oauth2.Config, given *oauth2.Token) (oauth2.TokenSource, error) {
			token, grant.Asked, grant.Scopes = given, vault.Union(config.Scopes), vault.Union(config.Scopes)
			return oauth2.StaticTokenSource(given), nil
		},
	})
	if err != nil {
		return nil, err
	}
	// An opaque URL prints as it is, so the resource keeps the server's own spelling.
	err = handler.Authorize(ctx, &http.Request{URL: &url.URL{Opaque: a.Resource}}, &http.Response{
		StatusCode: http.StatusUnauthorized, Body: http.NoBody,
		Header: http.Header{"Www-Authenticate": {`Bearer resource_metadata="` + checkedMetadata + `"`}},
	})
	if err != nil && exchanging {
		err = fmt.Errorf("the code was not exchanged for a token: %w", signing.explain(err))
	}
	if err != nil {
		return nil, Scrub(err, code, client.Secret)
	}
	return grant, accept(grant, token)
}

// recite answers the SDK's discovery with what [Service.Discover] has checked,
// so that the flow cannot be led elsewhere by a second, different answer.
func (a Authority) recite(request *http.Request) (*http.Response, error) {
	issuer := a.Issuer
	issuer.TokenEndpointAuthMethodsSupported = []string{secretPost} // one try, which the signer completes
	var document any = issuer
	if request.URL.String() == checkedMetadata {
		document = oauthex.ProtectedResourceMetadata{Resource: a.Resource, AuthorizationServers: []string{issuer.Issuer}}
	}
	body, err := json.Marshal(document)
	if err != nil {
		return nil, err
	}
	return &http.Response{
		StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}},
		Body: io.NopCloser(bytes.NewReader(body)), Request: request,
	}, nil
}

func fetchCode(ctx context.Context, address string, visit Visit) (*auth.AuthorizationResult, error) {
	link, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	answer, err := visit(ctx, link)
	if err != nil {
		return nil, err
	}
	if answer.Has("error") || answer.Get("code") == "" {
		said := strings.TrimSpace(answer.Get("error") + " " + answer.Get("error_description"))
		return nil, fmt.Errorf("the issuer sent the browser back without a login: %.200q", hide(said, answer["code"]))
	}
	return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
}

package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
)

// errNoLogin says that a server shows no sign of OAuth.
var errNoLogin = errors.New("the server asks for no login, and publishes no way to log in; check the address, or use it as it is")

// An Authority is who gives tokens for a server, and under what name it knows the server.
type Authority struct {
	Resource string
	Scopes   []string // those that the server lists
	Issuer   oauthex.AuthServerMeta
}

// Discover finds and checks a server's authority. metadata is the address from its challenge, if any.
// Among several issuers it takes preferred, or else the first. refused says that the server has sent a 401.
func (s *Service) Discover(ctx context.Context, metadata, preferred string, refused bool) (Authority, error) {
	described, err := s.describe(ctx, metadata)
	if err != nil {
		return Authority{}, err
	}
	// A server of 2025-03-26 has no description, and is its own issuer.
	issuer := upstream.Origin(s.server)
	found := Authority{Resource: issuer + s.server.EscapedPath()}
	if described != nil {
		found = Authority{Resource: described.Resource, Scopes: usableScopes(described.ScopesSupported)}
		issuer = described.AuthorizationServers[max(0, slices.Index(described.AuthorizationServers, preferred))]
	}
	if err := s.permitAll(issuer); err != nil {
		return Authority{}, err
	}
	listed, err := auth.GetAuthServerMetadata(ctx, strings.TrimSuffix(issuer, "/"), s.client)
	switch {
	case err != nil:
		return Authority{}, fmt.Errorf("cannot use the issuer %.200q: %w", issuer, err)
	case listed == nil && described != nil:
		return Authority{}, fmt.Errorf("the issuer %.200q publishes no metadata, so it is not known to support PKCE", issuer)
	case listed == nil && !refused:
		return Authority{}, errNoLogin
	case listed == nil:
		listed = &oauthex.AuthServerMeta{
			Issuer: issuer, AuthorizationEndpoint: issuer + "/authorize", TokenEndpoint: issuer + "/token",
			RegistrationEndpoint: issuer + "/register", CodeChallengeMethodsSupported: []string{"S256"},
		}
	case !slices.Contains(listed.CodeChallengeMethodsSupported, "S256"):
		return Authority{}, fmt.Errorf("the issuer %.200q does not support PKCE with S256", issuer)
	}
	found.Issuer = *listed
	return found, s.permitAll(listed.AuthorizationEndpoint, listed.TokenEndpoint)
}

// describe returns the server's protected resource metadata, or nil if it has none.
//
// The SDK's own search wants the resource to be the URL letter for letter,
// sends the URL's query along, and takes a mismatch for an absence.
func (s *Service) describe(ctx context.Context, named string) (*oauthex.ProtectedResourceMetadata, error) {
	root := upstream.Origin(s.server) + "/.well-known/oauth-protected-resource"
	var mismatch error
	for _, address := range slices.Compact([]string{named, root + strings.TrimSuffix(s.server.EscapedPath(), "/"), root}) {
		if address == "" {
			continue
		}
		described, err := s.fetchDescription(ctx, address)
		switch {
		case err != nil:
			return nil, fmt.Errorf("cannot read the server's login metadata: %w", err)
		case described == nil:
		case !covers(described.Resource, s.server):
			mismatch = cmp.Or(mismatch, fmt.Errorf("the server's login metadata is for %.200q, which is not this server; if that is its true address, use that", described.Resource))
		case len(described.AuthorizationServers) == 0:
			return nil, errors.New("the server's login metadata names no issuer")
		default:
			return described, nil
		}
	}
	return nil, mismatch
}

func (s *Service) fetchDescription(ctx context.Context, address string) (*oauthex.ProtectedResourceMetadata, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusTooManyRequests {
		return nil, fmt.Errorf("%.200q answered HTTP %d", address, response.StatusCode)
	}
	var described oauthex.ProtectedResourceMetadata
	if response.StatusCode != http.StatusOK || json.UnmarshalRead(io.LimitReader(response.Body, maxBody), &described) != nil || described.Resource == "" {
		return nil, nil // many sites answer any path with their front page
	}
	return &described, nil
}

// covers reports whether a token for resource is a token for the server: the
// origin is the same, the path is the server's or lies above it, and a query, if named, is the server's.
func covers(resource string, server *url.URL) bool {
	named, err := url.Parse(resource)
	if err != nil || named.User != nil || named.Fragment != "" || upstream.Origin(named) != upstream.Origin(server) {
		return false
	}
	within := strings.HasPrefix(server.EscapedPath()+"/", strings.TrimSuffix(named.EscapedPath(), "/")+"/")
	return within && (named.RawQuery == "" || named.Query().Encode() == server.Query().Encode())
}

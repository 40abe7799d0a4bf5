package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/mcp-arcade/mcp-arcade/proxy/login/internal/vault"
)

// The ways in which a client proves itself to the token endpoint.
const (
	public      = "none"
	secretBasic = "client_secret_basic"
	secretPost  = "client_secret_post"
)

// AuthMethod chooses how a client with that secret, which may be empty, proves itself.
func (a Authority) AuthMethod(secret string) string {
	supported := a.Issuer.TokenEndpointAuthMethodsSupported
	switch {
	case secret == "":
		return public
	case slices.Contains(supported, secretPost):
		return secretPost
	}
	return secretBasic // RFC 8414's default
}

// Register makes a new client by dynamic registration: a public one, where the issuer allows that.
func (s *Service) Register(ctx context.Context, a Authority, redirectURI string) (vault.Client, error) {
	const advice = "register a client with the issuer yourself, and give --client-id"
	if a.Issuer.RegistrationEndpoint == "" {
		return vault.Client{}, fmt.Errorf("the issuer %.200q does not register clients on request; %s", a.Issuer.Issuer, advice)
	}
	method := public
	if supported := a.Issuer.TokenEndpointAuthMethodsSupported; len(supported) > 0 && !slices.Contains(supported, public) {
		method = a.AuthMethod("to be issued")
	}
	grants := []string{"authorization_code"}
	if supported := a.Issuer.GrantTypesSupported; len(supported) == 0 || slices.Contains(supported, "refresh_token") {
		grants = append(grants, "refresh_token")
	}
	made, err := oauthex.RegisterClient(ctx, a.Issuer.RegistrationEndpoint, &oauthex.ClientRegistrationMetadata{
		ClientName: "MCP Arcade", ApplicationType: "native", RedirectURIs: []string{redirectURI},
		GrantTypes: grants, ResponseTypes: []string{"code"}, TokenEndpointAuthMethod: method,
	}, s.client)
	if err != nil {
		return vault.Client{}, fmt.Errorf("the issuer did not register a client (%s); %s", registrationFailure(err), advice)
	}
	method = cmp.Or(made.TokenEndpointAuthMethod, a.AuthMethod(made.ClientSecret))
	if !slices.Contains([]string{public, secretBasic, secretPost}, method) {
		return vault.Client{}, fmt.Errorf("the issuer registered a client that must use %.60q, which is not supported; %s", method, advice)
	}
	return vault.Client{
		ID: made.ClientID, Secret: made.ClientSecret, AuthMethod: method,
		Source: vault.Registered, RedirectURI: redirectURI, ExpiresAt: made.ClientSecretExpiresAt.UTC(),
	}, nil
}

// registrationFailure words the SDK's error without the body that it quotes, which may hold the new secret.
func registrationFailure(err error) string {
	if refusal, ok := errors.AsType[*oauthex.ClientRegistrationError](err); ok {
		return fmt.Sprintf("%.60q: %.200q", refusal.ErrorCode, refusal.ErrorDescription)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Error()
	}
	if status, ok := strings.CutPrefix(err.Error(), "registration failed with status "); ok {
		return fmt.Sprintf("HTTP %.3s", status)
	}
	return "its answer cannot be read"
}

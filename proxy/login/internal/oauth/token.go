package oauth

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/oauth2"

	"github.com/mcp-arcade/mcp-arcade/proxy/login/internal/vault"
)

// A Refusal is an issuer's no to a token request.
type Refusal struct {
	Status      int    `json:"-"`
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func (r *Refusal) Error() string {
	text := fmt.Sprintf("the issuer answered HTTP %d", r.Status)
	if r.Code != "" {
		text += fmt.Sprintf(", %.60q", r.Code)
	}
	if r.Description != "" {
		text += fmt.Sprintf(": %.200q", r.Description)
	}
	return text
}

// Final reports whether the same request will never succeed.
func (r *Refusal) Final() bool {
	return r.Code == "invalid_grant" || r.Code == "invalid_client" || r.Code == "unauthorized_client"
}

// post sends a form in the client's name. Any answer but success is a [Refusal], with what the form held hidden.
func (s *Service) post(ctx context.Context, address string, client vault.Client, form url.Values) (*http.Response, error) {
	secrets := []string{client.Secret, form.Get("code"), form.Get("code_verifier"), form.Get("refresh_token"), form.Get("token")}
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Accept": {"application/json"}}
	form.Set("client_id", client.ID)
	switch client.AuthMethod {
	case secretBasic:
		pair := base64.StdEncoding.EncodeToString([]byte(url.QueryEscape(client.ID) + ":" + url.QueryEscape(client.Secret)))
		secrets = append(secrets, pair)
		header.Set("Authorization", "Basic "+pair)
		form.Del("client_id")
	case secretPost:
		form.Set("client_secret", client.Secret)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(form.Encode()))
	if err != nil {
		return nil, err
	}
	request.Header = header
	response, err := s.client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the issuer: %w", Scrub(err, secrets...))
	}
	if response.StatusCode/100 == 2 {
		return response, nil
	}
	defer response.Body.Close()
	var said Refusal
	_ = json.UnmarshalRead(io.LimitReader(response.Body, maxBody), &said) // then the status says all
	return nil, &Refusal{response.StatusCode, hide(said.Code, secrets), hide(said.Description, secrets)}
}

// A signer carries the token requests that package oauth2 makes. It adds the resource,
// which that package leaves out of a refresh, and the client's proof, which it would guess at.
type signer struct {
	service *Service
	grant   *vault.Grant
	failure error // of the request, before others wrapped it
}

func (s *signer) RoundTrip(request *http.Request) (*http.Response, error) {
	defer request.Body.Close()
	if err := request.ParseForm(); err != nil {
		return nil, err
	}
	request.PostForm.Set("resource", s.grant.Resource)
	response, err := s.service.post(request.Context(), s.grant.TokenEndpoint, s.grant.Client, request.PostForm)
	s.failure = err
	return response, err
}

// explain replaces an error of package oauth2, which may quote a body full of tokens.
func (s *signer) explain(err error) error {
	if s.failure != nil {
		return s.failure
	}
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok { // an error under status 200
		return &Refusal{Status: refusal.Response.StatusCode, Code: refusal.ErrorCode}
	}
	return errors.New("the issuer's answer holds no token that can be read")
}

// accept puts new tokens in a grant.
func accept(grant *vault.Grant, token *oauth2.Token) error {
	if !strings.EqualFold(token.Type(), "bearer") || !visible(token.AccessToken) {
		return errors.New("the issuer gave a token that cannot be sent as a bearer token")
	}
	grant.Tokens = vault.Tokens{Access: token.AccessToken, Refresh: token.RefreshToken, ObtainedAt: time.Now().UTC(), ExpiresAt: token.Expiry.UTC()}
	if scopes, _ := token.Extra("scope").(string); scopes != "" {
		grant.Scopes = usableScopes(strings.Fields(scopes), token.AccessToken, token.RefreshToken, grant.Client.Secret)
	}
	return nil
}

// Refresh spends the grant's refresh token, and puts the new tokens in it.
func (s *Service) Refresh(ctx context.Context, grant *vault.Grant) error {
	signing := &signer{service: s, grant: grant}
	config := oauth2.Config{Endpoint: oauth2.Endpoint{TokenURL: grant.TokenEndpoint, AuthStyle: oauth2.AuthStyleInParams}}
	ctx = context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Transport: signing})
	token, err := config.TokenSource(ctx, &oauth2.Token{RefreshToken: grant.Tokens.Refresh}).Token()
	if err != nil {
		return signing.explain(err)
	}
	return accept(grant, token)
}

// Revoke asks the issuer to end both tokens, as RFC 7009 describes.
func (s *Service) Revoke(ctx context.Context, grant *vault.Grant) error {
	if grant.RevocationEndpoint == "" {
		return errors.New("the issuer offers no way to revoke them")
	}
	for _, token := range []struct{ kind, value string }{{"refresh_token", grant.Tokens.Refresh}, {"access_token", grant.Tokens.Access}} {
		if token.value == "" {
			continue
		}
		response, err := s.post(ctx, grant.RevocationEndpoint, grant.Client, url.Values{"token": {token.value}, "token_type_hint": {token.kind}})
		if err != nil {
			return err
		}
		_ = response.Body.Close()
	}
	return nil
}

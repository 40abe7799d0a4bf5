package login

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/proxy/login/internal/oauth"
	"github.com/mcp-arcade/mcp-arcade/proxy/login/internal/vault"
)

// rest is how long Token leaves an issuer alone after an early refresh has failed.
const rest = 30 * time.Second

// Token returns the stored access token, or "" if there is none. It sees what other processes
// store or remove, for the price of a stat, and refreshes a token that is about to expire.
//
// A login that cannot be read or refreshed is no error here, since the server
// may not need it. If the server does, [Login.Renew] says what is wrong.
func (l *Login) Token(ctx context.Context) (string, error) {
	if l.unusable != nil {
		return "", nil
	}
	record, _ := l.file.Peek()
	tokens, now := record.Tokens(), time.Now()
	if tokens.Refresh == "" || !tokens.Due(now) || now.UnixNano() < l.restUntil.Load() {
		return tokens.Access, nil
	}
	_ = l.file.Update(ctx, func(record *vault.Record) error {
		if record.Tokens().Refresh == "" || record.Tokens() != tokens || time.Now().UnixNano() < l.restUntil.Load() {
			return nil // somebody else was first
		}
		err := l.refresh(ctx, record)
		if err != nil {
			l.restUntil.Store(time.Now().Add(rest).UnixNano())
		}
		return err
	})
	record, _ = l.file.Peek()
	return record.Tokens().Access, context.Cause(ctx)
}

// Renew takes a 401 or 403 that the token rejected has drawn. It returns nil if Token has a
// new one to try, and otherwise an error that says what to run. It never opens a browser.
func (l *Login) Renew(ctx context.Context, rejected string, response *http.Response) error {
	status := response.StatusCode
	if l.unusable != nil {
		return fmt.Errorf("the server refused the request (HTTP %d), and %w", status, l.unusable)
	}
	seen, err := l.file.Read()
	if err == nil {
		challenge := oauth.ReadChallenge(response, append(seen.Secrets(), rejected)...)
		err = l.file.Update(ctx, func(record *vault.Record) error { return l.renew(ctx, record, rejected, status, challenge) })
	}
	if err == nil || ctx.Err() != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return fmt.Errorf("%w; run %s", l.scrub(err, append(seen.Secrets(), rejected)...), l.command())
}

// renew is Renew under the lock.
func (l *Login) renew(ctx context.Context, record *vault.Record, rejected string, status int, challenge oauth.Challenge) error {
	tokens := record.Tokens()
	switch {
	case tokens.Access != "" && tokens.Access != rejected && !challenge.StepUp:
		return nil // another process has refreshed, or the user has logged in
	case challenge.StepUp && record.Grant != nil:
		missing := slices.DeleteFunc(slices.Clone(challenge.Scopes), func(scope string) bool { return slices.Contains(record.Grant.Asked, scope) })
		if len(missing) == 0 && tokens.Access != rejected {
			return nil
		}
		if len(missing) == 0 {
			return fmt.Errorf("the server wants more rights (HTTP %d) than the last login was given, and names no scope that was not asked for; another account or --scope may help", status)
		}
		remember(record, challenge)
		return fmt.Errorf("the server wants a login with more scopes (HTTP %d): %.200s", status, strings.Join(missing, " "))
	case status == http.StatusForbidden && !challenge.StepUp:
		return errors.New("the server forbids this request (HTTP 403); a login, or one with another account, may help")
	case tokens.Refresh != "":
		return l.refresh(ctx, record)
	}
	remember(record, challenge)
	if record.Grant == nil {
		return fmt.Errorf("the server needs a login (HTTP %d)", status)
	}
	return fmt.Errorf("the login has expired or was revoked (HTTP %d)", status)
}

// remember keeps a challenge for the next login, whose own ping may not draw it.
func remember(record *vault.Record, challenge oauth.Challenge) {
	record.Demand.Metadata = cmp.Or(challenge.Metadata, record.Demand.Metadata)
	record.Demand.Scopes = vault.Union(record.Demand.Scopes, challenge.Scopes)
}

// Wait returns once every refresh that has begun is saved, and calls waiting first if there
// is one. A program that exits sooner may lose the only valid token.
func Wait(waiting func()) { vault.Wait(waiting) }

// refresh runs under the lock, and to its end even if the caller gives up: the issuer may already have rotated the token.
func (l *Login) refresh(ctx context.Context, record *vault.Record) error {
	secrets := record.Secrets()
	err := l.service.Refresh(context.WithoutCancel(ctx), record.Grant)
	if refusal, ok := errors.AsType[*oauth.Refusal](err); ok && refusal.Final() {
		record.Grant.Tokens.Refresh = "" // so that nobody presents it again
		if refusal.Code != "invalid_grant" {
			distrustClient(record.Grant)
		}
		return fmt.Errorf("the login has expired or was revoked (%w)", l.scrub(err, secrets...))
	}
	if err != nil {
		return fmt.Errorf("the login could not be refreshed, and is kept for the next try (%w)", l.scrub(err, secrets...))
	}
	return nil
}

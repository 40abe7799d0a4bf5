package login

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/proxy/login/internal/browser"
	"github.com/mcp-arcade/mcp-arcade/proxy/login/internal/oauth"
	"github.com/mcp-arcade/mcp-arcade/proxy/login/internal/vault"
)

// patience is how long a person has in the browser.
const patience = 10 * time.Minute

// Options shape one run of [Login.In]. Only Say is required.
type Options struct {
	ClientID, ClientSecret string   // a client that the user registered
	ClientMetadataURL      string   // a client ID metadata document, for issuers that take one
	Scopes                 []string // exactly these, instead of those that the server asks for
	CallbackPort           int
	NoBrowser              bool
	// Say shows the user one line, such as the link. The line may hold the issuer's text.
	Say func(format string, args ...any)
}

// In takes the user through a login in the browser, and stores it in place of any other for this server.
func (l *Login) In(ctx context.Context, o Options) error {
	if l.unusable != nil {
		return l.unusable
	}
	if i := slices.IndexFunc(o.Scopes, func(scope string) bool { return !oauth.ValidScope(scope) }); i >= 0 {
		return fmt.Errorf("%q is not a scope: one is plain ASCII, without quotes or backslashes", o.Scopes[i])
	}
	// Going through the lock shows now, and not after the browser, that the login can be stored.
	var old vault.Record
	if err := l.file.Update(ctx, func(record *vault.Record) error { old = *record; return nil }); err != nil {
		return err
	}
	grant, err := l.obtain(ctx, o, old)
	if err != nil {
		return l.scrub(cmp.Or(context.Cause(ctx), err), append(old.Secrets(), o.ClientSecret)...)
	}
	err = l.file.Update(context.WithoutCancel(ctx), func(record *vault.Record) error {
		// Scopes that a bridge met while the user was in the browser are left for the next login.
		fresh := slices.DeleteFunc(record.Demand.Scopes, func(scope string) bool {
			return slices.Contains(old.Demand.Scopes, scope) || slices.Contains(grant.Asked, scope)
		})
		record.Grant, record.Demand.Scopes = grant, fresh
		return nil
	})
	if err != nil {
		return err
	}
	o.Say("logged in to %s%s", l.shown(), withScopes(grant.Scopes))
	if grant.Tokens.Refresh == "" && !grant.Tokens.ExpiresAt.IsZero() {
		o.Say("the issuer gave no refresh token, so the login ends at %s", grant.Tokens.ExpiresAt.Local().Format(time.DateTime))
	}
	return nil
}

func (l *Login) obtain(ctx context.Context, o Options, old vault.Record) (*vault.Grant, error) {
	challenge, refused, err := l.service.Knock(ctx)
	if err != nil {
		return nil, err
	}
	var last vault.Grant
	if old.Grant != nil {
		last = *old.Grant
	}
	metadata := challenge.Metadata
	if !refused { // some servers guard only their calls
		metadata = cmp.Or(metadata, old.Demand.Metadata)
	}
	authority, err := l.service.Discover(ctx, metadata, last.Issuer, refused)
	if err != nil {
		return nil, err
	}
	if last.Issuer != authority.Issuer.Issuer {
		last = vault.Grant{} // one issuer's client and scopes are nothing to another
	}
	scopes := o.Scopes
	if len(scopes) == 0 {
		scopes = vault.Union(last.Asked, last.Scopes, old.Demand.Scopes, challenge.Scopes)
	}
	if len(scopes) == 0 {
		scopes = authority.Scopes
	}

	client := chooseClient(o, authority, last.Client)
	callback, err := listen(o.CallbackPort, client)
	if err != nil {
		return nil, err
	}
	defer callback.Close()
	if client.ID == "" || client.Source == vault.Registered && client.RedirectURI != callback.URI() {
		client, err = l.service.Register(ctx, authority, callback.URI())
		if err != nil {
			return nil, err
		}
	}
	client.RedirectURI = callback.URI()

	grant, err := l.service.Authorize(ctx, authority, client, scopes, func(ctx context.Context, link *url.URL) (url.Values, error) {
		o.Say("logging in to %s at %.200s%s", l.shown(), authority.Issuer.Issuer, withScopes(strings.Fields(link.Query().Get("scope"))))
		return visit(ctx, o, link, callback)
	})
	if err != nil && client.ID == last.Client.ID {
		// An issuer that has forgotten a client tells only the browser.
		_ = l.file.Update(context.WithoutCancel(ctx), func(record *vault.Record) error { distrustClient(record.Grant); return nil })
	}
	return grant, err
}

// chooseClient follows the specification's order: a configured client, a metadata document,
// and then a registered one. The last login's client counts as given. Without an ID, one must be registered.
func chooseClient(o Options, authority oauth.Authority, last vault.Client) vault.Client {
	var client vault.Client
	switch {
	case o.ClientID != "":
		client = vault.Client{ID: o.ClientID, Secret: o.ClientSecret, Source: vault.Configured}
	case o.ClientMetadataURL != "" && authority.Issuer.ClientIDMetadataDocumentSupported:
		client = vault.Client{ID: o.ClientMetadataURL, Source: vault.Document}
	case last.ExpiresAt.IsZero() || time.Now().Before(last.ExpiresAt):
		return last
	}
	client.AuthMethod = authority.AuthMethod(client.Secret)
	if client.ID == last.ID {
		client.RedirectURI = last.RedirectURI
	}
	return client
}

// distrustClient makes the next login register anew. Until then the client still serves to refresh.
func distrustClient(grant *vault.Grant) {
	if grant != nil && grant.Client.Source == vault.Registered {
		grant.Client.RedirectURI = ""
	}
}

// listen takes the port that the user fixed, else the client's last one if it is free, else any.
// Many issuers compare the whole redirect URI, port included.
func listen(fixed int, client vault.Client) (*browser.Callback, error) {
	if fixed != 0 {
		callback, err := browser.Listen(fixed)
		if err != nil {
			return nil, fmt.Errorf("%w; free the port, or give another --callback-port", err)
		}
		return callback, nil
	}
	if last, err := url.Parse(client.RedirectURI); err == nil {
		port, _ := strconv.Atoi(last.Port())
		if callback, err := browser.Listen(port); err == nil {
			return callback, nil
		}
	}
	return browser.Listen(0)
}

func visit(ctx context.Context, o Options, link *url.URL, callback *browser.Callback) (url.Values, error) {
	text, err := browser.Spell(link)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("the browser did not come back to %s within %v; run the command again", callback.URI(), patience))
	defer cancel()
	o.Say("open this link in a browser on this machine, if none opens by itself:")
	o.Say("%s", text)
	var ended <-chan error
	if !o.NoBrowser {
		ended = browser.Open(text, o.ClientSecret)
	}
	var answer url.Values
	done := make(chan struct{})
	go func() {
		defer close(done)
		// The SDK's state is the last, should the issuer's own address hold one.
		states := link.Query()["state"]
		if len(states) == 0 {
			err = errors.New("the issuer's login page has an address that cannot carry a login")
			return
		}
		answer, err = callback.Await(ctx, states[len(states)-1])
	}()
	for {
		select {
		case <-done:
			return answer, err
		case failure := <-ended:
			if failure != nil {
				o.Say("no browser was opened (%v); use the link, or set BROWSER", failure)
			}
		}
	}
}

func withScopes(scopes []string) string {
	if len(scopes) == 0 {
		return ""
	}
	return ", with the scopes: " + strings.Join(vault.Union(scopes), " ")
}

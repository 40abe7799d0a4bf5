// Package upstream is the HTTP client for one remote server. It knows the
// operator's headers, the login, redirects and cookies, and keeps their secrets
// out of every error that it returns.
package upstream

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

const maxRedirects = 5

// A Login lends a stored token. It is remote.Login.
type Login interface {
	Token(ctx context.Context) (string, error)
	Renew(ctx context.Context, rejected string, response *http.Response) error
}

// Options name a server, and what to tell it.
type Options struct {
	URL      string
	Header   http.Header // goes with every request, and wins over the request's own
	Login    Login       // may be nil; unused for a request that has an Authorization header
	MaxFrame int         // in bytes; 0 means framing.DefaultMaxFrame

	SecretPath bool // any part of the URL's path may be a key, however short
}

// A Client talks to one origin. It is safe for concurrent use.
type Client struct {
	*Secrets
	MaxFrame int

	url       *url.URL
	header    http.Header
	login     Login
	transport *http.Transport
	jar       http.CookieJar
	renewing  *sync.Mutex
}

// New checks the options. It opens no connection.
func New(options Options) (*Client, error) {
	address, err := ParseURL(options.URL)
	if err != nil {
		return nil, err
	}
	c := &Client{
		Secrets: new(Secrets), MaxFrame: options.MaxFrame, url: address, header: http.Header{},
		login: options.Login, jar: newJar(), renewing: new(sync.Mutex),
	}
	if c.MaxFrame <= 0 {
		c.MaxFrame = framing.DefaultMaxFrame
	}
	c.keepURL(address)
	if options.SecretPath {
		c.Keep(strings.Split(address.Path, "/")...)
	}
	if user := address.User; user != nil {
		password, _ := user.Password()
		c.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
		address.User = nil
	}
	for name, values := range options.Header {
		if err := checkHeader(name, values); err != nil {
			return nil, err
		}
		if !isSetHere(name) {
			c.header[http.CanonicalHeaderKey(name)] = values
		}
	}
	c.KeepHeader(c.header)
	c.transport, err = newTransport(address)
	return c, err
}

// Session returns a client on the same connections, with cookies and further secrets of its own.
func (c *Client) Session() *Client {
	session := *c
	session.Secrets = c.clone()
	session.jar = newJar()
	return &session
}

// Close drops the idle connections, those of every session included.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// A Request is sent whole, so that it can follow a redirect.
type Request struct {
	Method string
	URL    *url.URL // from [Client.Resolve]; nil means the server's own
	Header http.Header
	Body   []byte // must not change until the response is closed, and if that comes early, ever
}

// A LoginError means that the login has no token that the server takes. The request did not run.
type LoginError struct{ text string }

func (e *LoginError) Error() string { return e.text }

// Do sends a request. It follows 307 and 308 within the origin, and any other
// redirect is an error. With a login, it answers a 401 or 403 by renewing the
// token and sending once more, unless the body holds a result. It repeats nothing else.
//
// The response's body is inflated, and any encoding but gzip is an error.
func (c *Client) Do(ctx context.Context, request Request) (*http.Response, error) {
	if !c.UsesLogin(request.Header) {
		return c.follow(ctx, request, "")
	}
	token, err := c.token(ctx)
	if err != nil {
		return nil, err
	}
	response, err := c.follow(ctx, request, token)
	if err != nil || response.StatusCode != http.StatusUnauthorized && response.StatusCode != http.StatusForbidden {
		return response, err
	}
	if start, _ := peek(response); HoldsResult(start) {
		return response, nil
	}
	if err := c.renew(ctx, token, response); err != nil {
		return nil, err
	}
	_ = response.Body.Close()
	if token, err = c.token(ctx); err != nil {
		return nil, err
	}
	response, err = c.follow(ctx, request, token)
	if err != nil || response.StatusCode != http.StatusForbidden {
		return response, err
	}
	if start, _ := peek(response); !HoldsResult(start) { // the new token may lack a scope, which the login must learn
		if err := c.renew(ctx, token, response); err != nil {
			return nil, err
		}
	}
	return response, nil
}

// peek returns the start of a refusal's body, which can then still be read from its beginning.
func peek(response *http.Response) (start []byte, whole bool) {
	const longest = 16 << 10
	body := response.Body
	defer time.AfterFunc(time.Second, func() { _ = body.Close() }).Stop()
	start, err := io.ReadAll(io.LimitReader(body, longest))
	whole = err == nil && len(start) < longest
	var again io.Reader = bytes.NewReader(start)
	if !whole {
		again = io.MultiReader(again, body)
	}
	response.Body = struct {
		io.Reader
		io.Closer
	}{again, body}
	return start, whole
}

// renew hands a refusal to the login. If that has no other token, it closes the
// response, and the error quotes it: the cause may be a key, or a firewall.
func (c *Client) renew(ctx context.Context, token string, response *http.Response) error {
	c.renewing.Lock()
	err := c.login.Renew(ctx, token, response)
	c.renewing.Unlock()
	if err == nil {
		return nil
	}
	defer response.Body.Close()
	text := c.Scrub(err.Error())
	if body, whole := peek(response); whole && len(bytes.TrimSpace(body)) > 0 { // half a secret would not be scrubbed
		if rawjson.Valid(body) {
			body = c.ScrubJSON(body)
		}
		text += fmt.Sprintf("; the server said %.200q", strings.Join(strings.Fields(c.Scrub(string(body))), " "))
	}
	return &LoginError{text}
}

// UsesLogin reports whether a request with these headers would go with the login's token.
func (c *Client) UsesLogin(header http.Header) bool {
	return c.login != nil && !c.HasAuthorization() && header["Authorization"] == nil
}

// HasAuthorization reports whether the operator gave an Authorization header, or a user in the URL.
func (c *Client) HasAuthorization() bool { return c.header["Authorization"] != nil }

func (c *Client) token(ctx context.Context) (string, error) {
	token, err := c.login.Token(ctx)
	if err != nil {
		return "", &LoginError{c.Scrub(err.Error())}
	}
	c.Keep(token)
	return token, nil
}

func (c *Client) follow(ctx context.Context, request Request, token string) (*http.Response, error) {
	if request.URL == nil {
		request.URL = c.url
	}
	for range maxRedirects + 1 {
		response, err := c.roundTrip(ctx, request, token)
		if err != nil {
			return nil, c.Explain(err)
		}
		if response.StatusCode/100 != 3 {
			if err := c.decode(response); err != nil {
				return nil, err
			}
			return response, nil
		}
		_ = response.Body.Close()
		if request.URL, err = c.redirect(request.URL, response); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("the server redirected more than %d times; check the URL", maxRedirects)
}

func (c *Client) redirect(from *url.URL, response *http.Response) (*url.URL, error) {
	status, location := response.StatusCode, response.Header.Get("Location")
	to, err := from.Parse(location)
	switch {
	case location == "" || err != nil:
		return nil, fmt.Errorf("the server answered %s, with no address to go to", Status(status))
	case Origin(to) != Origin(c.url):
		return nil, fmt.Errorf("the server answered %s, for another origin, %.200q; if you trust that one, give its URL",
			Status(status), c.Scrub(Origin(to)))
	case status != http.StatusTemporaryRedirect && status != http.StatusPermanentRedirect:
		return nil, fmt.Errorf("the server answered %s, for the path %.200q, and only 307 and 308 keep a request whole; check the URL",
			Status(status), c.Scrub(to.EscapedPath()))
	}
	c.keepURL(to)
	return to, nil
}

// Resolve reads an address that the server named, which must be of the same origin.
func (c *Client) Resolve(reference string) (*url.URL, error) {
	to, err := c.url.Parse(reference)
	if err != nil {
		return nil, errors.New("the server named an address that is not a URL")
	}
	c.keepURL(to)
	if Origin(to) != Origin(c.url) {
		return nil, fmt.Errorf("the server named an address of another origin, %.200q", c.Scrub(Origin(to)))
	}
	return to, nil
}

func (c *Client) roundTrip(ctx context.Context, request Request, token string) (*http.Response, error) {
	r, err := http.NewRequestWithContext(ctx, request.Method, "", bytes.NewReader(request.Body))
	if err != nil {
		return nil, err
	}
	r.URL, r.Host = request.URL, c.header.Get("Host")
	r.Header["User-Agent"] = []string{"mcp-arcade"}
	maps.Copy(r.Header, request.Header)
	maps.Copy(r.Header, c.header)
	r.Header["Accept-Encoding"] = []string{"identity"}
	for _, name := range repeatHeaders {
		delete(r.Header, name)
	}
	if token != "" {
		r.Header["Authorization"] = []string{"Bearer " + token}
	}
	for _, cookie := range c.jar.Cookies(r.URL) {
		r.AddCookie(cookie)
	}
	response, err := c.sendOnce(r)
	if err != nil {
		return nil, err
	}
	cookies := response.Cookies()
	for _, cookie := range cookies {
		c.Keep(cookie.Value)
	}
	c.jar.SetCookies(r.URL, cookies)
	c.Keep(response.Header[SessionHeader]...)
	return response, nil
}

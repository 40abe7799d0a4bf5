package upstream

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// WithoutCookies returns a client that keeps no cookies, for requests from several parties who have their own.
func (c *Client) WithoutCookies() *Client {
	shared := *c
	shared.jar = noCookies{}
	return &shared
}

type noCookies struct{}

func (noCookies) SetCookies(*url.URL, []*http.Cookie) {}
func (noCookies) Cookies(*url.URL) []*http.Cookie     { return nil }

// HasCredential reports whether requests may carry something of the operator's that opens
// the server: a login, any header, a query, or a part of the path that is long enough for a key.
func (c *Client) HasCredential() bool {
	return c.login != nil || len(c.header) > 0 || c.url.RawQuery != "" ||
		slices.ContainsFunc(strings.Split(c.url.Path, "/"), func(segment string) bool { return len(segment) >= shortestSegment })
}

// PathEndsIn reports whether the server's path ends so, but for a last slash.
func (c *Client) PathEndsIn(suffix string) bool {
	return strings.HasSuffix(strings.TrimSuffix(c.url.Path, "/"), suffix)
}

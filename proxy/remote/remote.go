// Package remote reaches a server over HTTP: Streamable HTTP of both eras, and HTTP+SSE.
//
// This package is exported only for the mcp-arcade command.
package remote

import (
	"context"
	"net/http"

	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
)

// A Server is a remote server, and what to tell it.
type Server struct {
	URL      string
	Header   http.Header // goes with every request
	Login    Login       // may be nil; unused if Header has an Authorization
	MaxFrame int         // in bytes; 0 means framing.DefaultMaxFrame

	SecretPath bool // the URL's path may hold a key
}

// A Login lends the token that is stored for a server.
type Login interface {
	// Token is "" if none is stored.
	Token(ctx context.Context) (string, error)
	// Renew follows a 401 or 403. Nil means that Token has a new one, and the request
	// is sent once more. An error is worded for the user, and names the login command.
	Renew(ctx context.Context, rejected string, response *http.Response) error
}

// Check finds what is wrong with the URL, the headers or the certificate variables, and
// sends nothing. It returns the origin and the path, which are all that a recording may hold.
func (s Server) Check() (origin, path string, err error) {
	if _, err := upstream.New(s.options()); err != nil {
		return "", "", err
	}
	address, err := upstream.ParseURL(s.URL)
	if err != nil {
		return "", "", err
	}
	return upstream.Origin(address), address.EscapedPath(), nil
}

func (s Server) options() upstream.Options {
	return upstream.Options{URL: s.URL, Header: s.Header, Login: s.Login, MaxFrame: s.MaxFrame, SecretPath: s.SecretPath}
}

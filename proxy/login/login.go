// Package login logs in to remote servers with OAuth, keeps the tokens beside the
// store of recordings, and lends them to the bridge. It is exported only for the command.
//
// No error of this package holds a token, a code, a secret or a URL's query.
package login

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
	"github.com/mcp-arcade/mcp-arcade/proxy/login/internal/oauth"
	"github.com/mcp-arcade/mcp-arcade/proxy/login/internal/vault"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A Login is the user's login to one server, whether or not one is stored yet. It is safe for concurrent use.
type Login struct {
	// Variable names the variable that held the address, if one did. Its path is then a secret
	// too, and messages name the variable instead. Set it before the first use.
	Variable string

	unusable  error // why this server can have no login
	server    *url.URL
	name      string // the server's address, without its query
	home      string // the folder above the logins, if the user chose it
	file      *vault.File
	service   *oauth.Service
	restUntil atomic.Int64 // in Unix nanoseconds: no early refresh before then
}

// For returns the login of the server at an address. It touches neither the disk nor the network.
func For(address string) *Login {
	server, err := upstream.ParseURL(address)
	if err != nil {
		return &Login{unusable: err}
	}
	if !oauth.Secure(server) {
		return &Login{unusable: errors.New("`mcp-arcade login` needs an https address, since a token would cross the network unencrypted")}
	}
	recordings, err := recorder.StoreDir()
	if err != nil {
		return &Login{unusable: errors.New("there is no home folder for `mcp-arcade login` to keep logins in; set MCP_ARCADE_HOME")}
	}
	server.User = nil
	home := filepath.Dir(recordings)
	l := &Login{server: server, name: upstream.Origin(server) + "/" + strings.TrimPrefix(server.EscapedPath(), "/")}
	l.file = vault.At(filepath.Join(home, "logins"), l.name, server.RawQuery)
	l.service = oauth.New(server)
	if os.Getenv("MCP_ARCADE_HOME") != "" {
		l.home = home
	}
	return l
}

// command words the command that logs in to this server, for a terminal that may not share our environment.
func (l *Login) command() string {
	words := []string{"mcp-arcade", "login", "--allow-live"}
	if l.home != "" {
		words = append(words, "--home", l.home)
	}
	if l.Variable != "" {
		return "`" + shellquote.Join(append(words, "--url-env", l.Variable)...) + "`"
	}
	if l.server.RawQuery != "" {
		return "`" + shellquote.Join(words...) + " '" + strings.ReplaceAll(l.name, "'", `'\''`) + "?QUERY'`, with the query of the configured URL for QUERY"
	}
	return "`" + shellquote.Join(append(words, l.name)...) + "`"
}

// shown is the server's name in messages.
func (l *Login) shown() string {
	if l.Variable != "" {
		return upstream.Origin(l.server)
	}
	return l.name
}

// scrub makes an error fit to show and to record.
func (l *Login) scrub(err error, secrets ...string) error {
	if l.Variable != "" {
		secrets = append(secrets, l.server.EscapedPath(), l.server.Path)
	}
	return oauth.Scrub(err, append(secrets, l.server.RawQuery)...)
}

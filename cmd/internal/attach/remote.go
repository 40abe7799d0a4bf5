package attach

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/clientconfig"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/proxy/remote"
)

// skips returns why a server is left as it is, or "".
func (p Proxy) skips(server clientconfig.Server) string {
	bridging := p.Remote && server.Remote != nil
	switch {
	case !bridging && !server.Bridged:
		return server.Skip
	case proxyFlags(p.Flags).value("--sandbox") != "":
		return "it is remote, and has no files here for --sandbox to compare"
	case !bridging:
		return ""
	}
	bridge := remote.Server{URL: server.Remote.URL, Header: http.Header{}}
	if strings.ContainsAny(bridge.URL, "${") { // only the client can fill it in
		bridge.URL = "http://localhost"
	}
	for _, name := range server.Remote.Headers {
		bridge.Header[name] = nil
	}
	if _, _, err := bridge.Check(); err != nil {
		return "it is remote, and a bridge would not start: " + err.Error()
	}
	return ""
}

// loginAdvice says what a new bridge needs of its user, if anything: a client's own login does not carry over.
func loginAdvice(server clientconfig.Server) string {
	r, name := server.Remote, fmt.Sprintf("%q", server.Name)
	switch r.Auth {
	case clientconfig.NeedsLogin:
		return name + " needs a login, since the client's own does not carry over:\n  " + loginCommand(r) + "\n"
	case clientconfig.MayNeedLogin:
		return name + " needs a login if you had signed in to it in the client:\n  " + loginCommand(r) + "\n"
	default:
		return ""
	}
}

func loginCommand(r *clientconfig.Remote) string {
	words := []string{"mcp-arcade", "login", "--allow-live"}
	var blanks []string
	if strings.ContainsAny(r.ClientID, "${") {
		words, blanks = append(words, "--client-id", "ID"), append(blanks, "ID for the client's id")
	} else if r.ClientID != "" {
		words = append(words, "--client-id", r.ClientID)
	}
	if r.ClientSecret {
		words, blanks = append(words, "--client-secret-env", "VARIABLE"), append(blanks, "VARIABLE for one that holds the client's secret")
	}
	for _, scope := range r.Scopes {
		words = append(words, "--scope", scope)
	}
	if r.Secret {
		words, blanks = append(words, "--url-env", "MCP_ARCADE_URL"), append(blanks, "with MCP_ARCADE_URL set as in the entry")
	} else {
		words = append(words, r.URL)
	}
	command := shellquote.Join(words...)
	if blanks != nil {
		command += "  # " + strings.Join(blanks, ", ")
	}
	return inert.Line(command)
}

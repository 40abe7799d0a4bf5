package clientconfig

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Remote is a remote entry that a bridge can stand in for.
type Remote struct {
	URL     string // as written, with any variables
	Secret  bool   // the URL may hold one, so it must stay off command lines
	Auth    Auth
	Headers []string // their names

	// Of the client's own login.
	ClientID     string
	ClientSecret bool
	Scopes       []string

	url      *node
	words    []string // the bridge's header flags
	moved    []moved
	passedOn []string // the variables that Codex must pass to the bridge
}

// Auth is what an entry tells of how the server knows its user.
type Auth int

// The ways.
const (
	MayNeedLogin Auth = iota // clients log in unasked, when a server wants that
	NeedsLogin
	NeedsNoLogin
)

// A moved value goes into the entry's environment, as it is spelled.
type moved struct {
	variable string
	value    *node
}

const urlVariable = "MCP_ARCADE_URL"

func urlOf(body *node) *node {
	for _, key := range []string{"httpUrl", "serverUrl", "url", "uri"} {
		if address := body.member(key); address.is(stringKind) && address.text != "" {
			return address
		}
	}
	return nil
}

// isRemoteKey knows the keys that only a remote entry has, in any client.
func isRemoteKey(key string) bool {
	return strings.HasPrefix(key, "oauth") || slices.Contains([]string{
		"httpUrl", "serverUrl", "url", "uri", "transport", "transportType",
		"headers", "http_headers", "env_http_headers", "bearer_token_env_var",
		"auth", "authProviderType", "scopes", "client_id", "client_secret_key",
	}, key)
}

// readRemote sets Skip, and Remote too if a bridge can stand in for the entry.
func (s *Server) readRemote() {
	r := &Remote{url: urlOf(s.body)}
	r.URL, r.Secret = r.url.text, mayHoldSecret(r.url.text)
	if r.Secret {
		r.move(urlVariable, r.url)
	}
	s.Remote, s.Skip = r, "it is remote; --remote would put a bridge in its place"
	s.unbridgeable(cmp.Or(s.obstacle(), s.remoteObstacle(), r.readEnv(s), r.readHeaders(s)))
	r.readLogin(s.body)
	for _, member := range s.body.children {
		if isRemoteKey(member.name) && member != r.url && !strings.Contains(member.name, "headers") {
			r.moveSecrets(member)
		}
	}
}

// unbridgeable notes a reason, if there is one, why a remote entry must stay as it is.
func (s *Server) unbridgeable(reason string) {
	if reason != "" && s.Remote != nil {
		s.Remote, s.Skip = nil, "it is remote, and "+reason
	}
}

func (s *Server) remoteObstacle() string {
	body, address := s.body, strings.ToLower(s.Remote.URL)
	provider := body.member("authProviderType").value()
	switch helper := body.first("headersHelper", "http_headers_helper"); {
	case helper != nil:
		return "a bridge cannot run its " + helper.name
	case s.command != nil:
		return "it has a command too"
	case body.first("type", "transport").value() == "ws" || strings.HasPrefix(address, "ws:") || strings.HasPrefix(address, "wss:"):
		return "a bridge does not speak WebSocket"
	case !strings.HasPrefix(address, "http://") && !strings.HasPrefix(address, "https://") && strings.IndexAny(address, "${") != 0:
		return "a bridge needs an http or https URL"
	case provider != "" && provider != "dynamic_discovery", body.member("oauthGrantType").value() == "client_credentials",
		body.member("auth").value() != "" && body.member("auth").value() != "oauth", body.member("bearer_token") != nil:
		return "a bridge cannot sign in as it does"
	case s.dialect == gooseDialect && strings.Contains(address, "$"):
		return "Goose would not fill in the variable in its uri for a bridge"
	case s.dialect == gooseDialect && !s.Remote.url.ownLine:
		return "it is written in braces: put each key on a line of its own"
	case !together(body.parts), body.parts == nil && slices.ContainsFunc(body.children, func(n *node) bool { return n.key.end == 0 }):
		return "its keys are not together in the file"
	}
	return ""
}

// mayHoldSecret errs towards yes, which costs nothing. Some services put a key in the path.
func mayHoldSecret(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || strings.ContainsAny(address, "?#@${;") {
		return true
	}
	return slices.ContainsFunc(strings.Split(parsed.Path, "/"), func(segment string) bool { return len(segment) >= 16 })
}

// move puts a value into a variable of that name, or of a longer one if that is taken.
func (r *Remote) move(variable string, value *node) string {
	for slices.ContainsFunc(r.moved, func(m moved) bool { return m.variable == variable }) {
		variable += "_"
	}
	r.moved = append(r.moved, moved{variable, value})
	return variable
}

// moveSecrets keeps the secrets of the client's own login in plain sight, where
// whoever looks for them finds them, and out of the encoded note.
func (r *Remote) moveSecrets(n *node) {
	name := strings.ToLower(n.name)
	secret := strings.HasSuffix(name, "secret") || strings.HasSuffix(name, "token") || strings.HasSuffix(name, "verifier")
	if n.is(stringKind) && (secret || strings.HasSuffix(name, "url") && mayHoldSecret(n.text)) {
		r.move("MCP_ARCADE_KEPT", n)
	}
	for _, child := range n.children {
		r.moveSecrets(child)
	}
}

// readEnv carries over the environment that some clients allow a remote entry.
func (r *Remote) readEnv(s *Server) (obstacle string) {
	for _, variable := range s.env().members() {
		if !variable.is(stringKind) {
			return "its environment holds something other than strings"
		}
		r.move(variable.name, variable)
	}
	return ""
}

func (r *Remote) readHeaders(s *Server) (obstacle string) {
	headers := s.body.first("headers", "http_headers")
	if headers != nil && headers.kind != objectKind {
		return "its headers are not names with values"
	}
	for _, header := range headers.members() {
		if obstacle := r.readHeader(header, s.dialect); obstacle != "" {
			return obstacle
		}
	}
	for _, header := range s.body.member("env_http_headers").members() {
		r.sendFrom(asItIs, header.name, header.text)
		r.passedOn = append(r.passedOn, header.text)
	}
	if token := s.body.member("bearer_token_env_var"); token != nil {
		r.sendFrom(asBearer, "Authorization", token.text)
		r.passedOn = append(r.passedOn, token.text)
	}
	// Claude Code reads its own credentials as empty in a URL or a header, but not in an environment.
	for _, m := range r.moved {
		if strings.Contains(m.value.text, "${ANTHROPIC_") || strings.Contains(m.value.text, "${CLAUDE_") {
			return "a bridge would send it a variable that the client may be holding back"
		}
	}
	return ""
}

func (r *Remote) readHeader(header *node, d dialect) (obstacle string) {
	name, value := header.name, strings.TrimSpace(header.text)
	if !header.is(stringKind) {
		return "its header " + name + " is not a string"
	}
	if d != gooseDialect || !strings.Contains(value, "$") {
		variable := regexp.MustCompile(`[^A-Z0-9]`).ReplaceAllString(strings.ToUpper(name), "_")
		r.sendFrom(asItIs, name, r.move("MCP_ARCADE_HEADER_"+variable, header))
		return ""
	}
	// Goose fills in nothing for a local server, but passes it the same variables.
	flag := asItIs
	if token, found := strings.CutPrefix(value, "Bearer "); found && isAuthorization(name) {
		flag, value = asBearer, token
	}
	variable := regexp.MustCompile(`^\$(?:(\w+)|\{\s*(\w+)\s*\})$`).FindStringSubmatch(value)
	if variable == nil {
		return "Goose would not fill in the variable in its header " + name + " for a bridge"
	}
	r.sendFrom(flag, name, variable[1]+variable[2])
	return ""
}

func isAuthorization(header string) bool { return strings.EqualFold(header, "Authorization") }

// The flags by which a bridge takes a header from a variable.
const asItIs, asBearer = "--header-env-raw", "--header-env"

func (r *Remote) sendFrom(flag, header, variable string) {
	r.Headers, r.words = append(r.Headers, header), append(r.words, flag, header+"="+variable)
	if isAuthorization(header) {
		r.Auth = NeedsNoLogin
	}
}

func (r *Remote) readLogin(body *node) {
	oauth := body.first("oauth", "auth")
	setting := func(keys ...string) *node { return cmp.Or(oauth.first(keys...), body.first(keys...)) }
	r.ClientID = setting("clientId", "client_id", "CLIENT_ID", "oauthClientId").value()
	r.ClientSecret = setting("clientSecret", "client_secret", "CLIENT_SECRET", "oauthClientSecret", "client_secret_key").value() != ""
	scopes := setting("scopes", "scope", "oauthScopes")
	r.Scopes = append(scopes.values(), strings.Fields(scopes.value())...)
	switch {
	case r.Auth != MayNeedLogin:
	case oauth.value() == "false" || oauth.member("enabled").value() == "false":
		r.Auth = NeedsNoLogin
	case oauth != nil || r.ClientID != "" || len(r.Scopes) > 0:
		r.Auth = NeedsLogin
	}
}

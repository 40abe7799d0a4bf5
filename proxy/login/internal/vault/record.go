package vault

import (
	"slices"
	"time"
)

// SchemaID names the format of a stored login. docs/schemas/login.schema.json describes it.
const SchemaID = "mcp-arcade.login/v1"

// A Record is all that is kept about one server.
type Record struct {
	SchemaID string `json:"schema_id"`
	Server   string `json:"server"` // without its query, for a person who looks at the folder
	Demand   Demand `json:"demand,omitzero"`
	Grant    *Grant `json:"grant,omitzero"` // nil until a login has succeeded
}

// A Demand is what the server asked for when it refused a request.
type Demand struct {
	Metadata string   `json:"resource_metadata,omitempty"`
	Scopes   []string `json:"scopes,omitempty"`
}

// A Grant is what one issuer gave for one resource.
type Grant struct {
	Resource           string   `json:"resource"`
	Issuer             string   `json:"issuer"`
	TokenEndpoint      string   `json:"token_endpoint"`
	RevocationEndpoint string   `json:"revocation_endpoint,omitempty"`
	Client             Client   `json:"client"`
	Asked              []string `json:"asked_scopes,omitempty"`
	Scopes             []string `json:"scopes,omitempty"`
	Tokens             Tokens   `json:"tokens"`
}

// A Client is who we are to the issuer.
type Client struct {
	ID          string    `json:"id"`
	Secret      string    `json:"secret,omitempty"`
	AuthMethod  string    `json:"auth_method"`
	Source      string    `json:"source"`
	RedirectURI string    `json:"redirect_uri,omitempty"`
	ExpiresAt   time.Time `json:"expires_at,omitzero"`
}

// The sources of a client.
const (
	Configured = "configured"
	Document   = "document"
	Registered = "registered"
)

// Tokens are replaced together at each refresh.
type Tokens struct {
	Access     string    `json:"access_token"`
	Refresh    string    `json:"refresh_token,omitempty"`
	ObtainedAt time.Time `json:"obtained_at"`
	ExpiresAt  time.Time `json:"expires_at,omitzero"`
}

// Due reports whether the access token is in the last tenth of its life, and within a minute of its end.
func (t Tokens) Due(now time.Time) bool {
	margin := min(t.ExpiresAt.Sub(t.ObtainedAt)/10, time.Minute)
	return !t.ExpiresAt.IsZero() && now.After(t.ExpiresAt.Add(-margin))
}

// Tokens returns the tokens, which are empty without a grant.
func (r Record) Tokens() Tokens {
	if r.Grant == nil {
		return Tokens{}
	}
	return r.Grant.Tokens
}

// Secrets returns what no message may hold.
func (r Record) Secrets() []string {
	if r.Grant == nil {
		return nil
	}
	return []string{r.Grant.Tokens.Access, r.Grant.Tokens.Refresh, r.Grant.Client.Secret}
}

// maxScopes keeps a server that asks for ever more from growing the file.
const maxScopes = 256

// Union returns each scope of the lists once, sorted. Past the limit, the earlier lists win.
func Union(lists ...[]string) []string {
	var all []string
	for _, scope := range slices.Concat(lists...) {
		if len(all) < maxScopes && !slices.Contains(all, scope) {
			all = append(all, scope)
		}
	}
	slices.Sort(all)
	return all
}

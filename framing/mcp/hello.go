package mcp

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

const metaPrefix = "io.modelcontextprotocol/"

// Implementation names a client or a server.
type Implementation struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// InitializeParams opens a legacy session for a client without capabilities.
type InitializeParams struct {
	ProtocolVersion string         `json:"protocolVersion"`
	Capabilities    struct{}       `json:"capabilities"`
	ClientInfo      Implementation `json:"clientInfo"`
}

// Meta is a request's _meta. Each modern request names its client there, in place of a handshake.
type Meta struct {
	ProtocolVersion string         `json:"io.modelcontextprotocol/protocolVersion,omitzero"`
	Capabilities    *struct{}      `json:"io.modelcontextprotocol/clientCapabilities,omitzero"`
	ClientInfo      Implementation `json:"io.modelcontextprotocol/clientInfo,omitzero"`
	Progress        int            `json:"progressToken,omitzero"`
}

// DiscoverParams asks a modern server what it is.
type DiscoverParams struct {
	Meta Meta `json:"_meta"`
}

// ListenParams subscribes to a modern server's notifications.
type ListenParams struct {
	Notifications struct {
		ToolsListChanged bool `json:"toolsListChanged"`
	} `json:"notifications"`
	Meta Meta `json:"_meta"`
}

// CancelParams gives up a request.
type CancelParams struct {
	RequestID jsontext.Value `json:"requestId"`
}

// A Hello is what one side says of itself. Its raw members point into the message.
type Hello struct {
	Version      string
	Info         jsontext.Value
	Capabilities jsontext.Value
	Instructions string   // a server's only
	Supported    []string // a modern server's revisions
}

// isModern reports whether a request is of the modern era.
func isModern(request *framing.Message) bool {
	return rawjson.Get(request.Field("_meta"), metaPrefix+"protocolVersion") != nil
}

// ClientHello reads initialize, or the _meta of any modern request. For other
// requests its Version is empty.
func ClientHello(request *framing.Message) Hello {
	if request.Is(Initialize) {
		return Hello{
			Version:      rawjson.Text(request.Field("protocolVersion")),
			Info:         request.Field("clientInfo"),
			Capabilities: request.Field("capabilities"),
		}
	}
	meta := request.Field("_meta")
	return Hello{
		Version:      rawjson.Text(meta, metaPrefix+"protocolVersion"),
		Info:         rawjson.Get(meta, metaPrefix+"clientInfo"),
		Capabilities: rawjson.Get(meta, metaPrefix+"clientCapabilities"),
	}
}

// ServerHello reads the result of initialize or server/discover. Other modern results give only Info.
func ServerHello(reply *framing.Message) Hello {
	hello := Hello{
		Version:      rawjson.Text(reply.Field("protocolVersion")),
		Info:         reply.Field("serverInfo"),
		Capabilities: reply.Field("capabilities"),
		Instructions: rawjson.Text(reply.Field("instructions")),
	}
	if hello.Info == nil {
		hello.Info = rawjson.Get(reply.Field("_meta"), metaPrefix+"serverInfo")
	}
	for version := range rawjson.Elements(reply.Field("supportedVersions")) {
		hello.Supported = append(hello.Supported, rawjson.Text(version))
	}
	return hello
}

// AnnouncesChanges reports whether a server says that it sends list_changed for its tools.
func (h Hello) AnnouncesChanges() bool {
	return string(rawjson.Get(h.Capabilities, "tools", "listChanged")) == "true"
}

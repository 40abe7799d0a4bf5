// Package mcp holds the messages of the Model Context Protocol as types, for
// the revisions with a handshake (legacy) and those without (modern).
//
// Other programs may build on this package.
package mcp

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// The methods that Arcade sends or reads.
const (
	Initialize    = "initialize"
	Initialized   = "notifications/initialized"
	Discover      = "server/discover"
	Ping          = "ping"
	ListTools     = "tools/list"
	ListPrompts   = "prompts/list"
	ListTemplates = "resources/templates/list"
	CallTool      = "tools/call"
	GetPrompt     = "prompts/get"
	ReadResource  = "resources/read"
	ListChanged   = "notifications/tools/list_changed"
	Cancelled     = "notifications/cancelled"
	LogMessage    = "notifications/message"
	Progress      = "notifications/progress"
	Listen        = "subscriptions/listen"
	GetTask       = "tasks/get"
	TaskResult    = "tasks/result"
)

// Known returns the constant for a method whose reply Arcade reads, or "". It does not allocate.
func Known(method []byte) string {
	for _, known := range [...]string{CallTool, ListTools, Initialize, Discover, GetTask, TaskResult, ListPrompts, ListTemplates} {
		if string(method) == known {
			return known
		}
	}
	return ""
}

// The newest revision of each era.
const (
	Legacy = "2025-11-25"
	Modern = "2026-07-28"
)

// Revisions lists the revisions that Arcade speaks, oldest first.
func Revisions() []string {
	return []string{"2024-11-05", "2025-03-26", "2025-06-18", Legacy, Modern}
}

// IsLegacy reports whether revision is one that Arcade speaks and that opens with a handshake.
func IsLegacy(revision string) bool {
	return revision != Modern && slices.Contains(Revisions(), revision)
}

// Error codes.
const (
	CodeParse    = -32700
	CodeNoMethod = -32601
	// CodeHouse marks an error that the proxy wrote because the other side's answer cannot be had.
	CodeHouse = -31000
)

// Error is the error member of a reply.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return fmt.Sprintf("jsonrpc error %d: %s", e.Code, e.Message) }

// ReadError reads an error member, however malformed.
func ReadError(raw []byte) *Error {
	e := &Error{Message: rawjson.Text(raw, "message")}
	if json.Unmarshal(rawjson.Get(raw, "code"), &e.Code) != nil && e.Message == "" {
		e.Message = string(raw)
	}
	return e
}

type envelope struct {
	Version string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id,omitzero"`
	Method  string         `json:"method,omitzero"`
	Params  any            `json:"params,omitzero"`
	Result  any            `json:"result,omitzero"`
	Error   *Error         `json:"error,omitzero"`
}

// NewRequest encodes a request, or a notification if id is nil.
func NewRequest(id framing.ID, method string, params any) []byte {
	return encode(envelope{ID: jsontext.Value(id), Method: method, Params: params})
}

// NewResult encodes a successful reply.
func NewResult(id framing.ID, result any) []byte {
	return encode(envelope{ID: jsontext.Value(id), Result: result})
}

// NewError encodes an error reply. An id that is missing, an object or an array is written as null.
func NewError(id framing.ID, code int, message string) []byte {
	if id == nil || rawjson.IsObject(id) || rawjson.IsArray(id) {
		id = framing.ID("null")
	}
	return encode(envelope{ID: jsontext.Value(id), Error: &Error{code, message}})
}

// encode panics on a value that is not JSON: raw members come from validated frames.
func encode(e envelope) []byte {
	e.Version = "2.0"
	body, err := json.Marshal(e, json.Deterministic(true), jsontext.AllowInvalidUTF8(true),
		jsontext.AllowDuplicateNames(true), jsontext.PreserveRawStrings(true))
	if err != nil {
		panic(fmt.Sprintf("mcp: encoding a message: %v", err))
	}
	return body
}

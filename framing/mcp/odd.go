package mcp

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// Reasons why a well-formed JSON-RPC message could still be read two ways as MCP.
const (
	callWithoutID   framing.Odd = "a call without an id"
	callWithoutName framing.Odd = "a call without a name"
	lookalikeMethod framing.Odd = "a method that only resembles tools/call"
)

// OddRequest tells why parsers could disagree on a client's request or notification.
// The gate and the scorer both ask it, so that they never disagree themselves.
func OddRequest(m *framing.Message) framing.Odd {
	switch {
	case m.Odd != "":
		return m.Odd
	case (m.Is(ListTools) || m.Is(ListPrompts) || m.Is(ListTemplates)) && m.HasTwin("cursor"):
		return framing.TwinKeys
	case !m.Is(CallTool) && framing.Resembles(m.Method, CallTool):
		return lookalikeMethod
	case !m.Is(CallTool):
		return ""
	case m.ID == nil:
		return callWithoutID
	case m.HasTwin("name", "arguments"):
		return framing.TwinKeys
	case !rawjson.IsString(m.Field("name")):
		return callWithoutName
	}
	return ""
}

// OddReply tells why parsers could disagree on a server's reply to method.
func OddReply(method string, m *framing.Message) framing.Odd {
	twin := false
	switch method {
	case ListTools:
		twin = m.HasTwin("tools", "nextCursor") || twinInTools(m.Field("tools"))
	case ListPrompts:
		twin = m.HasTwin("prompts", "nextCursor") || twinInTools(m.Field("prompts"))
	case ListTemplates:
		twin = m.HasTwin("resourceTemplates", "nextCursor") || twinInTools(m.Field("resourceTemplates"))
	case CallTool, TaskResult:
		twin = m.HasTwin("isError", "resultType", "content")
	case Initialize, Discover:
		twin = m.HasTwin("instructions")
	}
	if m.Odd == "" && twin {
		return framing.TwinKeys
	}
	return m.Odd
}

// twinInTools finds a repeated key at any depth, or two keys of a tool that
// differ only in case. Deeper down, "id" beside "ID" is an ordinary schema.
func twinInTools(tools []byte) bool {
	if tools != nil && !jsontext.Value(tools).IsValid(jsontext.AllowInvalidUTF8(true)) {
		return true
	}
	seen := map[string]bool{}
	for tool := range rawjson.Elements(tools) {
		clear(seen)
		for key := range rawjson.Members(tool) {
			folded := strings.ToLower(strings.ToUpper(string(key)))
			if seen[folded] || folded == "name" && string(key) != folded {
				return true
			}
			seen[folded] = true
		}
	}
	return false
}

// PossibleCalls returns every tool name that some parser could take an object
// to call, whichever of repeated keys it keeps and whether or not it minds case.
// A call without a name gives "".
func PossibleCalls(object []byte) []string {
	isCall := false
	for _, method := range framing.ValuesResembling(object, "method") {
		isCall = isCall || framing.Resembles(rawjson.Unquote(method), CallTool)
	}
	if !isCall {
		return nil
	}
	var names []string
	for _, params := range framing.ValuesResembling(object, "params") {
		for _, name := range framing.ValuesResembling(params, "name") {
			if rawjson.IsString(name) {
				names = append(names, rawjson.Text(name))
			} else if rawjson.Present(name) {
				names = append(names, string(name))
			}
		}
	}
	if names == nil {
		return []string{""}
	}
	return names
}

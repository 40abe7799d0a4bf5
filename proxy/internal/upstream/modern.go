package upstream

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// MCP's headers, as net/http spells them.
const (
	SessionHeader = "Mcp-Session-Id"
	VersionHeader = "Mcp-Protocol-Version"
	ResumeHeader  = "Last-Event-Id"
	MethodHeader  = "Mcp-Method"
	NameHeader    = "Mcp-Name"
	ParamPrefix   = "Mcp-Param-"
)

// CodeHeaderMismatch is the error for a header that is missing, or disagrees with the body.
const CodeHeaderMismatch = -32020

const (
	wrapperStart, wrapperEnd = "=?base64?", "?="

	maxMirroredTools = 1 << 14
	maxSchemaDepth   = 32
)

// ModernVersion is the revision in a message's _meta, or "" for a legacy message.
func ModernVersion(m *framing.Message) string {
	return rawjson.Text(m.Field("_meta"), "io.modelcontextprotocol/protocolVersion")
}

// A Mirror derives the headers in which a modern request repeats its body. It is
// safe for concurrent use, and the zero value knows no tool.
type Mirror struct {
	mu    sync.RWMutex
	tools map[string][]param
	named map[string]bool // every tool, with such arguments or not
}

// A param is an argument that travels as a header too.
type param struct {
	header string
	path   []string
}

// Learn reads x-mcp-header in the tools of one page of tools/list. A tool that breaks its rules gets no headers.
func (r *Mirror) Learn(tools []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tools == nil {
		r.tools, r.named = map[string][]param{}, map[string]bool{}
	}
	for tool := range rawjson.Elements(tools) {
		name := rawjson.Text(tool, "name")
		delete(r.tools, name)
		if len(r.named) < maxMirroredTools {
			r.named[name] = true
		}
		if params, ok := findParams(nil, rawjson.Get(tool, "inputSchema"), nil); ok && params != nil && len(r.tools) < maxMirroredTools {
			r.tools[name] = params
		}
	}
}

// Knows reports whether a listing has named the tool.
func (r *Mirror) Knows(name string) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.named[name]
}

func findParams(found []param, schema []byte, path []string) (_ []param, ok bool) {
	if len(path) >= maxSchemaDepth {
		return found, true
	}
	for key, property := range rawjson.Members(rawjson.Get(schema, "properties")) {
		path := append(slices.Clip(path), string(key))
		if mark := rawjson.Get(property, "x-mcp-header"); mark != nil {
			header := http.CanonicalHeaderKey(ParamPrefix + rawjson.Text(mark))
			if !isToken(rawjson.Text(mark)) || slices.ContainsFunc(found, func(p param) bool { return p.header == header }) {
				return nil, false
			}
			found = append(found, param{header, path})
		}
		if found, ok = findParams(found, property, path); !ok {
			return nil, false
		}
	}
	return found, true
}

// Set adds the headers of a modern message, each in place of any that is there.
func (r *Mirror) Set(header http.Header, m *framing.Message) {
	for name, value := range r.values(m) {
		if value == nil {
			delete(header, name)
		} else {
			header[name] = []string{encodeValue(*value)}
		}
	}
}

// Check refuses Mcp-* headers that are repeated, or that disagree with the body,
// in either era. One that is missing, or that mirrors an unknown parameter, is the server's to judge.
func (r *Mirror) Check(header http.Header, m *framing.Message) error {
	for name, values := range header {
		if strings.HasPrefix(name, "Mcp-") && len(values) > 1 {
			return fmt.Errorf("the header %.80s is repeated", name)
		}
	}
	for name, value := range r.values(m) {
		if given := header[name]; given != nil && (value == nil || decodeValue(given[0]) != *value) {
			return fmt.Errorf("the header %.80s disagrees with the body", name)
		}
	}
	return nil
}

// values holds what the body says for each header; nil means that the header must be absent.
func (r *Mirror) values(m *framing.Message) map[string]*string {
	values := map[string]*string{MethodHeader: nil}
	if m.Method != nil {
		values[MethodHeader] = new(string(m.Method))
	}
	if version := ModernVersion(m); version != "" {
		values[VersionHeader] = &version
	}
	switch string(m.Method) {
	case mcp.CallTool:
		values[NameHeader] = headerText(m.Field("name"))
		r.mu.RLock()
		defer r.mu.RUnlock()
		for _, p := range r.tools[rawjson.Text(m.Field("name"))] {
			values[p.header] = headerText(rawjson.Get(m.Field("arguments"), p.path...))
		}
	case mcp.GetPrompt:
		values[NameHeader] = headerText(m.Field("name"))
	case mcp.ReadResource:
		values[NameHeader] = headerText(m.Field("uri"))
	case mcp.GetTask, "tasks/update", "tasks/cancel":
		values[NameHeader] = headerText(m.Field("taskId"))
	}
	return values
}

// headerText is nil for a value that no header can carry.
func headerText(value []byte) *string {
	switch {
	case rawjson.IsString(value):
		return new(rawjson.Text(value))
	case !rawjson.Present(value), rawjson.IsObject(value), rawjson.IsArray(value):
		return nil
	}
	return new(string(rawjson.Normal(value)))
}

// encodeValue wraps only what it must, since some servers do not unwrap a name.
func encodeValue(text string) string {
	_, wrapped := unwrap(text)
	if !wrapped && strings.Trim(text, " ") == text && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	return wrapperStart + base64.StdEncoding.EncodeToString([]byte(text)) + wrapperEnd
}

func decodeValue(value string) string {
	inner, wrapped := unwrap(value)
	if text, err := base64.StdEncoding.DecodeString(inner); wrapped && err == nil {
		return string(text)
	}
	return value
}

func unwrap(value string) (inner string, wrapped bool) {
	inner, starts := strings.CutPrefix(value, wrapperStart)
	return strings.TrimSuffix(inner, wrapperEnd), starts && strings.HasSuffix(value, wrapperEnd)
}

package offer

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// A Part is one kind of thing in an offer. Its value is the key under which a reply holds it.
type Part string

// The parts.
const (
	Instructions Part = "instructions"
	Tools        Part = "tools"
	Prompts      Part = "prompts"
	Templates    Part = "resourceTemplates"
)

// Parts returns them all. Those after the first come in listings.
func Parts() []Part { return []Part{Instructions, Tools, Prompts, Templates} }

// ListedBy returns the part that a method lists, or "".
func ListedBy(method string) Part {
	for _, part := range Parts()[1:] {
		if part.Method() == method {
			return part
		}
	}
	return ""
}

// Method is the request that lists the part.
func (p Part) Method() string {
	switch p {
	case Tools:
		return mcp.ListTools
	case Prompts:
		return mcp.ListPrompts
	case Templates:
		return mcp.ListTemplates
	}
	return ""
}

// Capability is the key under which a server declares the part. Its list_changed has the same word.
func (p Part) Capability() string {
	if p == Templates {
		return "resources"
	}
	return string(p)
}

// Noun is one entry of the part, in words.
func (p Part) Noun() string {
	return map[Part]string{Instructions: "instructions", Tools: "tool", Prompts: "prompt", Templates: "resource template"}[p]
}

// Read is [mcp.ReadTools] for any part that is listed. A template goes by its address, since names may repeat.
func (p Part) Read(array []byte) []mcp.Tool {
	if p != Templates {
		return mcp.ReadTools(array)
	}
	var entries []mcp.Tool
	for raw := range rawjson.Elements(array) {
		normal := rawjson.Normal(raw)
		if name := cmp.Or(rawjson.Text(normal, "uriTemplate"), rawjson.Text(normal, "name")); name != "" {
			entries = append(entries, mcp.Tool{Name: name, Raw: normal})
		}
	}
	return entries
}

// ReadEach is [Part.Read] for entries that stand in no array.
func (p Part) ReadEach(list ...jsontext.Value) (entries []mcp.Tool) {
	for _, raw := range list {
		entries = append(entries, p.Read(slices.Concat([]byte("["), raw, []byte("]")))...)
	}
	return entries
}

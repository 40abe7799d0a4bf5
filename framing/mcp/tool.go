package mcp

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// MaxPages is the most pages that one listing may have.
const MaxPages = 1000

// A Tool is one entry of a menu.
type Tool struct {
	Name string
	// Raw is the whole tool object in normal form: equal tools have equal bytes.
	Raw jsontext.Value
}

// ReadTools reads an array of tools, leaving out entries without a name. The
// result does not point into the array.
func ReadTools(array []byte) []Tool {
	var tools []Tool
	for raw := range rawjson.Elements(array) {
		normal := rawjson.Normal(raw)
		if name := rawjson.Text(normal, "name"); name != "" {
			tools = append(tools, Tool{Name: name, Raw: normal})
		}
	}
	return tools
}

// FindTool returns the first tool of that name.
func FindTool(tools []Tool, name string) (Tool, bool) {
	for _, tool := range tools {
		if tool.Name == name {
			return tool, true
		}
	}
	return Tool{}, false
}

// Description is the tool's description, or "".
func (t Tool) Description() string { return rawjson.Text(t.Raw, "description") }

// InputSchema is the tool's schema object, or {} if it has none.
func (t Tool) InputSchema() jsontext.Value {
	for _, key := range []string{"inputSchema", "input_schema"} {
		if schema := rawjson.Get(t.Raw, key); rawjson.IsObject(schema) {
			return schema
		}
	}
	return jsontext.Value("{}")
}

// DeclaresWrites reports an explicit readOnlyHint of false.
func (t Tool) DeclaresWrites() bool {
	return string(rawjson.Get(t.Raw, "annotations", "readOnlyHint")) == "false"
}

// DeclaresDestructive reports an explicit destructiveHint of true.
func (t Tool) DeclaresDestructive() bool {
	return string(rawjson.Get(t.Raw, "annotations", "destructiveHint")) == "true"
}

// NeedsTask reports whether the tool can only be called as a legacy task.
func (t Tool) NeedsTask() bool { return rawjson.Text(t.Raw, "execution", "taskSupport") == "required" }

// ListParams asks for a page of tools.
type ListParams struct {
	Cursor jsontext.Value `json:"cursor,omitzero"`
	Meta   *Meta          `json:"_meta,omitzero"`
}

// NextCursor returns the raw cursor that continues a listing, or nil on its last page.
// The empty string is a cursor like any other.
func NextCursor(reply *framing.Message) []byte {
	if cursor := reply.Field("nextCursor"); rawjson.Present(cursor) {
		return cursor
	}
	return nil
}

// WrapsAround reports whether page, fetched with cursor, is the start of the
// listing over again. Servers that write "" for "no more pages" do this, and
// their listing ended on the page before.
func WrapsAround(cursor []byte, listed, page []Tool) bool {
	if string(cursor) != `""` || len(page) == 0 && len(listed) > 0 {
		return false
	}
	for _, tool := range page {
		if earlier, ok := FindTool(listed, tool.Name); !ok || string(earlier.Raw) != string(tool.Raw) {
			return false
		}
	}
	return true
}

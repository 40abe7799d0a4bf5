package mcp

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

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

package ollama

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

type tool struct {
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name        string     `json:"name"`
	Description string     `json:"description"`
	Parameters  parameters `json:"parameters"`
}

// parameters and property hold the keywords of JSON Schema that Ollama keeps, in
// the shapes that it accepts. One keyword in another shape would fail the whole request.
type parameters struct {
	Type       string              `json:"type"`
	Defs       jsontext.Value      `json:"$defs,omitzero"`
	Required   []string            `json:"required,omitempty"`
	Properties map[string]property `json:"properties"`
}

type property struct {
	Type        jsontext.Value      `json:"type,omitzero"`
	Description string              `json:"description,omitzero"`
	Enum        jsontext.Value      `json:"enum,omitzero"`
	Items       jsontext.Value      `json:"items,omitzero"`
	AnyOf       []property          `json:"anyOf,omitempty"`
	Required    []string            `json:"required,omitempty"`
	Properties  map[string]property `json:"properties,omitempty"`
}

func adaptMenu(menu []mcp.Tool) []tool {
	tools := make([]tool, len(menu))
	for i, t := range menu {
		schema := t.InputSchema()
		root := adapt(schema)
		tools[i] = tool{"function", function{t.Name, t.Description(), parameters{
			Type:       "object",
			Defs:       decodable[any](rawjson.Get(schema, "$defs")),
			Required:   root.Required,
			Properties: root.Properties,
		}}}
	}
	return tools
}

// adapt reads any value as a schema. A boolean schema becomes the empty one.
func adapt(schema []byte) property {
	p := property{
		Description: rawjson.Text(schema, "description"),
		Enum:        decodable[[]any](rawjson.Get(schema, "enum")),
		Items:       decodable[any](rawjson.Get(schema, "items")),
		Properties:  map[string]property{},
	}
	if p.Type = decodable[string](rawjson.Get(schema, "type")); p.Type == nil {
		p.Type = decodable[[]string](rawjson.Get(schema, "type"))
	}
	for choice := range rawjson.Elements(rawjson.Get(schema, "anyOf")) {
		p.AnyOf = append(p.AnyOf, adapt(choice))
	}
	for name := range rawjson.Elements(rawjson.Get(schema, "required")) {
		if rawjson.IsString(name) {
			p.Required = append(p.Required, rawjson.Text(name))
		}
	}
	for key, member := range rawjson.Members(rawjson.Get(schema, "properties")) {
		name := string(key)
		p.Properties[name] = adapt(member)
		// Draft 3 of JSON Schema put "required" on the property.
		if string(rawjson.Get(member, "required")) == "true" && !slices.Contains(p.Required, name) {
			p.Required = append(p.Required, name)
		}
	}
	return p
}

// decodable returns raw if the daemon could decode it into a T, and nil if not.
func decodable[T any](raw []byte) jsontext.Value {
	if !rawjson.Present(raw) || json.Unmarshal(raw, new(T), lenient()) != nil {
		return nil
	}
	return raw
}

package offer

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// Definition spells an entry that is in [rawjson.Normal] form on one line, so that entries which mean the same are equal.
func Definition(entry jsontext.Value) string {
	return string(editMembers(entry, func(key string, value jsontext.Value) jsontext.Value {
		if key == "inputSchema" || key == "outputSchema" || key == "input_schema" {
			return sortSets(value, 0)
		}
		return value
	}))
}

// maxSchemaDepth bounds the work that one schema can cause. Below it, order counts.
const maxSchemaDepth = 32

// sortSets sorts the lists that JSON Schema reads as sets, since some servers make them
// from sets. The same words inside a default or an example are data, and stay as they are.
func sortSets(schema jsontext.Value, depth int) jsontext.Value {
	if depth > maxSchemaDepth || !bytes.Contains(schema, []byte(`[`)) {
		return schema
	}
	if schema.Kind() == '[' {
		return editElements(schema, func(schemas []jsontext.Value) []jsontext.Value {
			for i := range schemas {
				schemas[i] = sortSets(schemas[i], depth+1)
			}
			return schemas
		})
	}
	return editMembers(schema, func(key string, value jsontext.Value) jsontext.Value {
		switch key {
		case "required", "enum", "type":
			return asSet(value)
		case "dependentRequired":
			return editMembers(value, func(_ string, names jsontext.Value) jsontext.Value { return asSet(names) })
		case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas":
			return editMembers(value, func(_ string, inner jsontext.Value) jsontext.Value { return sortSets(inner, depth+1) })
		case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties",
			"unevaluatedProperties", "propertyNames", "allOf", "anyOf", "oneOf", "not", "if", "then", "else":
			return sortSets(value, depth+1)
		}
		return value
	})
}

func asSet(list jsontext.Value) jsontext.Value {
	return editElements(list, func(values []jsontext.Value) []jsontext.Value {
		slices.SortFunc(values, func(a, b jsontext.Value) int { return bytes.Compare(a, b) })
		return slices.CompactFunc(values, func(a, b jsontext.Value) bool { return bytes.Equal(a, b) })
	})
}

// editMembers changes the members of an object in normal form, and returns any other value as it is.
func editMembers(object jsontext.Value, edit func(key string, value jsontext.Value) jsontext.Value) jsontext.Value {
	var members map[string]jsontext.Value
	if object.Kind() != '{' || json.Unmarshal(object, &members) != nil {
		return object
	}
	changed := false
	for key, value := range members {
		members[key] = edit(key, value)
		changed = changed || !bytes.Equal(members[key], value)
	}
	if !changed {
		return object
	}
	return marshalNormal(members, object)
}

// editElements is editMembers for an array.
func editElements(array jsontext.Value, edit func([]jsontext.Value) []jsontext.Value) jsontext.Value {
	var elements []jsontext.Value
	if array.Kind() != '[' || json.Unmarshal(array, &elements) != nil {
		return array
	}
	return marshalNormal(edit(elements), array)
}

func marshalNormal(value any, fallback jsontext.Value) jsontext.Value {
	text, err := json.Marshal(value)
	if err != nil {
		return fallback
	}
	return rawjson.Normal(text)
}

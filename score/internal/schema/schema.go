// Package schema checks a server's JSON Schemas, and values against them.
//
// The validator fetches nothing, but would follow a loop of references until the
// stack ends, and its messages hang on the order of maps. So this package measures a
// schema before it is used, and words each fault itself. What it cannot tell is no fault.
package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"
)

// An object is a schema as JSON, whose keywords may have any type.
type object = map[string]any

// A Schema is one that has been read.
type Schema struct {
	// Fault tells why clients would refuse the schema, or is "".
	Fault string

	root      object
	validator *jsonschema.Resolved // nil if values cannot be checked
}

// Read reads a tool's schema.
func Read(raw jsontext.Value) *Schema {
	s := new(Schema)
	if raw.Kind() != '{' || json.Unmarshal(raw, &s.root) != nil {
		return &Schema{Fault: "it is not an object"}
	}
	dialect, _ := s.root["$schema"].(string)
	if dialect != "" && !strings.Contains(dialect, "draft-07") && !strings.Contains(dialect, "2020-12") {
		return s
	}
	found := survey{root: s.root}
	found.walk(s.root, "#", 0)
	s.Fault = found.fault
	if s.Fault != "" || found.foreign || found.lenient && found.choosy {
		return s
	}
	s.root["$schema"] = "https://json-schema.org/draft/2020-12/schema"
	if strings.Contains(dialect, "draft-07") {
		s.root["$schema"] = "http://json-schema.org/draft-07/schema#"
	}
	s.validator = resolve(s.root)
	return s
}

func resolve(root object) *jsonschema.Resolved {
	text, _ := json.Marshal(root) // it was read from JSON
	var parsed jsonschema.Schema
	if parsed.UnmarshalJSON(text) != nil {
		return nil
	}
	resolved, _ := parsed.Resolve(nil) // with no loader, a reference to another document is an error
	return resolved
}

// Check tells how a value breaks the schema, or returns "". It takes its work from
// budget, in bytes of the value for each subschema, and checks nothing that would exceed it.
func (s *Schema) Check(raw []byte, budget *int) string {
	var value any
	if s.validator == nil || len(raw) > maxValue || *budget <= 0 || json.Unmarshal(raw, &value) != nil {
		return ""
	}
	size := unfolding{root: s.root}
	size.add(s.root, depthOf(value))
	*budget -= size.nodes * len(raw)
	if size.nodes > maxNodes || *budget < 0 || s.validator.Validate(value) == nil {
		return ""
	}
	members, ok := value.(object)
	if !ok {
		return "it does not fit as a whole"
	}
	required, _ := s.root["required"].([]any)
	for _, name := range required {
		if _, given := members[fmt.Sprint(name)]; !given {
			return fmt.Sprintf("it lacks %.80q", name)
		}
	}
	return s.blameMember(members)
}

// maxValue is the size of the largest value that is checked, since it must be decoded whole.
const maxValue = 4 << 20

// blameMember finds the first member that breaks the schema by itself.
func (s *Schema) blameMember(members object) string {
	const most = 64
	relaxed := maps.Clone(s.root)
	delete(relaxed, "required")
	names := slices.Sorted(maps.Keys(members))
	if validator := resolve(relaxed); validator != nil && validator.Validate(object{}) == nil {
		for _, name := range names[:min(len(names), most)] {
			if validator.Validate(object{name: members[name]}) != nil {
				return fmt.Sprintf("its member %.80q does not fit", name)
			}
		}
	}
	return "it does not fit as a whole"
}

func depthOf(value any) (depth int) {
	inner, _ := value.([]any)
	if members, ok := value.(object); ok {
		inner = slices.Collect(maps.Values(members))
	}
	for _, v := range inner {
		depth = max(depth, 1+depthOf(v))
	}
	return depth
}

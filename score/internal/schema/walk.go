package schema

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// The limits on a schema that is looked into, and on one that is unfolded along its references.
const maxDepth, maxNodes = 64, 20_000

// A keyword that holds schemas may name them, and may apply them to the parts of a value or to nothing.
type keyword struct{ named, toParts, idle bool }

func holdsSchemas(key string) (k keyword, ok bool) {
	switch key {
	case "allOf", "anyOf", "oneOf", "not", "if", "then", "else":
		return keyword{}, true
	case "dependentSchemas", "dependencies":
		return keyword{named: true}, true
	case "properties", "patternProperties":
		return keyword{named: true, toParts: true}, true
	case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties", "unevaluatedProperties", "propertyNames":
		return keyword{toParts: true}, true
	case "$defs", "definitions":
		return keyword{named: true, idle: true}, true
	}
	return keyword{}, false
}

// schemas returns those in the keyword's value, by their place below it.
func (k keyword) schemas(value any) object {
	if k.named {
		named, _ := value.(object)
		return named
	}
	list, ok := value.([]any)
	if !ok {
		return object{"": value}
	}
	places := object{}
	for i, schema := range list {
		places[strconv.Itoa(i)] = schema
	}
	return places
}

// follow returns what a reference within the document points to, or nil.
func follow(root object, ref string) (target any) {
	pointer, err := url.PathUnescape(strings.TrimPrefix(ref, "#"))
	if err != nil {
		return nil
	}
	target = root
	for name := range jsontext.Pointer(pointer).Tokens() {
		_, named := target.(object)
		target = keyword{named: named}.schemas(target)[name]
	}
	return target
}

// A survey finds a schema's first fault. It also takes out the patterns that only other languages can read.
type survey struct {
	root    object
	fault   string
	foreign bool // it uses what we do not follow
	lenient bool // it has a pattern or a format that is not checked
	choosy  bool // it has a keyword under which a value can fail by fitting too much
}

func (s *survey) blame(at, format string, args ...any) {
	if s.fault == "" {
		s.fault = fmt.Sprintf("at %.120s, ", at) + fmt.Sprintf(format, args...)
	}
}

func (s *survey) walk(value any, at string, depth int) {
	schema, ok := value.(object)
	if _, boolean := value.(bool); !ok && !boolean {
		s.blame(at, "there is no schema")
	}
	if depth > maxDepth {
		s.foreign = true
		return
	}
	for _, key := range slices.Sorted(maps.Keys(schema)) {
		s.checkKeyword(schema, key, at, depth)
		k, ok := holdsSchemas(key)
		if !ok {
			continue
		}
		inner := k.schemas(schema[key])
		if inner == nil {
			s.blame(at, "%q is not an object", key)
		}
		for _, place := range slices.Sorted(maps.Keys(inner)) {
			if _, names := inner[place].([]any); key != "dependencies" || !names {
				s.walk(inner[place], strings.TrimSuffix(at+"/"+key+"/"+place, "/"), depth+1)
			}
		}
	}
}

func (s *survey) checkKeyword(schema object, key, at string, depth int) {
	text, isText := schema[key].(string)
	list, isList := schema[key].([]any)
	s.choosy = s.choosy || slices.Contains([]string{"oneOf", "not", "if", "maxContains"}, key)
	switch key {
	case "type":
		if !isList {
			list = []any{schema[key]}
		}
		for _, name := range list {
			if word, _ := name.(string); !slices.Contains([]string{"object", "array", "string", "number", "integer", "boolean", "null"}, word) {
				s.blame(at, "%.40q is no type of JSON Schema", fmt.Sprint(name))
			}
		}
	case "required", "enum", "allOf", "anyOf", "oneOf":
		if !isList {
			s.blame(at, "%q is not a list", key)
		}
	case "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems":
		if _, number := schema[key].(float64); !number {
			s.blame(at, "%q is not a number", key)
		}
	case "pattern":
		if _, err := regexp.Compile(text); err != nil || strings.Contains(text, `\s`) || strings.Contains(text, `\S`) {
			delete(schema, key) // JavaScript has more, and knows more spaces
			s.lenient = true
		}
	case "format":
		s.lenient = true
	case "$ref":
		if text != "#" && !strings.HasPrefix(text, "#/") {
			s.foreign = true
		} else if follow(s.root, text) == nil {
			s.blame(at, "the reference %.80q leads nowhere", text)
		}
	case "$dynamicRef", "$recursiveRef":
		s.foreign = true
	case "$id":
		s.foreign = s.foreign || isText && depth > 0
	}
}

// An unfolding counts the subschemas that a validator may visit for one path into a value.
type unfolding struct {
	root  object
	nodes int
}

func (u *unfolding) add(value any, depth int) {
	schema, _ := value.(object)
	u.nodes++
	if u.nodes > maxNodes {
		return
	}
	if ref, ok := schema["$ref"].(string); ok {
		u.add(follow(u.root, ref), depth)
	}
	for key, member := range schema {
		k, ok := holdsSchemas(key)
		if !ok || k.idle || k.toParts && depth == 0 {
			continue
		}
		below := depth
		if k.toParts {
			below--
		}
		for _, inner := range k.schemas(member) {
			u.add(inner, below)
		}
	}
	u.nodes = min(u.nodes, maxNodes+1) // so that the count does not hang on the order of a map
}

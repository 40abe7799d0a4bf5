// Package structured adds text to a tool's structured result without breaking its output schema.
//
// It validates nothing. It looks for a string on whose content no keyword of the schema
// depends, in any branch, so that the result is as valid afterwards as it was before.
package structured

import (
	"bytes"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxSteps bounds the work that one result and its schema can cause.
const maxSteps = 20_000

// Append returns the value with text added to the first string that may take it, or
// nil if none may. All other bytes stay as they are. An empty schema allows anything.
func Append(value, outputSchema []byte, text string) []byte {
	if len(outputSchema) == 0 {
		outputSchema = []byte("{}")
	}
	s := &search{root: outputSchema, parsed: map[string]*schema{}, added: utf8.RuneCountInString(text) + len(" ")}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), jsontext.AllowInvalidUTF8(true))
	for s.steps < maxSteps {
		token, err := decoder.ReadToken()
		if err != nil {
			return nil
		}
		container, length := decoder.StackIndex(decoder.StackDepth())
		if token.Kind() != '"' || container == '{' && length%2 == 1 { // no string, or a key
			continue
		}
		old := token.String()
		if !s.allows(s.root, slices.Collect(decoder.StackPointer().Tokens()), utf8.RuneCountInString(old)) {
			continue
		}
		if old != "" {
			text = " " + text
		}
		quoted, _ := jsontext.AppendQuote(nil, text)
		end := decoder.InputOffset()
		return slices.Concat(value[:end-1], quoted[1:], value[end:])
	}
	return nil
}

// A schema is the keywords that look at a string, or lead to one that may.
type schema struct {
	Enum             jsontext.Value `json:"enum"`
	Const            jsontext.Value `json:"const"`
	Pattern          jsontext.Value `json:"pattern"`
	Format           jsontext.Value `json:"format"`
	ContentEncoding  jsontext.Value `json:"contentEncoding"`
	ContentMediaType jsontext.Value `json:"contentMediaType"`
	MinLength        *float64       `json:"minLength"`
	MaxLength        *float64       `json:"maxLength"`

	Ref          string         `json:"$ref"`
	DynamicRef   jsontext.Value `json:"$dynamicRef"`
	RecursiveRef jsontext.Value `json:"$recursiveRef"`

	AllOf            schemas                   `json:"allOf"`
	AnyOf            schemas                   `json:"anyOf"`
	OneOf            schemas                   `json:"oneOf"`
	Not              schemas                   `json:"not"`
	If               schemas                   `json:"if"`
	Then             schemas                   `json:"then"`
	Else             schemas                   `json:"else"`
	DependentSchemas map[string]jsontext.Value `json:"dependentSchemas"`
	Dependencies     map[string]jsontext.Value `json:"dependencies"`

	Properties            map[string]jsontext.Value `json:"properties"`
	PatternProperties     map[string]jsontext.Value `json:"patternProperties"`
	AdditionalProperties  schemas                   `json:"additionalProperties"`
	UnevaluatedProperties schemas                   `json:"unevaluatedProperties"`
	Items                 schemas                   `json:"items"`
	PrefixItems           schemas                   `json:"prefixItems"`
	AdditionalItems       schemas                   `json:"additionalItems"`
	UnevaluatedItems      schemas                   `json:"unevaluatedItems"`
	Contains              schemas                   `json:"contains"`
}

// schemas is one schema, or a list of them.
type schemas []jsontext.Value

// UnmarshalJSON implements json.Unmarshaler.
func (s *schemas) UnmarshalJSON(raw []byte) error {
	if jsontext.Value(raw).Kind() == '[' {
		return json.Unmarshal(raw, (*[]jsontext.Value)(s))
	}
	*s = schemas{slices.Clone(raw)}
	return nil
}

type search struct {
	root   jsontext.Value
	parsed map[string]*schema // nil for one that cannot be read
	added  int                // characters
	steps  int
}

// allows reports whether a schema leaves free the string, of that length, at path below its value.
func (s *search) allows(raw jsontext.Value, path []string, length int) bool {
	s.steps++
	if raw.Kind() != '{' {
		return raw != nil // true and false hold whatever the text
	}
	here := s.parse(raw)
	if s.steps > maxSteps || here == nil || here.Enum != nil || here.Const != nil || here.DynamicRef != nil || here.RecursiveRef != nil {
		return false
	}
	if len(path) == 0 && !here.takes(length, length+s.added) {
		return false
	}
	same := slices.Concat(here.AllOf, here.AnyOf, here.OneOf, here.Not, here.If, here.Then, here.Else,
		values(here.DependentSchemas), values(here.Dependencies))
	if here.Ref != "" {
		same = append(same, s.resolve(here.Ref))
	}
	if slices.ContainsFunc(same, func(inner jsontext.Value) bool { return !s.allows(inner, path, length) }) {
		return false
	}
	return len(path) == 0 || !slices.ContainsFunc(here.below(path[0]), func(inner jsontext.Value) bool { return !s.allows(inner, path[1:], length) })
}

// takes reports whether a string may grow from one length to another.
func (s *schema) takes(from, to int) bool {
	return s.Pattern == nil && s.Format == nil && s.ContentEncoding == nil && s.ContentMediaType == nil &&
		(s.MinLength == nil || *s.MinLength <= float64(from)) && (s.MaxLength == nil || *s.MaxLength >= float64(to))
}

// below returns every schema that may apply to a member or an element.
func (s *schema) below(name string) schemas {
	found := values(s.PatternProperties)
	if own, ok := s.Properties[name]; ok {
		found = append(found, own)
	} else {
		found = slices.Concat(found, s.AdditionalProperties, s.UnevaluatedProperties)
	}
	return slices.Concat(found, s.Items, s.PrefixItems, s.AdditionalItems, s.UnevaluatedItems, s.Contains)
}

func (s *search) parse(raw jsontext.Value) *schema {
	parsed, known := s.parsed[string(raw)]
	if !known {
		if json.Unmarshal(raw, &parsed) != nil {
			parsed = nil
		}
		s.parsed[string(raw)] = parsed
	}
	return parsed
}

// resolve follows a reference within the schema. Any other gives nil: nothing is ever fetched.
func (s *search) resolve(ref string) jsontext.Value {
	pointer := jsontext.Pointer(ref[1:])
	if ref[0] != '#' || !pointer.IsValid() {
		return nil
	}
	value := s.root
	for name := range pointer.Tokens() {
		s.steps += len(value) >> 10
		var members map[string]jsontext.Value
		var elements []jsontext.Value
		if i, err := strconv.Atoi(name); err == nil && json.Unmarshal(value, &elements) == nil && i >= 0 && i < len(elements) {
			value = elements[i]
		} else if json.Unmarshal(value, &members) == nil {
			value = members[name]
		} else {
			return nil
		}
	}
	return value
}

func values(named map[string]jsontext.Value) (all schemas) {
	for _, value := range named {
		all = append(all, value)
	}
	return all
}

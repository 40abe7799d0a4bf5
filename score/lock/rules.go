package lock

import (
	"bytes"
	"math/big"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// modelReads is false for what is meant for the client alone.
func modelReads(e offer.Edit) bool {
	if len(e.Keys) == 0 {
		return true
	}
	switch e.Keys[0] {
	case "_meta", "icons", "execution":
		return false
	case "annotations": // its flags and numbers; some clients pass its words on
		return hasWords(e.Before) || hasWords(e.After)
	}
	return true
}

func hasWords(value []byte) bool {
	for key, member := range rawjson.Members(value) {
		if !bytes.HasSuffix(key, []byte("Hint")) || hasWords(member) {
			return true
		}
	}
	return rawjson.IsString(value) || rawjson.IsArray(value)
}

// keepsCallers is true if a rule knows that what worked before the edit works after it.
func keepsCallers(part offer.Part, e offer.Edit) bool {
	if len(e.Keys) == 0 {
		return false
	}
	rest := e.Keys[1:]
	switch key := e.Keys[0]; {
	case key == "description", key == "title", key == "icons", key == "name" && part == offer.Templates:
		return true
	case key == "annotations":
		return slices.Equal(rest, []string{"title"})
	case key == "inputSchema":
		return schemaKeepsCallers(rest, e, input)
	case key == "outputSchema":
		return len(rest) == 0 && len(e.Before) == 0 || schemaKeepsCallers(rest, e, output)
	case key == "arguments" && part == offer.Prompts && len(rest) == 0:
		return argumentsKeepCallers(e.Before, e.After)
	case key == "arguments" && part == offer.Prompts && len(rest) == 2:
		return rest[1] == "description" || rest[1] == "title" || rest[1] == "required" && string(e.After) != "true"
	}
	return false
}

func argumentsKeepCallers(before, after []byte) bool {
	required := func(arguments []byte) map[string]bool {
		byName := map[string]bool{}
		for argument := range rawjson.Elements(arguments) {
			byName[rawjson.Text(argument, "name")] = string(rawjson.Get(argument, "required")) == "true"
		}
		return byName
	}
	was, is := required(before), required(after)
	for name, needed := range is {
		if needed && !was[name] {
			return false
		}
		delete(was, name)
	}
	return len(was) == 0 && (len(after) == 0 || rawjson.IsArray(after))
}

// A use is how a schema may move: an input may accept more, and an output may promise more.
type use uint8

const (
	input use = iota
	output
	fixed // under a keyword that can turn a looser rule into a stricter one
)

// schemaKeepsCallers follows keys from a schema to the edited keyword. So a parameter that is called "description" is no description.
func schemaKeepsCallers(keys []string, e offer.Edit, u use) bool {
	if len(keys) == 0 {
		return false
	}
	keyword, rest := keys[0], keys[1:]
	switch keyword {
	case "description", "title", "examples", "$comment", "deprecated":
		return true
	case "properties", "$defs", "definitions":
		if len(rest) < 2 {
			return u != fixed && (len(e.Before) == 0 || len(rest) == 0 && string(e.Before) == "{}")
		}
		return schemaKeepsCallers(rest[1:], e, u)
	case "anyOf", "allOf", "prefixItems":
		if len(rest) > 0 {
			return schemaKeepsCallers(rest[1:], e, u)
		}
	case "items", "additionalProperties":
		if len(rest) > 0 {
			return schemaKeepsCallers(rest, e, u)
		}
	case "oneOf":
		return len(rest) > 0 && schemaKeepsCallers(rest[1:], e, fixed)
	case "not", "if", "then", "else":
		return schemaKeepsCallers(rest, e, fixed)
	}
	if u == output {
		e.Before, e.After = e.After, e.Before
	}
	return len(rest) == 0 && u != fixed && loosens(keyword, e.Before, e.After)
}

// loosens reports whether a keyword's new value accepts all that the old one did.
func loosens(keyword string, before, after []byte) bool {
	dropped := len(after) == 0
	switch keyword {
	case "required":
		return subset(after, before)
	case "enum", "anyOf":
		return dropped || len(before) > 0 && subset(before, after)
	case "type":
		if bytes.Contains(after, []byte(`"number"`)) && !bytes.Contains(after, []byte(`"integer"`)) {
			before = bytes.ReplaceAll(before, []byte(`"integer"`), []byte(`"number"`))
		}
		return dropped || len(before) > 0 && subset(before, after)
	case "minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties":
		return dropped || atMost(after, before)
	case "maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties":
		return dropped || atMost(before, after)
	case "additionalProperties":
		return dropped || string(after) == "true" || string(before) == "false"
	case "pattern", "format", "const", "multipleOf", "uniqueItems":
		return dropped
	}
	return false
}

// subset takes a value that is no list for a list of one.
func subset(some, all []byte) bool {
	members := func(value []byte) [][]byte {
		if len(value) > 0 && !rawjson.IsArray(value) {
			return [][]byte{value}
		}
		return slices.Collect(rawjson.Elements(value))
	}
	known := map[string]bool{}
	for _, member := range members(all) {
		known[string(member)] = true
	}
	return !slices.ContainsFunc(members(some), func(member []byte) bool { return !known[string(member)] })
}

func atMost(a, b []byte) bool {
	x, isNumber := new(big.Rat).SetString(string(a))
	y, alsoNumber := new(big.Rat).SetString(string(b))
	return isNumber && alsoNumber && x.Cmp(y) <= 0
}

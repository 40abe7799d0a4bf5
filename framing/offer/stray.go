package offer

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// Overhear takes in a message that answers no open request, or that can be read in several ways. A client may
// still take it for its reply, having thrown another away, so it shows whatever any parser could find in it.
func (w *Witness) Overhear(message []byte) (client string, seen []Sighting) {
	for _, result := range framing.ValuesResembling(message, "result") {
		for _, part := range Parts() {
			var entries Entries
			for _, value := range framing.ValuesResembling(result, string(part)) {
				entries = entries.Join(part.everyReading(value))
			}
			if len(entries) > 0 {
				seen = append(seen, Sighting{Part: part, Entries: entries, Early: !w.used})
			}
		}
	}
	return w.client, seen
}

func (p Part) everyReading(value []byte) Entries {
	switch {
	case p != Instructions:
		return NewEntries(p.Read(value)).Join(NewEntries(p.Read(firstKeysLast(value, 0))))
	case rawjson.IsString(value):
		return NewInstructions(rawjson.Text(value))
	}
	return nil
}

// firstKeysLast reverses every object, so that its normal form is what a parser reads that keeps the first of repeated keys.
func firstKeysLast(value []byte, depth int) []byte {
	var inner [][]byte
	switch {
	case depth > maxSchemaDepth:
		return value
	case rawjson.IsArray(value):
		for element := range rawjson.Elements(value) {
			inner = append(inner, firstKeysLast(element, depth+1))
		}
	case rawjson.IsObject(value):
		for key, member := range rawjson.Members(value) {
			inner = append(inner, slices.Concat(rawjson.Quote(string(key)), []byte(":"), firstKeysLast(member, depth+1)))
		}
		slices.Reverse(inner)
	default:
		return value
	}
	return slices.Concat(value[:1], bytes.Join(inner, []byte(",")), value[len(value)-1:])
}

var stringOrNonFinite = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`) })

// WithoutNonFinite puts null for each NaN and Infinity, which are no JSON, but which Python's parsers read.
func WithoutNonFinite(body []byte) []byte {
	if !bytes.Contains(body, []byte("NaN")) && !bytes.Contains(body, []byte("Infinity")) {
		return body
	}
	return stringOrNonFinite().ReplaceAllFunc(body, func(token []byte) []byte {
		if token[0] == '"' {
			return token
		}
		return []byte("null")
	})
}

package offer

import (
	"bytes"
	"maps"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// An Edit is a value that differs between two definitions, and the keys that lead to it. The side that lacks it is empty.
type Edit struct {
	Keys          []string
	Before, After []byte
}

// Split finds the innermost members that differ, if both sides are objects in normal form.
func (e Edit) Split() (found []Edit) {
	if bytes.Equal(e.Before, e.After) {
		return nil
	}
	if !rawjson.IsObject(e.Before) || !rawjson.IsObject(e.After) || !rawjson.Valid(e.Before) || !rawjson.Valid(e.After) {
		return []Edit{e}
	}
	pairs := map[string][2][]byte{}
	for side, object := range [][]byte{e.Before, e.After} {
		for key, value := range rawjson.Members(object) {
			pair := pairs[string(key)]
			pair[side] = value
			pairs[string(key)] = pair
		}
	}
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		found = append(found, Edit{append(slices.Clip(e.Keys), key), pairs[key][0], pairs[key][1]}.Split()...)
	}
	if len(found) == 0 {
		return []Edit{e}
	}
	return found
}

// Texts returns both sides for a person to read. A string keeps its quotes
// where the other side is no string, or 1 and "1" would look alike.
func (e Edit) Texts() (before, after string) {
	before, after = asText(e.Before), asText(e.After)
	if len(e.Before) > 0 && len(e.After) > 0 && (!rawjson.IsString(e.Before) || !rawjson.IsString(e.After) || before == after) {
		return string(e.Before), string(e.After)
	}
	return before, after
}

func asText(value []byte) string {
	if len(value) > len(`""`) && rawjson.IsString(value) {
		return rawjson.Text(value)
	}
	return string(value)
}

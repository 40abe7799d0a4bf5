package rawjson

import (
	"bytes"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Float is a number that is always written with a fraction, as in 30.0.
type Float float64

// MarshalJSON implements json.Marshaler.
func (f Float) MarshalJSON() ([]byte, error) {
	text := strconv.AppendFloat(nil, float64(f), 'f', -1, 64)
	if !bytes.ContainsRune(text, '.') {
		text = append(text, ".0"...)
	}
	return text, nil
}

// maxRepairDepth bounds the recursion in Strict, which reads a value once for each level above it.
const maxRepairDepth = 1000

// Strict returns a value that any parser reads the same way: of repeated keys
// it keeps the last, and bad Unicode becomes U+FFFD. It reports whether that
// changed nothing. Input that is malformed, or too deep to repair, gives null.
func Strict(value []byte) (strict jsontext.Value, same bool) {
	if jsontext.Value(value).IsValid() {
		return value, true
	}
	if c := NewCursor(value); c.Value() == nil || !c.Done() || c.Deepest() > maxRepairDepth {
		return jsontext.Value("null"), false
	}
	return appendStrict(nil, bytes.TrimSpace(value)), false
}

func appendStrict(dst, value []byte) []byte {
	var parts [][]byte
	switch {
	case IsString(value):
		return append(dst, Quote(string(Unquote(value)))...)
	case IsArray(value):
		for element := range Elements(value) {
			parts = append(parts, appendStrict(nil, element))
		}
	case IsObject(value):
		places := map[string]int{}
		for key, member := range Members(value) {
			name := Quote(string(key))
			place, seen := places[string(name)]
			if !seen {
				place, places[string(name)] = len(parts), len(parts)
				parts = append(parts, nil)
			}
			parts[place] = appendStrict(append(name, ':'), member)
		}
	default:
		return append(dst, value...)
	}
	dst = append(dst, value[0])
	dst = append(dst, bytes.Join(parts, []byte(","))...)
	return append(dst, value[len(value)-1])
}

// Normal returns one spelling for all values that mean the same: compact, with
// sorted keys, plain escapes and 1.0 as 1. Integers keep every digit.
func Normal(value []byte) jsontext.Value {
	strict, _ := Strict(value)
	normal := strict.Clone()
	if normal.Canonicalize(jsontext.CanonicalizeRawInts(false)) != nil {
		return strict
	}
	return normal
}

// An Encoder writes canonical JSON: keys sorted at every depth, nothing escaped
// that need not be, number literals as given, and a newline after each value.
type Encoder struct {
	out *jsontext.Encoder
}

// NewEncoder returns an encoder that indents by two spaces.
func NewEncoder(w io.Writer) *Encoder {
	return &Encoder{jsontext.NewEncoder(w, jsontext.ReorderRawObjects(true), jsontext.WithIndent("  "))}
}

// NewCompactEncoder returns an encoder that writes each value on one line.
func NewCompactEncoder(w io.Writer) *Encoder {
	return &Encoder{jsontext.NewEncoder(w, jsontext.ReorderRawObjects(true))}
}

// A List is an array member too long to hold in memory.
type List struct {
	Key string
	// Write encodes the elements, one by one.
	Write func(*Encoder) error
}

// Encode writes v. With lists, v must encode as an object, and each list
// becomes its member of that key.
func (e *Encoder) Encode(v any, lists ...List) error {
	value, err := json.Marshal(v, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	if len(lists) == 0 {
		return e.out.WriteValue(value)
	}
	type member struct {
		key   string
		write func() error
	}
	var members []member
	for _, list := range lists {
		members = append(members, member{list.Key, func() error {
			return e.between(jsontext.BeginArray, jsontext.EndArray, func() error { return list.Write(e) })
		}})
	}
	for key, raw := range Members(value) {
		if !slices.ContainsFunc(lists, func(l List) bool { return l.Key == string(key) }) {
			members = append(members, member{string(key), func() error { return e.out.WriteValue(raw) }})
		}
	}
	slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
	return e.between(jsontext.BeginObject, jsontext.EndObject, func() error {
		for _, m := range members {
			if err := e.out.WriteToken(jsontext.String(m.key)); err != nil {
				return err
			}
			if err := m.write(); err != nil {
				return err
			}
		}
		return nil
	})
}

func (e *Encoder) between(begin, end jsontext.Token, inside func() error) error {
	if err := e.out.WriteToken(begin); err != nil {
		return err
	}
	if err := inside(); err != nil {
		return err
	}
	return e.out.WriteToken(end)
}

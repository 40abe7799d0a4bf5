// Package rawjson reads, splices and prints JSON without passing it through
// Go values, so that unknown fields, number literals and repeated keys survive.
//
// Other programs may build on this package.
package rawjson

import (
	"bytes"
	"iter"

	"github.com/go-json-experiment/json/jsontext"
)

// A Cursor walks the members of nested objects in one validating pass, without
// allocating. It checks grammar only: repeated keys, bad UTF-8 and lone
// surrogates are for the caller to judge. After an error every method yields
// nothing and Done reports false.
//
// It exists beside jsontext because the proxy runs it on every frame; a fuzz
// test holds the two to the same grammar.
type Cursor struct {
	data    []byte
	pos     int
	depth   int // objects entered and not yet left
	deepest int
	first   bool // the next member is the first of its object
	failed  bool
}

// NewCursor returns a cursor at the start of data.
func NewCursor(data []byte) Cursor { return Cursor{data: data} }

// Enter steps into the next value if it is an object.
func (c *Cursor) Enter() bool {
	c.pos = skipSpace(c.data, c.pos)
	if c.failed || !c.take('{') {
		return false
	}
	c.depth++
	c.deepest = max(c.deepest, c.depth)
	c.first = true
	return true
}

// Key returns the next decoded key of the object last entered. At the object's
// end it steps out and reports false. Each key must be followed by a call to
// Value, or by a successful Enter.
func (c *Cursor) Key() ([]byte, bool) {
	c.pos = skipSpace(c.data, c.pos)
	first := c.first
	c.first = false
	switch {
	case c.failed:
		return nil, false
	case c.take('}'):
		c.depth--
		return nil, false
	case !first && !c.take(','):
		c.failed = true
		return nil, false
	}
	if key, next := shortKey(c.data, c.pos); key != nil {
		c.pos = skipSpace(c.data, next)
		return key, true
	}
	start := skipSpace(c.data, c.pos)
	end, next := skipKey(c.data, start)
	if next < 0 {
		c.failed = true
		return nil, false
	}
	c.pos = next
	return Unquote(c.data[start:end]), true
}

// Value passes over the next value and returns its bytes, or nil if it is malformed.
func (c *Cursor) Value() []byte {
	if c.failed {
		return nil
	}
	start := skipSpace(c.data, c.pos)
	end, depth := skipValue(c.data, start)
	if end < 0 {
		c.failed = true
		return nil
	}
	c.pos = end
	c.deepest = max(c.deepest, c.depth+depth)
	return c.data[start:end]
}

// Offset is how many bytes the cursor has consumed. After Key it is where the value starts.
func (c *Cursor) Offset() int { return c.pos }

// Deepest is the greatest nesting seen so far.
func (c *Cursor) Deepest() int { return c.deepest }

// Done reports whether all of the input was consumed without an error.
func (c *Cursor) Done() bool {
	return !c.failed && c.depth == 0 && skipSpace(c.data, c.pos) == len(c.data)
}

func (c *Cursor) take(b byte) bool {
	if c.pos < len(c.data) && c.data[c.pos] == b {
		c.pos++
		return true
	}
	return false
}

// Valid reports whether data is exactly one JSON value.
func Valid(data []byte) bool {
	c := NewCursor(data)
	return c.Value() != nil && c.Done()
}

// Members yields the decoded keys and raw values of an object, repeats
// included. Anything else yields nothing. Values are slices of object.
func Members(object []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		c := NewCursor(object)
		if !c.Enter() {
			return
		}
		for key, ok := c.Key(); ok; key, ok = c.Key() {
			if value := c.Value(); value == nil || !yield(key, value) {
				return
			}
		}
	}
}

// Elements yields the raw elements of an array, as slices of it. Anything else yields nothing.
func Elements(array []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		c := NewCursor(array)
		for more := c.take('['); more; more = c.take(',') {
			if value := c.Value(); value == nil || !yield(value) {
				return
			}
			c.pos = skipSpace(array, c.pos)
		}
	}
}

// Get follows keys through nested objects and returns the raw value there, or
// nil. Of repeated keys it takes the last, as most parsers do.
func Get(value []byte, keys ...string) []byte {
	for _, want := range keys {
		var found []byte
		for key, member := range Members(value) {
			if string(key) == want {
				found = member
			}
		}
		value = found
	}
	return value
}

// Unquote decodes a raw string, without a copy when it has no escapes. It
// returns nil for any other value.
func Unquote(value []byte) []byte {
	if !IsString(value) {
		return nil
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	// The only error left in a scanned string is bad Unicode, which is replaced.
	text, _ := jsontext.AppendUnquote(nil, value)
	return text
}

// Text is the string at keys, or "" if there is none.
func Text(value []byte, keys ...string) string { return string(Unquote(Get(value, keys...))) }

// IsString reports whether a raw value is a string.
func IsString(value []byte) bool { return len(value) >= 2 && value[0] == '"' }

// IsObject reports whether a raw value is an object.
func IsObject(value []byte) bool { return len(value) > 0 && value[0] == '{' }

// IsArray reports whether a raw value is an array.
func IsArray(value []byte) bool { return len(value) > 0 && value[0] == '[' }

// Present reports whether a raw value is neither missing nor null.
func Present(value []byte) bool { return len(value) > 0 && value[0] != 'n' }

// Strings yields every decoded string in a raw value, keys included, in order.
func Strings(value []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := value; ; {
			start := bytes.IndexByte(rest, '"')
			if start < 0 {
				return
			}
			end := skipString(rest, start+1)
			if end < 0 || !yield(Unquote(rest[start:end])) {
				return
			}
			rest = rest[end:]
		}
	}
}

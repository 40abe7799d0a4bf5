package framing

import (
	"bytes"
	"iter"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// Kind is what a message is to JSON-RPC.
type Kind uint8

// The kinds. Junk is everything else: banners, log lines, batches, fragments.
const (
	Junk Kind = iota
	Request
	Notification
	Reply
)

// Odd is why two parsers could read a message differently, or "" if they could not.
type Odd string

// The reasons. They are stored in recordings and receipts.
const (
	NotObject    Odd = "not one JSON object"
	NotRPC       Odd = "not a JSON-RPC message"
	Batch        Odd = "a batch"
	BareCR       Odd = "a bare carriage return"
	TwinKeys     Odd = "duplicate or case-twin keys"
	MixedKind    Odd = "a mix of request, result and error"
	BadID        Odd = "an id that is neither a string nor an integer"
	TooDeep      Odd = "nested too deeply"
	TooManyKeys  Odd = "too many keys"
	OtherFraming Odd = "a change of framing"
	ReusedID     Odd = "an id that is already in flight"
	Unasked      Odd = "a second or unasked reply"
)

const (
	// MaxDepth is the deepest nesting that counts as readable.
	MaxDepth  = 1000
	maxFields = 4096
)

type field struct{ key, value []byte }

// A Message is the envelope of a frame's body. Its slices point into that body.
// Of repeated keys it holds the last, and says so in Odd.
type Message struct {
	Raw    []byte // the body without outer white space
	Kind   Kind
	Odd    Odd
	Depth  int // how deeply Raw nests; 0 unless it is one JSON object
	ID     ID  // nil if missing or null
	Method []byte
	Params []byte
	Result []byte
	Error  []byte

	fields []field // the members of params or result
}

// Parse reads body into m, in one pass. A Message that is reused does not allocate.
func (m *Message) Parse(body []byte) {
	*m = Message{Raw: trimSpace(body), fields: m.fields[:0]}
	c := rawjson.NewCursor(m.Raw)
	if !c.Enter() || !m.readMembers(&c) {
		*m = Message{Raw: m.Raw, Odd: NotObject, fields: m.fields[:0]}
		if rawjson.IsArray(m.Raw) && rawjson.Valid(m.Raw) {
			m.Odd = Batch
		}
		return
	}
	m.Depth = c.Deepest()
	m.classify()
	if m.Depth > MaxDepth {
		m.markOdd(TooDeep)
	}
	if bytes.IndexByte(m.Raw, '\r') >= 0 && bytes.Count(m.Raw, []byte("\r")) > bytes.Count(m.Raw, []byte("\r\n")) {
		m.markOdd(BareCR)
	}
}

func (m *Message) readMembers(c *rawjson.Cursor) bool {
	var version, id, method []byte
	for key, ok := c.Key(); ok; key, ok = c.Key() {
		var slot *[]byte
		switch string(key) {
		case "jsonrpc":
			slot = &version
		case "id":
			slot = &id
		case "method":
			slot = &method
		case "params":
			slot = &m.Params
		case "result":
			slot = &m.Result
		case "error":
			slot = &m.Error
		default:
			if indexResembling(key, "jsonrpc", "id", "method", "params", "result", "error") >= 0 {
				m.markOdd(TwinKeys)
			}
			c.Value()
			continue
		}
		if *slot != nil {
			m.markOdd(TwinKeys)
		}
		start := c.Offset()
		if (slot == &m.Params || slot == &m.Result) && c.Enter() {
			m.readFields(c)
			*slot = m.Raw[start:c.Offset()]
		} else {
			*slot = c.Value()
		}
	}
	if rawjson.Present(id) {
		m.ID = id
	}
	m.Method = rawjson.Unquote(method)
	if rawjson.Present(method) && m.Method == nil {
		m.markOdd(NotRPC)
	}
	return c.Done()
}

func (m *Message) readFields(c *rawjson.Cursor) {
	for key, ok := c.Key(); ok; key, ok = c.Key() {
		value := c.Value()
		if len(m.fields) < maxFields {
			m.fields = append(m.fields, field{key, value})
		} else {
			m.markOdd(TooManyKeys)
		}
	}
}

func (m *Message) classify() {
	// Some libraries write the unused member as null, which no parser takes for an outcome.
	if !rawjson.Present(m.Error) {
		m.Error = nil
	}
	switch {
	case m.Method != nil && m.ID != nil:
		m.Kind = Request
	case m.Method != nil:
		m.Kind = Notification
	case m.Error != nil || m.Result != nil:
		m.Kind = Reply
	default:
		m.markOdd(NotRPC)
	}
	if m.Method != nil && (m.Error != nil || rawjson.Present(m.Result)) ||
		m.Error != nil && rawjson.Present(m.Result) || m.Kind == Reply && rawjson.Present(m.Params) {
		m.markOdd(MixedKind)
	}
	if m.Kind == Request && !m.ID.Valid() {
		m.markOdd(BadID)
	}
}

// markOdd keeps the first reason.
func (m *Message) markOdd(odd Odd) {
	if m.Odd == "" {
		m.Odd = odd
	}
}

// Is reports whether the message names that method.
func (m *Message) Is(method string) bool { return string(m.Method) == method }

// Field returns the raw member of the message's params or result, or nil.
func (m *Message) Field(key string) []byte {
	for _, f := range slices.Backward(m.fields) {
		if string(f.key) == key {
			return f.value
		}
	}
	return nil
}

// HasTwin reports whether params or result repeats one of keys, at most 64,
// or holds a key that only resembles one.
func (m *Message) HasTwin(keys ...string) bool {
	var seen uint64
	for _, f := range m.fields {
		i := slices.IndexFunc(keys, func(key string) bool { return key == string(f.key) })
		switch {
		case i < 0 && indexResembling(f.key, keys...) >= 0, i >= 0 && seen&(1<<i) != 0:
			return true
		case i >= 0:
			seen |= 1 << i
		}
	}
	return false
}

func indexResembling(key []byte, names ...string) int {
	for i, name := range names {
		if Resembles(key, name) {
			return i
		}
	}
	return -1
}

// Resembles reports whether some parser could take text for name, which is
// ASCII. Go's encoding/json folds case, C stops at a NUL, a forgiving decoder
// drops bad Unicode, and a forgiving program trims spaces.
func Resembles(text []byte, name string) bool {
	for len(text) > 0 && text[0] != 0 {
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		switch {
		case name != "" && unicode.ToLower(unicode.ToUpper(r)) == unicode.ToLower(rune(name[0])):
			name = name[1:]
		case r != utf8.RuneError && !unicode.IsSpace(r):
			return false
		}
	}
	return name == ""
}

// ValuesResembling returns the value of each key that some parser could take for name.
func ValuesResembling(object []byte, name string) (values [][]byte) {
	for key, value := range rawjson.Members(object) {
		if Resembles(key, name) {
			values = append(values, value)
		}
	}
	return values
}

// Readings yields the messages that some parser could find here. That is m
// itself, unless it is a batch or several values on a line: then it is each
// object among them, and last any remainder, as junk.
func (m *Message) Readings() iter.Seq[*Message] {
	return func(yield func(*Message) bool) {
		if m.Depth > 0 {
			yield(m)
			return
		}
		found := false
		for body := range splitObjects(bytes.TrimPrefix(m.Raw, []byte(rawjson.ByteOrderMark))) {
			part := new(Message)
			part.Parse(body)
			found = true
			if !yield(part) {
				return
			}
		}
		if !found {
			yield(m)
		}
	}
}

// splitObjects yields the objects in body and in its arrays and then, if there were any, what is left.
func splitObjects(body []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		found := false
		yieldIfObject := func(value []byte) bool {
			found = found || rawjson.IsObject(value)
			return !rawjson.IsObject(value) || yield(value)
		}
		c := rawjson.NewCursor(body)
		for value := c.Value(); value != nil; value = c.Value() {
			if !yieldIfObject(value) {
				return
			}
			for element := range rawjson.Elements(value) {
				if !yieldIfObject(element) {
					return
				}
			}
		}
		if rest := trimSpace(body[c.Offset():]); found && len(rest) > 0 {
			yield(rest)
		}
	}
}

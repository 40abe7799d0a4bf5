package framing

import (
	"bytes"
	"iter"
	"strconv"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// An ID is a message's id as it was written, so that 9007199254740993 and "1" stay what they are.
type ID []byte

// Text is the id without its type: a string's content, or a number's digits.
func (id ID) Text() string { return string(id.text()) }

func (id ID) text() []byte {
	if rawjson.IsString(id) {
		return rawjson.Unquote(id)
	}
	return id
}

// Valid reports whether the id is a string or a plainly written integer.
func (id ID) Valid() bool {
	for _, c := range bytes.TrimPrefix(id, []byte("-")) {
		if c-'0' > 9 {
			return rawjson.IsString(id)
		}
	}
	return len(id) > 0 && string(id) != "-0"
}

// A KeptID is a copy of an id that outlives its frame. A short one needs no allocation.
type KeptID struct {
	size  uint8
	short [23]byte
	long  string
}

// Keep copies the id.
func (id ID) Keep() (kept KeptID) {
	if len(id) > len(kept.short) {
		return KeptID{long: string(id)}
	}
	kept.size = uint8(copy(kept.short[:], id))
	return kept
}

// ID returns the id as it was written.
func (k KeptID) ID() ID { return append(ID(k.long), k.short[:k.size]...) }

// idKey identifies an id by type and decoded value. Short integers, the usual
// ids, need no allocation.
type idKey struct {
	quoted bool
	number uint64
	text   string
}

func (id ID) key() idKey {
	key, text := idKey{quoted: rawjson.IsString(id)}, id.text()
	for _, c := range text {
		if c-'0' > 9 || len(text) > 15 {
			return idKey{quoted: key.quoted, text: string(text)}
		}
		key.number = key.number*11 + uint64(c-'0') + 1 // base 11 keeps "01" apart from "1"
	}
	return key
}

// Pending holds the requests that one side has sent and had no answer to. The
// zero value is empty.
type Pending[T any] struct {
	open map[idKey]T
}

// Add files a request. It reports false, and changes nothing, if the id is in flight.
func (p *Pending[T]) Add(id ID, request T) bool {
	key := id.key()
	if _, taken := p.open[key]; taken {
		return false
	}
	if p.open == nil {
		p.open = map[idKey]T{}
	}
	p.open[key] = request
	return true
}

// Take removes and returns the request that a reply answers: the one with an id
// of the reply's own type, else the one with the same text.
func (p *Pending[T]) Take(reply ID) (request T, ok bool) {
	if reply == nil {
		return request, false
	}
	key := reply.key()
	if request, ok = p.open[key]; !ok {
		key.quoted = !key.quoted
		if request, ok = p.open[key]; !ok {
			key, ok = p.rounded(reply)
			request = p.open[key]
		}
	}
	if ok {
		delete(p.open, key)
	}
	return request, ok
}

// rounded finds a long integer id that a server has passed through a float64.
func (p *Pending[T]) rounded(reply ID) (idKey, bool) {
	none := idKey{text: "none"} // no unquoted id has this text
	want, err := strconv.ParseFloat(string(reply), 64)
	if err != nil || max(want, -want) < 1<<53 {
		return none, false
	}
	found := none
	for key := range p.open {
		// The least of several, so that the choice does not hang on map order.
		if n, err := strconv.ParseFloat(key.text, 64); err == nil && !key.quoted && n == want && key.text < found.text {
			found = key
		}
	}
	return found, found != none
}

// Get returns the request with exactly that id.
func (p *Pending[T]) Get(id ID) (T, bool) {
	request, ok := p.open[id.key()]
	return request, ok
}

// Len is the number of requests in flight.
func (p *Pending[T]) Len() int { return len(p.open) }

// All yields the requests in flight, in no order.
func (p *Pending[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, request := range p.open {
			if !yield(request) {
				return
			}
		}
	}
}

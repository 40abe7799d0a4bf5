package framing

import (
	"iter"
	"math"
	"strconv"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// idKey identifies an id by type and decoded value. The usual ids, a few
// digits, fit in code; any other has its text too.
type idKey struct {
	code uint64 // its lowest bit is set for a string
	text string
}

func (id ID) key() (key idKey) {
	if rawjson.IsString(id) {
		key.code = 1
	}
	text, digits := id.text(), uint64(0)
	for _, c := range text {
		if c-'0' > 9 || len(text) > 15 {
			key.text = string(text)
			return key
		}
		digits = digits*11 + uint64(c-'0') + 1 // base 11 keeps "01" apart from "1"
	}
	key.code |= digits << 1
	return key
}

// Pending holds the requests that one side has sent and had no answer to. The
// zero value is empty.
type Pending[T any] struct {
	short map[uint64]T // by code alone, which is much the quicker
	long  map[idKey]T
}

// Add files a request. It reports false, and changes nothing, if the id is in flight.
func (p *Pending[T]) Add(id ID, request T) bool {
	key := id.key()
	if _, taken := p.get(key); taken {
		return false
	}
	if p.short == nil {
		p.short, p.long = map[uint64]T{}, map[idKey]T{}
	}
	if key.text == "" {
		p.short[key.code] = request
	} else {
		p.long[key] = request
	}
	return true
}

// Get returns the request with exactly that id.
func (p *Pending[T]) Get(id ID) (T, bool) { return p.get(id.key()) }

func (p *Pending[T]) get(key idKey) (request T, ok bool) {
	if key.text == "" {
		request, ok = p.short[key.code]
	} else {
		request, ok = p.long[key]
	}
	return request, ok
}

// Take removes and returns the request that a reply answers: the one with an id
// of the reply's own type, else the one with the same text, else the integer
// that the reply's number stands for.
func (p *Pending[T]) Take(reply ID) (request T, ok bool) {
	if reply == nil {
		return request, false
	}
	key := reply.key()
	if request, ok = p.get(key); !ok {
		key.code ^= 1
		if request, ok = p.get(key); !ok {
			key = p.rounded(reply)
			request, ok = p.get(key)
		}
	}
	if key.text == "" {
		delete(p.short, key.code)
	} else {
		delete(p.long, key)
	}
	return request, ok
}

// rounded finds an integer id that a peer has passed through a float64, which
// turns 1 into 1.0 and rounds a long one. Else it returns a key that no request has.
func (p *Pending[T]) rounded(reply ID) idKey {
	found := idKey{text: "none"}
	want, err := strconv.ParseFloat(string(reply), 64)
	switch {
	case err != nil || want != math.Trunc(want):
		return found
	case math.Abs(want) < 1<<53:
		return ID(strconv.FormatInt(int64(want), 10)).key()
	}
	for key := range p.long {
		// The least of several, so that the choice does not hang on map order.
		if n, err := strconv.ParseFloat(key.text, 64); err == nil && key.code == 0 && n == want && key.text < found.text {
			found = key
		}
	}
	return found
}

// Len is the number of requests in flight.
func (p *Pending[T]) Len() int { return len(p.short) + len(p.long) }

// All yields the requests in flight, in no order.
func (p *Pending[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, request := range p.short {
			if !yield(request) {
				return
			}
		}
		for _, request := range p.long {
			if !yield(request) {
				return
			}
		}
	}
}

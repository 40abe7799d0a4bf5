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
	// The maps hold pointers, so that they fit the processor's cache with thousands in flight.
	short map[uint64]*T // by code alone, which is much the quicker
	long  map[idKey]*T
	spare *[]*T // the places of answered requests, for the next ones; a copy shares them, as it does the maps
}

// Add files a request. It reports false, and changes nothing, if the id is in flight.
func (p *Pending[T]) Add(id ID, request T) bool {
	key := id.key()
	if p.find(key) != nil {
		return false
	}
	if p.short == nil {
		p.short, p.long, p.spare = map[uint64]*T{}, map[idKey]*T{}, new([]*T)
	}
	place := p.newPlace()
	*place = request
	if key.text == "" {
		p.short[key.code] = place
	} else {
		p.long[key] = place
	}
	return true
}

func (p *Pending[T]) newPlace() *T {
	spare := *p.spare
	if len(spare) == 0 {
		return new(T)
	}
	*p.spare = spare[:len(spare)-1]
	return spare[len(spare)-1]
}

// Get returns the request with exactly that id.
func (p *Pending[T]) Get(id ID) (request T, ok bool) {
	if place := p.find(id.key()); place != nil {
		return *place, true
	}
	return request, false
}

func (p *Pending[T]) find(key idKey) *T {
	if key.text == "" {
		return p.short[key.code]
	}
	return p.long[key]
}

// Take removes and returns the request that a reply answers: the one with an id
// of the reply's own type, else the one with the same text, else the integer
// that the reply's number stands for.
func (p *Pending[T]) Take(reply ID) (request T, ok bool) {
	if reply == nil || p.Len() == 0 {
		return request, false
	}
	key := reply.key()
	place := p.find(key)
	if place == nil {
		key.code ^= 1
		place = p.find(key)
	}
	if place == nil {
		key = p.rounded(reply)
		place = p.find(key)
	}
	if place == nil {
		return request, false
	}
	if key.text == "" {
		delete(p.short, key.code)
	} else {
		delete(p.long, key)
	}
	request, *place = *place, request // a spare place keeps nothing alive
	*p.spare = append(*p.spare, place)
	return request, true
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
			if !yield(*request) {
				return
			}
		}
		for _, request := range p.long {
			if !yield(*request) {
				return
			}
		}
	}
}

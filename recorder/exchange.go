package recorder

import (
	"iter"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing"
)

// An Exchange pairs the replies on one connection with their requests, of which it
// keeps a T each. Whatever pairs does it here, so that the gate, the house's
// client and every reader of a recording agree. The zero value is empty.
type Exchange[T any] struct {
	open [2]framing.Pending[inFlight[T]] // by the side that asked
}

type inFlight[T any] struct {
	request T
	behind  *reuse[T] // nil unless the id was used again
}

// A reuse is the requests that took an id while it was in flight, oldest first.
type reuse[T any] struct {
	id       framing.ID
	requests []T
}

// Ask files a request, and reports true. If its id is in flight, it changes nothing.
func (e *Exchange[T]) Ask(from Side, id framing.ID, request T) bool {
	return e.open[from].Add(id, inFlight[T]{request: request})
}

// AskAgain files a request whose id is in flight. It gets the reply after those of the earlier ones.
func (e *Exchange[T]) AskAgain(from Side, id framing.ID, request T) {
	first, _ := e.open[from].Take(id)
	if first.behind == nil {
		first.behind = &reuse[T]{id: slices.Clone(id)}
	}
	first.behind.requests = append(first.behind.requests, request)
	e.open[from].Add(id, first)
}

// Answer removes and returns the request that a reply from that side answers.
func (e *Exchange[T]) Answer(from Side, id framing.ID) (request T, ok bool) {
	open := &e.open[from.Other()]
	first, ok := open.Take(id)
	if next := first.behind; next != nil && len(next.requests) > 0 {
		open.Add(next.id, inFlight[T]{next.requests[0], &reuse[T]{next.id, next.requests[1:]}})
	}
	return first.request, ok
}

// Asked returns the oldest request of that side that is in flight under exactly that id.
func (e *Exchange[T]) Asked(from Side, id framing.ID) (request T, ok bool) {
	first, ok := e.open[from].Get(id)
	return first.request, ok
}

// Len is the number of ids that a side has in flight.
func (e *Exchange[T]) Len(from Side) int { return e.open[from].Len() }

// All yields the oldest request under each of those ids, in no order.
func (e *Exchange[T]) All(from Side) iter.Seq[T] {
	return func(yield func(T) bool) {
		for first := range e.open[from].All() {
			if !yield(first.request) {
				return
			}
		}
	}
}

package sse

import "io"

// Buffered is how many bytes the reader has taken from its source beyond the last event.
func (r *Reader) Buffered() int { return len(r.buffer) - r.start }

// Reuse is [NewReader], with the buffers of old unless that is nil.
func Reuse(old *Reader, source io.Reader, limit int) *Reader {
	r := NewReader(source, limit)
	if old != nil {
		r.buffer, r.data = old.buffer[:0], old.data[:0]
	}
	return r
}

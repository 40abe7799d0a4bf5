// Package framing turns a byte stream into frames and back, and reads the
// JSON-RPC envelope of a frame. It knows nothing of MCP's methods.
//
// Other programs may build on this package.
package framing

import (
	"bytes"
	"strconv"
)

// Framing is a way to delimit messages on a stream.
type Framing string

// The framings. Auto follows the first message on the stream.
const (
	Auto          Framing = "auto"
	NDJSON        Framing = "ndjson"
	ContentLength Framing = "content-length"
)

// DefaultMaxFrame is the size limit on one frame unless the operator sets another.
const DefaultMaxFrame = 128 << 20

// A Frame is one line, or one header block with its body. Head, Body and Tail
// in that order are exactly the bytes that crossed.
type Frame struct {
	Head []byte // the header block with its blank line; empty for a line
	Body []byte
	Tail []byte // the line ending; empty after a header block, or on a last line without one
}

// New frames a message. Auto writes NDJSON.
func New(framing Framing, body []byte) Frame {
	if framing == ContentLength {
		head := strconv.AppendInt([]byte("Content-Length: "), int64(len(body)), 10)
		return Frame{Head: append(head, "\r\n\r\n"...), Body: body}
	}
	return Frame{Body: body, Tail: []byte("\n")}
}

// Framing is how the frame was delimited.
func (f Frame) Framing() Framing {
	if len(f.Head) > 0 {
		return ContentLength
	}
	return NDJSON
}

// WithBody returns the frame with another body. Of the other bytes, only a
// declared length changes.
func (f Frame) WithBody(body []byte) Frame {
	var head []byte
	for line := range bytes.Lines(f.Head) {
		if digits, ok := headerValue(line, lengthHeader); ok {
			line = bytes.Replace(line, digits, strconv.AppendInt(nil, int64(len(body)), 10), 1)
		}
		head = append(head, line...)
	}
	return Frame{Head: head, Body: body, Tail: f.Tail}
}

// Append adds the frame's bytes to dst.
func (f Frame) Append(dst []byte) []byte {
	return append(append(append(dst, f.Head...), f.Body...), f.Tail...)
}

// Len is the frame's size on the stream.
func (f Frame) Len() int { return len(f.Head) + len(f.Body) + len(f.Tail) }

// Blank reports whether the frame is a line of nothing but white space.
func (f Frame) Blank() bool { return len(f.Head) == 0 && len(trimSpace(f.Body)) == 0 }

// trimSpace removes what JSON counts as white space, which is less than Unicode does.
func trimSpace(b []byte) []byte {
	isSpace := func(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }
	for len(b) > 0 && isSpace(b[0]) {
		b = b[1:]
	}
	for len(b) > 0 && isSpace(b[len(b)-1]) {
		b = b[:len(b)-1]
	}
	return b
}

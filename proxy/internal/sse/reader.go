// Package sse reads and writes server-sent events.
//
// The reader follows the HTML standard, and marks the forms that real clients
// read differently. The writer has one form, which they all read alike.
package sse

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// The reasons why two clients could read an event differently, beside [framing.BareCR].
const (
	ByteOrderMark framing.Odd = "a byte order mark before an event"
	Unfinished    framing.Odd = "an event with no blank line after it"
)

// MaxField is the size limit on an event's type and on its id.
const MaxField = 4 << 10

const firstBuffer = 4 << 10

// ErrTooLarge means that an event's data, type or id is over its limit.
var ErrTooLarge = errors.New("an event is over the size limit")

// An Event is the lines up to a blank one. With nothing but comments in it, it is the zero value.
type Event struct {
	Type  string
	Data  []byte // the data lines, joined by line feeds; nil if there were none
	ID    string
	HasID bool          // an empty id is one too: it forgets the last
	Retry time.Duration // 0 if not given; a given 0 reads as a millisecond
	Odd   framing.Odd
}

// IsMessage reports whether a client would take the event's data for a message.
func (e Event) IsMessage() bool {
	return (e.Type == "" || e.Type == "message") && len(bytes.Trim(e.Data, " \t\n")) > 0
}

// A Reader reads events. It holds no more than about twice its limit.
type Reader struct {
	source  io.Reader
	limit   int
	buffer  []byte // what is read and not yet parsed is buffer[start:]
	start   int
	err     error
	begun   bool // the first line has been read
	afterCR bool // the last line ended in a carriage return, and the next byte is not yet seen
	data    []byte
	// borrowed is set while the event's Data is one line that still lies in buffer.
	borrowed bool
	event    Event
}

// NewReader returns a reader of events whose data is at most limit bytes; 0 means [framing.DefaultMaxFrame].
func NewReader(source io.Reader, limit int) *Reader {
	r := new(Reader)
	r.Reset(source, limit)
	return r
}

// Reset starts on another stream, and keeps the buffers.
func (r *Reader) Reset(source io.Reader, limit int) {
	if limit <= 0 {
		limit = framing.DefaultMaxFrame
	}
	*r = Reader{source: source, limit: limit, buffer: r.buffer[:0], data: r.data[:0]}
}

// Buffered is how many bytes the reader has taken from its source beyond the last event.
func (r *Reader) Buffered() int { return len(r.buffer) - r.start }

// Size is that of the reader's buffers.
func (r *Reader) Size() int { return cap(r.buffer) + cap(r.data) }

// Next returns the next event as soon as it is whole. Its Data is valid until the
// next call. If the stream ends in good order within an event, that event comes
// marked [Unfinished]; if the stream breaks there, only the error comes.
func (r *Reader) Next() (Event, error) {
	r.event, r.borrowed = Event{}, false
	for lines := 0; ; {
		line, ended, err := r.line()
		switch {
		case errors.Is(err, io.EOF) && lines > 0:
			r.event.Odd = Unfinished
			return r.event, nil
		case err != nil:
			return Event{}, err
		case len(line) == 0 && ended && lines > 0:
			return r.event, nil
		case len(line) == 0:
			continue
		}
		lines++
		if !r.field(line) {
			return Event{}, r.tooLarge()
		}
	}
}

func (r *Reader) tooLarge() error {
	r.err, r.start = ErrTooLarge, len(r.buffer)
	return r.err
}

// field adds a line to the event, and reports whether that stays within the limits.
func (r *Reader) field(line []byte) bool {
	name, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimPrefix(value, []byte(" "))
	switch string(name) {
	case "data":
		return r.addData(value)
	case "event":
		r.event.Type = string(value)
		return len(value) <= MaxField
	case "id":
		if bytes.IndexByte(value, 0) < 0 {
			r.event.ID, r.event.HasID = string(value), true
		}
		return len(value) <= MaxField
	case "retry":
		if millis, err := strconv.ParseUint(string(value), 10, 32); err == nil {
			r.event.Retry = time.Duration(max(millis, 1)) * time.Millisecond
		}
	}
	return true
}

func (r *Reader) addData(value []byte) bool {
	switch {
	case r.event.Data == nil && value == nil:
		r.event.Data, r.borrowed = []byte{}, true
	case r.event.Data == nil:
		r.event.Data, r.borrowed = value, true
	case len(r.event.Data)+1+len(value) > r.limit:
		return false
	default:
		r.keepData()
		r.data = append(append(r.event.Data, '\n'), value...)
		r.event.Data = r.data
	}
	return len(value) <= r.limit
}

// keepData moves the event's data out of the buffer.
func (r *Reader) keepData() {
	if r.borrowed && len(r.event.Data) > 0 {
		r.data = append(r.data[:0], r.event.Data...)
		r.event.Data = r.data
	} else if r.borrowed {
		r.event.Data = []byte{}
	}
	r.borrowed = false
}

// line returns the next line, and whether it had an ending.
func (r *Reader) line() (line []byte, ended bool, err error) {
	for searched := 0; ; r.fill() {
		r.settleCR()
		rest := r.buffer[r.start:]
		end := lineEnd(rest, searched)
		switch {
		case max(end, 0) > r.longestLine(), end < 0 && len(rest) > r.longestLine():
			return nil, false, r.tooLarge()
		case end >= 0:
			r.start, r.afterCR = r.start+end+1, rest[end] == '\r'
			return r.withoutMark(rest[:end]), true, nil
		case errors.Is(r.err, io.EOF) && len(rest) > 0:
			r.start = len(r.buffer)
			return r.withoutMark(rest), false, nil
		case r.err != nil:
			return nil, false, r.err
		}
		searched = len(rest)
	}
}

func (r *Reader) longestLine() int {
	return max(r.limit, MaxField) + len(rawjson.ByteOrderMark+"event: ")
}

// settleCR looks at the byte after a carriage return, once there is one.
func (r *Reader) settleCR() {
	if !r.afterCR || r.start == len(r.buffer) {
		return
	}
	r.afterCR = false
	if r.buffer[r.start] == '\n' {
		r.start++
	} else {
		r.event.Odd = framing.BareCR
	}
}

func (r *Reader) withoutMark(line []byte) []byte {
	if !r.begun && bytes.HasPrefix(line, []byte(rawjson.ByteOrderMark)) {
		line, r.event.Odd = line[len(rawjson.ByteOrderMark):], ByteOrderMark
	}
	r.begun = true
	return line
}

// lineEnd finds the first line feed or carriage return at or after from. It looks
// a stretch at a time, so that many lines with one ending cost no search for the other.
func lineEnd(text []byte, from int) int {
	for stretch := 256; from < len(text); from, stretch = from+stretch, stretch*2 {
		part := text[from:min(from+stretch, len(text))]
		feed := bytes.IndexByte(part, '\n')
		if feed >= 0 {
			part = part[:feed]
		}
		if cr := bytes.IndexByte(part, '\r'); cr >= 0 {
			return from + cr
		}
		if feed >= 0 {
			return from + feed
		}
	}
	return -1
}

func (r *Reader) fill() {
	if r.start == len(r.buffer) && !r.borrowed || len(r.buffer) == cap(r.buffer) {
		r.keepData()
		r.buffer, r.start = r.buffer[:copy(r.buffer, r.buffer[r.start:])], 0
		r.buffer = slices.Grow(r.buffer, max(firstBuffer, min(len(r.buffer), r.longestLine()-len(r.buffer))))
	}
	n, err := r.source.Read(r.buffer[len(r.buffer):cap(r.buffer)])
	r.buffer, r.err = r.buffer[:len(r.buffer)+n], err
}

package framing

import (
	"bytes"
	"fmt"
	"io"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

const (
	readSize = 64 << 10
	maxBatch = 512
	// keepSize is the largest buffer that a reader keeps once it is empty.
	keepSize = 4 << 20
)

// TooLargeError reports a frame over the limit. The stream cannot be read past it.
type TooLargeError struct{ Limit int }

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("a frame is larger than the limit of %d bytes; raise --max-frame if that is expected", e.Limit)
}

// A Reader splits a stream into frames. Every byte of the stream belongs to
// exactly one frame, and where the reads fall never changes the result.
type Reader struct {
	src     io.Reader
	framing Framing // Auto until the first message
	limit   int

	buf      []byte
	start    int // buf[start:] is not framed yet
	searched int // bytes after start known to hold no line feed
	doubted  int // the same for a body in doubt; past its length once its first line has been judged
	frames   []Frame
	err      error
}

// NewReader reads frames of at most limit bytes, or DefaultMaxFrame if limit is 0.
func NewReader(src io.Reader, framing Framing, limit int) *Reader {
	if limit <= 0 {
		limit = DefaultMaxFrame
	}
	if framing == "" {
		framing = Auto
	}
	return &Reader{src: src, framing: framing, limit: limit}
}

// Read waits for a frame and returns it with others that have arrived;
// raw is their bytes end to end. Both are valid until the next call. After the
// last frame it returns the stream's error, io.EOF at a clean end.
func (r *Reader) Read() (frames []Frame, raw []byte, err error) {
	clear(r.frames)
	r.frames = r.frames[:0]
	for {
		from := r.start
		for frame, ok := r.next(); ok; frame, ok = r.next() {
			r.frames = append(r.frames, frame)
			r.start += frame.Len()
			if r.searched, r.doubted = 0, 0; len(r.frames) == maxBatch {
				break
			}
		}
		if len(r.frames) > 0 {
			return r.frames, r.buf[from:r.start], nil
		}
		if r.err != nil {
			return nil, nil, r.err
		}
		r.fill()
	}
}

func (r *Reader) fill() {
	rest := r.buf[r.start:]
	switch {
	case r.buf == nil || cap(r.buf) > keepSize && r.start > 0 && len(rest) < readSize:
		r.buf = append(make([]byte, 0, readSize), rest...)
	case len(rest) == cap(r.buf):
		size := 2 * len(rest)
		if size >= r.limit {
			size = r.limit + 2*maxHead // the last step, so that the largest buffer is made only once
		}
		r.buf = append(make([]byte, 0, size), rest...)
	case r.start > 0:
		r.buf = r.buf[:copy(r.buf, rest)]
	}
	r.start = 0
	n, err := r.src.Read(r.buf[len(r.buf):cap(r.buf)])
	r.buf, r.err = r.buf[:len(r.buf)+n], err
}

func (r *Reader) next() (Frame, bool) {
	rest := r.buf[r.start:]
	if len(rest) == 0 {
		return Frame{}, false
	}
	if rest[0]|0x20 == 'c' {
		switch frame, m := r.headed(rest); {
		case m == yes:
			r.settle(ContentLength)
			return frame, true
		case m == undecided && r.err == nil, r.start == len(r.buf):
			return Frame{}, false
		}
	}
	return r.line(rest)
}

func (r *Reader) line(rest []byte) (Frame, bool) {
	end := len(rest)
	i := bytes.IndexByte(rest[r.searched:], '\n')
	if i >= 0 {
		end = r.searched + i + 1
	}
	body := bytes.TrimSuffix(rest[:end], []byte("\n"))
	short := bytes.TrimSuffix(body, []byte("\r"))
	switch {
	case len(short) > r.limit:
		r.refuse()
		return Frame{}, false
	case i >= 0:
		body = short
	case r.err == nil:
		r.searched = end
		return Frame{}, false
	}
	if r.framing == Auto && rawjson.IsObject(trimSpace(body)) && rawjson.Get(body, "jsonrpc") != nil {
		r.settle(NDJSON)
	}
	return Frame{Body: body, Tail: rest[len(body):end]}, true
}

// headed reads a Content-Length frame. On a stream not known to use them, the
// header may be a log line, and believing it would hold real messages back. So
// there it counts only if its body is one JSON value of just that length.
func (r *Reader) headed(rest []byte) (Frame, match) {
	size, length, m := parseHead(rest)
	if m != yes {
		return Frame{}, m
	}
	if length > r.limit {
		if r.framing != NDJSON {
			r.refuse()
		}
		return Frame{}, no
	}
	body := rest[size:][:min(length, len(rest)-size)]
	doubt := r.framing != ContentLength
	switch {
	case doubt && r.endsEarly(body, length):
		return Frame{}, no
	case len(body) < length:
		return Frame{}, undecided
	case doubt && !rawjson.Valid(body):
		return Frame{}, no
	}
	return Frame{Head: rest[:size], Body: body}, yes
}

// endsEarly reports whether the first line of a body shows that it is not one value of that length.
func (r *Reader) endsEarly(body []byte, length int) bool {
	if r.doubted > length {
		return false
	}
	i := bytes.IndexByte(body[r.doubted:], '\n')
	if i < 0 {
		r.doubted = len(body)
		return false
	}
	line := body[:r.doubted+i]
	if r.doubted = length + 1; len(line)+1 == length {
		return false
	}
	line = trimSpace(line)
	return !rawjson.IsObject(line) && !rawjson.IsArray(line) || rawjson.Valid(line)
}

func (r *Reader) settle(framing Framing) {
	if r.framing == Auto {
		r.framing = framing
	}
}

func (r *Reader) refuse() {
	r.err, r.buf, r.searched = &TooLargeError{r.limit}, r.buf[:r.start], 0
}

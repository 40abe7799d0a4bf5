package framing

import (
	"bytes"
	"fmt"
	"io"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

const (
	readSize = 64 << 10
	// firstGrowth is the buffer for a frame that outgrows one read. Its pages cost nothing until they
	// are filled, whereas each smaller step on the way would be filled, copied and left as garbage.
	firstGrowth = 2 << 20
	maxBatch    = 512
	// maxIdleBuffer is the largest buffer that a reader keeps once it is empty.
	maxIdleBuffer = 4 << 20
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

	buf          []byte
	start        int // buf[start:] is not framed yet
	searched     int // bytes after start known to hold no line feed
	bodySearched int // the same for the body of a header that may be a log line; past its length once its first line has been judged
	frames       []Frame
	err          error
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
			r.searched, r.bodySearched = 0, 0
			if len(r.frames) == maxBatch {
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
	case r.buf == nil || cap(r.buf) > maxIdleBuffer && r.start > 0 && len(rest) < readSize:
		r.buf = append(make([]byte, 0, readSize), rest...)
	case len(rest) == cap(r.buf):
		size := max(2*len(rest), firstGrowth)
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
	if rest[0] == 'C' || rest[0] == 'c' { // as each header's name starts
		switch frame, m := r.nextWithHeader(rest); {
		case m == isHeader:
			r.adoptFraming(ContentLength)
			return frame, true
		case m == undecided && r.err == nil, r.start == len(r.buf):
			return Frame{}, false
		}
	}
	return r.nextLine(rest)
}

func (r *Reader) nextLine(rest []byte) (Frame, bool) {
	end := len(rest)
	i := bytes.IndexByte(rest[r.searched:], '\n')
	if i >= 0 {
		end = r.searched + i + 1
	}
	body := bytes.TrimSuffix(rest[:end], []byte("\n"))
	withoutCR := bytes.TrimSuffix(body, []byte("\r"))
	switch {
	case len(withoutCR) > r.limit:
		r.stopTooLarge()
		return Frame{}, false
	case i >= 0:
		body = withoutCR
	case r.err == nil:
		r.searched = end
		return Frame{}, false
	}
	if r.framing == Auto && rawjson.IsObject(trimSpace(body)) && rawjson.Get(body, "jsonrpc") != nil {
		r.adoptFraming(NDJSON)
	}
	return Frame{Body: body, Tail: rest[len(body):end]}, true
}

// nextWithHeader reads a Content-Length frame. On a stream not known to use them, the
// header may be a log line, and believing it would hold real messages back. So
// there it counts only if its body is one JSON value of just that length.
func (r *Reader) nextWithHeader(rest []byte) (Frame, headerMatch) {
	size, length, m := parseHead(rest)
	if m != isHeader {
		return Frame{}, m
	}
	if length > r.limit {
		if r.framing != NDJSON {
			r.stopTooLarge()
		}
		return Frame{}, notHeader
	}
	body := rest[size:][:min(length, len(rest)-size)]
	mayBeLog := r.framing != ContentLength
	switch {
	case mayBeLog && r.disprovesHeader(body, length):
		return Frame{}, notHeader
	case len(body) < length:
		return Frame{}, undecided
	case mayBeLog && !rawjson.Valid(body):
		return Frame{}, notHeader
	}
	return Frame{Head: rest[:size], Body: body}, isHeader
}

// disprovesHeader reports whether the first line of a body shows that it is not one value of that length.
func (r *Reader) disprovesHeader(body []byte, length int) bool {
	if r.bodySearched > length {
		return false
	}
	i := bytes.IndexByte(body[r.bodySearched:], '\n')
	if i < 0 {
		r.bodySearched = len(body)
		return false
	}
	line := body[:r.bodySearched+i]
	r.bodySearched = length + 1
	if len(line)+1 == length {
		return false
	}
	line = trimSpace(line)
	return !rawjson.IsObject(line) && !rawjson.IsArray(line) || rawjson.Valid(line)
}

// adoptFraming ends Auto.
func (r *Reader) adoptFraming(framing Framing) {
	if r.framing == Auto {
		r.framing = framing
	}
}

func (r *Reader) stopTooLarge() {
	r.err, r.buf, r.searched = &TooLargeError{r.limit}, r.buf[:r.start], 0
}

package listener

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"sync"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/sse"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
)

// A stream relays one response of events. A guard writes each out again. A watcher
// sends the server's own bytes, but holds an event back until it is recorded.
type stream struct {
	*exchange
	source    io.Reader
	sink      *sink
	resumable bool // an event had an id

	events sse.Reader
	held   []byte // what a watcher has read and not sent is held[sent:]
	sent   int
	out    []byte
	parsed framing.Message
}

// streams keeps their buffers.
var streams = sync.Pool{New: func() any { return new(stream) }}

// A sink is a response of events. Other exchanges write to that of an old stream, until it is closed.
type sink struct {
	mu        sync.Mutex
	w         http.ResponseWriter // nil once closed
	unflushed bool
}

func (s *sink) write(events []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.w != nil && len(events) > 0 {
		_, _ = s.w.Write(events) // a client that has gone ends the request's context
		s.unflushed = true
	}
}

func (s *sink) flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if flusher, ok := s.w.(http.Flusher); ok && s.unflushed {
		flusher.Flush()
		s.unflushed = false
	}
}

func (s *sink) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.w = nil
}

func (x *exchange) relayStream(response *http.Response) {
	s := streams.Get().(*stream)
	s.exchange, s.source, s.sink = x, response.Body, &sink{w: x.w, unflushed: true}
	s.events.Reset(s, x.server.MaxFrame)
	defer func() {
		s.sink.close()
		*s = stream{events: s.events, held: s.held[:0], out: s.out[:0], parsed: s.parsed}
		streams.Put(s)
	}()
	if x.guarding {
		x.w.Header()["Content-Type"] = []string{upstream.EventStream}
	}
	x.w.WriteHeader(x.status)
	if x.r.Header.Get(upstream.ResumeHeader) != "" {
		x.note("the client resumed a stream")
	}
	for {
		event, err := s.events.Next()
		if err == nil {
			err = s.relayEvent(event)
		}
		if err != nil {
			s.finish(err)
			return
		}
	}
}

// Read is called only once every whole event is relayed, and may wait for long. So here is where they are flushed.
func (s *stream) Read(p []byte) (int, error) {
	if !s.guarding {
		s.release(harmlessPrefix(s.held[s.sent:]))
	}
	if s.sent > 0 {
		s.held, s.sent = s.held[:copy(s.held, s.held[s.sent:])], 0
	}
	if len(s.held) > 2*s.server.MaxFrame+4*sse.MaxField {
		return 0, sse.ErrTooLarge
	}
	s.sink.flush()
	n, err := s.source.Read(p)
	if !s.guarding {
		s.held = append(s.held, p[:n]...)
	}
	return n, err
}

// harmlessPrefix is the length of the blank lines and comments at the start of text.
func harmlessPrefix(text []byte) (n int) {
	for n < len(text) && (text[n] == ':' || text[n] == '\r' || text[n] == '\n') {
		end := bytes.IndexAny(text[n:], "\r\n")
		if end < 0 {
			break
		}
		n += end + 1
	}
	return n
}

// release sends n bytes of what a watcher holds.
func (s *stream) release(n int) {
	s.sink.write(s.held[s.sent : s.sent+n])
	s.sent += n
}

func (s *stream) relayEvent(event sse.Event) error {
	s.resumable = s.resumable || event.ID != ""
	size := max(len(s.held)-s.sent-s.events.Buffered(), 0) // of the event as it came, for a watcher
	var due [][]byte
	var err error
	switch {
	case event.Type == endpointEvent && s.mayBeOld():
		if event.Data, err = s.openOldStream(event.Data); err == nil {
			s.sent += size
			s.write(event)
		}
		return err
	case event.IsMessage():
		s.parsed.Parse(event.Data)
		due, err = s.passReply(event.Data, &s.parsed)
	case len(bytes.TrimSpace(event.Data)) > 0:
		if !s.recordAside(event.Data) {
			err = errors.New(stopped)
		}
	case event.Data != nil: // it only primes the stream
		due = [][]byte{{}}
	}
	switch {
	case err != nil:
		return err
	case !s.guarding:
		s.release(size)
	case len(due) == 0: // the client still needs the id, to resume from here
		s.write(sse.Event{ID: event.ID, HasID: event.HasID, Retry: event.Retry})
	default:
		for _, event.Data = range due {
			s.write(event)
		}
	}
	return nil
}

func (s *stream) write(event sse.Event) {
	s.out = sse.Append(s.out[:0], event)
	s.sink.write(s.out)
}

// finish gives up a request whose reply can no longer come. A stream that broke is broken for the client too.
func (s *stream) finish(err error) {
	whole := errors.Is(err, io.EOF)
	if whole && !s.guarding {
		s.release(len(s.held) - s.sent)
	}
	if s.old != nil && len(s.body) == 0 {
		defer s.sessions.end(s.session, "its stream closed")
	}
	if whole && !s.waiting && s.old == nil {
		return
	}
	cause := "the server's stream ended before the reply"
	tooLarge := errors.Is(err, sse.ErrTooLarge)
	switch {
	case tooLarge:
		cause = s.server.TooLarge().Error()
	case errors.Is(err, errNoEndpoint):
		cause = err.Error()
	case !whole:
		cause = s.server.Explain(err).Error()
	case s.old != nil:
		cause = "the server ended its stream"
	}
	cause, clientLeft := s.whyBroken(cause)
	canResume := s.resumable && upstream.ModernVersion(&s.message) == "" && !tooLarge && cause != stopped
	switch {
	case clientLeft:
		return
	case s.waiting && s.old == nil && !canResume && !s.message.Is(mcp.Listen):
		answers := s.giveUp(cause, s.guarding)
		if s.guarding {
			for _, answer := range answers {
				s.write(sse.Event{Type: "message", Data: answer})
			}
			return
		}
	case cause == stopped:
	case s.session == nil:
		s.log("%s", cause)
	case tooLarge || s.old != nil && len(s.body) == 0:
		s.fault(cause)
	case !whole:
		s.noteLoss("a stream broke: " + cause)
	}
	if !whole {
		s.sink.flush()
		panic(http.ErrAbortHandler)
	}
}

package proxy

import (
	"bytes"
	"fmt"
	"io"
	"time"
	"unicode/utf8"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const (
	stderrCap  = 1 << 20 // recorded from the start
	stderrTail = 4 << 10 // recorded from the end, past the cap
	// stuckAfter is how long a seat may leave stderr unread before the rest is dropped.
	stuckAfter = 500 * time.Millisecond
)

// relayStderr records the target's stderr and passes it on, until it ends.
func (s *session) relayStderr() {
	out := newLossyWriter(s.Stderr)
	defer out.close()
	var held []byte // not recorded yet: half a character, or the tail past the cap
	var seen, recorded int
	buf := make([]byte, 16<<10)
	for {
		n, err := s.target.Stderr().Read(buf)
		held, seen = append(held, buf[:n]...), seen+n
		if recorded < stderrCap {
			whole := wholeRunes(held)
			s.fact(recorder.Fact{Stderr: string(held[:whole])})
			held, recorded = held[whole:], recorded+whole
		} else if len(held) > stderrTail {
			held = held[:copy(held, held[len(held)-stderrTail:])]
		}
		out.write(buf[:n])
		if err != nil {
			break
		}
	}
	if left := seen - recorded - len(held); left > 0 {
		s.fact(recorder.Fact{Note: fmt.Sprintf("%d bytes of the target's stderr were not recorded", left)})
	}
	s.fact(recorder.Fact{Stderr: string(held)})
}

// wholeRunes is the length of b without a character that its end cuts in two.
func wholeRunes(b []byte) int {
	for i := len(b) - 1; i >= max(0, len(b)-utf8.UTFMax); i-- {
		if utf8.RuneStart(b[i]) && !utf8.FullRune(b[i:]) {
			return i
		}
	}
	return len(b)
}

// A lossyWriter writes to a reader that may never read. It waits for one that does,
// and drops what a stuck one has no room for, so that the target never stalls.
type lossyWriter struct {
	queue chan []byte // nil if there is no reader
	done  <-chan struct{}
	stuck bool
}

func newLossyWriter(w io.Writer) *lossyWriter {
	if w == nil {
		return new(lossyWriter)
	}
	queue := make(chan []byte, 64)
	return &lossyWriter{queue: queue, done: inBackground(func() {
		for chunk := range queue {
			_, _ = w.Write(chunk)
		}
	})}
}

func (s *lossyWriter) write(chunk []byte) {
	if s.queue == nil || len(chunk) == 0 || s.stuck && len(s.queue) == cap(s.queue) {
		return
	}
	select {
	case s.queue <- bytes.Clone(chunk):
		s.stuck = false
	case <-time.After(stuckAfter):
		s.stuck = true
	}
}

// close waits for the queue as long as it keeps moving.
func (s *lossyWriter) close() {
	if s.queue == nil {
		return
	}
	close(s.queue)
	for left := cap(s.queue) + 1; !s.stuck && len(s.queue) < left; {
		left = len(s.queue)
		waitUpTo(s.done, stuckAfter)
	}
}

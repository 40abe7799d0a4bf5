package proxy

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const (
	// sendSize is the most that one write holds, so that a shutdown can see a large frame move.
	sendSize = 256 << 10
	// maxAnswers bounds the house's answers to a target that is not reading them.
	maxAnswers = 256
	// stall is the wait for a slow seat that is worth recording, since it delays the stamp of the next frame.
	stall = 100 * time.Millisecond
)

// A link is the stream to and from one side. Both pumps write to it: one
// relays, and the other sends the house's answers.
type link struct {
	io.ReadWriter
	mu      sync.Mutex
	writers atomic.Int32
	flow    atomic.Int64 // grows by the KiB that cross, and by the frames that this side has taken
	broken  atomic.Bool  // a write has failed
}

func (l *link) Read(b []byte) (int, error) {
	n, err := l.ReadWriter.Read(b)
	l.flow.Add(int64(n >> 10))
	return n, err
}

func (l *link) send(b []byte) error {
	if len(b) == 0 {
		return nil
	}
	l.writers.Add(1)
	defer l.writers.Add(-1)
	l.mu.Lock()
	defer l.mu.Unlock()
	for piece := range slices.Chunk(b, sendSize) {
		if _, err := l.Write(piece); err != nil {
			l.broken.Store(true)
			return err
		}
		l.flow.Add(int64(len(piece) >> 10))
	}
	return nil
}

// pump moves one side's frames until that side is done: read, judge, record, send.
func (s *session) pump(from recorder.Side) {
	reader := framing.NewReader(&s.links[from], s.Framing, s.MaxFrame)
	var messages []framing.Message
	var records []recorder.Frame
	var release memoryRelease
	for {
		frames, raw, err := reader.Read()
		if err != nil {
			if from == recorder.SeatSide {
				s.seatGone.Store(true)
			}
			s.end(readFault(from, err))
			return
		}
		if len(raw) >= bulkBatch {
			s.widened.Do(s.widenPipes)
		}
		s.unrecorded[from].Store(int64(len(raw)))
		for i, frame := range frames {
			if i == len(messages) {
				messages = append(messages, framing.Message{})
			}
			messages[i].Parse(frame.Body)
		}
		records, err = s.judgeAndRecord(records[:0], from, frames, messages)
		s.unrecorded[from].Store(0)
		if err != nil {
			s.end(err)
			return
		}
		start := time.Now()
		err = s.deliver(from, records, raw)
		if took := time.Since(start); from == recorder.TargetSide && took >= stall {
			s.fact(recorder.Fact{StalledMicros: took.Microseconds()})
		}
		if err != nil {
			s.end(nil)
			// With the seat gone, the target's last words are still worth recording.
			if from == recorder.SeatSide {
				return
			}
		} else {
			s.links[from.Other()].flow.Add(int64(len(records)))
		}
		if len(raw) > hugeBatch {
			messages, records = nil, nil
			release.schedule()
		}
	}
}

// readFault is nil when a side merely hung up, however abruptly.
func readFault(from recorder.Side, err error) error {
	if _, ok := errors.AsType[*framing.TooLargeError](err); ok {
		return fmt.Errorf("from the %s, %w", from, err)
	}
	return nil
}

// judgeAndRecord decides what becomes of each frame, and records that.
func (s *session) judgeAndRecord(records []recorder.Frame, from recorder.Side, frames []framing.Frame, messages []framing.Message) ([]recorder.Frame, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, io.ErrClosedPipe
	}
	for i, frame := range frames {
		records = s.gate.judge(records, recorder.Frame{Frame: frame, From: from, Conn: s.Conn, Message: &messages[i]})
	}
	err := s.Recorder.Frames(records...)
	if err != nil {
		s.gate.reopen(records)
	} else if last := &records[len(records)-1]; from == recorder.TargetSide && last.Action != recorder.Withheld {
		s.gate.midLine = last.Len() == len(last.Body)
	}
	return records, err
}

// deliver sends what was recorded. raw is the frames as they came.
func (s *session) deliver(from recorder.Side, records []recorder.Frame, raw []byte) error {
	untouched := true
	for i := range records {
		untouched = untouched && records[i].Action == recorder.Sent
	}
	if untouched {
		return s.links[from.Other()].send(raw)
	}
	out := outgoing(records)
	back := &s.links[from]
	if from == recorder.SeatSide {
		_ = back.send(out[from]) // a seat that is gone shows in the next read
	} else if len(out[from]) > 0 && back.writers.Load() < maxAnswers {
		// The target may not read until we have read it, so its pump cannot wait for this.
		go func() { _ = back.send(out[from]) }()
	}
	return s.links[from.Other()].send(out[from.Other()])
}

// outgoing is the bytes that records send to each side.
func outgoing(records []recorder.Frame) (out [2][]byte) {
	for _, r := range records {
		to := r.From.Other()
		switch r.Action {
		case recorder.Sent, recorder.Answered:
			out[to] = r.Append(out[to])
		case recorder.Rewritten:
			out[to] = r.WithBody(r.Rewrite).Append(out[to])
		case recorder.Withheld:
		}
	}
	return out
}

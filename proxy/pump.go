package proxy

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// pump moves one side's frames until that side is done: read, judge, record, send.
func (s *session) pump(from recorder.Side) {
	var stream io.Reader = &s.links[from]
	if s.Guard != nil {
		stream = &markSkipper{stream, func() { s.recordMark(from) }}
	}
	reader := framing.NewReader(stream, s.Framing, s.MaxFrame)
	var messages []framing.Message
	var records []recorder.Frame
	var release memoryRelease
	for {
		frames, raw, err := reader.Read()
		if err != nil {
			if from == recorder.SeatSide {
				s.seatGone.fire()
			}
			s.end(readFault(from, err))
			return
		}
		if len(raw) >= bulkBatch {
			s.widened.Do(s.widenPipes)
		}
		s.unrecorded[from].Store(int64(len(raw)))
		if len(frames) > len(messages) {
			// Growing these by append would leave several times their size as garbage.
			messages, records = make([]framing.Message, 2*len(frames)), make([]recorder.Frame, 0, 2*len(frames))
		}
		for i, frame := range frames {
			messages[i].Parse(frame.Body)
		}
		records, err = s.judgeAndRecord(records[:0], from, frames, messages)
		s.unrecorded[from].Store(0)
		if err != nil {
			s.end(err)
			return
		}
		if s.deliver(from, records, raw) != nil {
			s.end(nil)
			// With the seat gone, the target's last words are still worth recording.
			if from == recorder.SeatSide {
				return
			}
		}
		if len(raw) > hugeBatch {
			messages, records = nil, nil
			release.schedule()
		}
	}
}

// A markSkipper reads a stream without the byte order mark that some runtimes
// write first, which a guard would take for part of the first frame.
type markSkipper struct {
	io.Reader
	found func() // nil after the first read
}

func (m *markSkipper) Read(b []byte) (n int, err error) {
	const mark = rawjson.ByteOrderMark
	found := m.found
	if found == nil {
		return m.Reader.Read(b)
	}
	m.found = nil
	for err == nil && n < len(mark) && string(b[:n]) == mark[:n] {
		var more int
		more, err = m.Reader.Read(b[n:])
		n += more
	}
	rest, marked := bytes.CutPrefix(b[:n], []byte(mark))
	if marked {
		found()
	}
	return copy(b, rest), err
}

// recordMark records a byte order mark as a frame of its own. An error ends the session.
func (s *session) recordMark(from recorder.Side) {
	mark := recorder.Frame{Frame: framing.Frame{Body: []byte(rawjson.ByteOrderMark)}, From: from, Conn: s.Conn}
	_, _ = s.decide(func() []recorder.Frame { return []recorder.Frame{withhold(mark, recorder.ByteOrderMark)} })
}

// readFault is nil when a side merely hung up, however abruptly.
func readFault(from recorder.Side, err error) error {
	if _, ok := errors.AsType[*framing.TooLargeError](err); ok {
		return fmt.Errorf("from the %s, %w", from, err)
	}
	return nil
}

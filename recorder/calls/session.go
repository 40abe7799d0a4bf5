package calls

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/internal/ending"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// A Session is the calls of one recording or receipt. It is for one goroutine.
type Session struct {
	Path string
	// Header holds what a receipt tells of it, if the file is one.
	Header   recorder.Header
	Receipt  bool
	Client   string // as it named itself, or ""
	Protocol string // the version that the server answered initialize with, or ""
	Calls    []*Call
	Last     time.Time // of its last record
	Ended    bool      // nothing more will come
	Torn     bool      // the file, as far as it was read, stops in the middle of a record

	links  map[int]*link
	before int // the calls to servers that have ended
	stderr []place
	offset int64 // past the last whole record
	whole  framing.Message
	file   *os.File
	log    *wire.Log
}

// Open reads a recording or a receipt. It leaves no file open, but [Call.Content] does until [Session.Close].
func Open(path string) (*Session, error) { return openPast(path, math.MaxInt64) }

// openPast reads a recording until nothing more can belong to a call that was open, or had just ended, at an offset.
func openPast(path string, offset int64) (*Session, error) {
	s := &Session{Path: path, links: map[int]*link{}}
	defer s.Close()
	var err error
	if s.file, err = os.Open(path); err != nil {
		return nil, err
	}
	reader, err := recorder.NewReader(s.file)
	if err != nil {
		if err := s.readEvents(); err != nil {
			return nil, err
		}
		return s, nil
	}
	s.Header, s.Last = reader.Header, reader.Header.StartedAt
	for settled := 0; ; {
		s.offset = reader.Span().Offset + reader.Span().Size
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			s.Torn = reader.Cut()
			return s, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		known := len(s.Calls)
		s.addRecord(record, reader.Span())
		for settled < known && s.Calls[settled].Outcome != NoReply {
			settled++
		}
		// A new call ends the stderr of those before it.
		if len(s.Calls) > known && settled == known && reader.Span().Offset > offset {
			return s, nil
		}
	}
}

// Grow reads what a running recording has gained, and shows each new record to seen.
func (s *Session) Grow(seen func(*recorder.Record)) error {
	if s.Ended {
		return nil
	}
	if err := s.reopen(); err != nil {
		return err
	}
	// What was written just before the writer left is still read.
	s.Ended = !recorder.Running(s.file)
	if info, err := s.file.Stat(); err != nil || info.Size() <= s.offset {
		return err
	}
	lines := bufio.NewReader(io.NewSectionReader(s.file, s.offset, math.MaxInt64-s.offset))
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			s.Torn = len(bytes.TrimSpace(line)) > 0
			return nil
		}
		span := recorder.Span{Offset: s.offset, Size: int64(len(line))}
		if line = bytes.TrimSpace(line); len(line) > 0 && err == nil {
			var record recorder.Record
			if err = record.Parse(line); err == nil {
				s.addRecord(&record, span)
				seen(&record)
			}
		}
		if err != nil {
			return fmt.Errorf("%s: the recording is damaged at byte %d: %w", s.Path, s.offset, err)
		}
		s.offset += span.Size
	}
}

// Close releases the file. A later [Call.Content] or [Session.Grow] opens it again.
func (s *Session) Close() {
	// Both were only read.
	if s.file != nil {
		_ = s.file.Close()
	}
	if s.log != nil {
		_ = s.log.Close()
	}
	s.file, s.log = nil, nil
}

func (s *Session) reopen() (err error) {
	switch {
	case s.Receipt && s.log == nil:
		s.log, err = wire.Open(s.Path, nil)
	case !s.Receipt && s.file == nil:
		s.file, err = os.Open(s.Path)
	}
	return err
}

func (s *Session) addRecord(record *recorder.Record, span recorder.Span) {
	s.Last = s.Header.StartedAt.Add(record.Time)
	here := place{span: span, at: record.Time}
	switch fact := record.Fact; {
	case fact == nil:
		s.addFrame(&record.Frame, here)
	case fact.Atom != "":
		s.relaunch()
	case fact.Exit != nil:
		s.exit(fact.Exit, fact.EndedBy)
	case fact.Stderr != "":
		s.stderr = append(s.stderr, here)
	case fact.End:
		s.Ended = true
	}
}

// relaunch parts what follows from the server so far.
func (s *Session) relaunch() {
	clear(s.links)
	s.before = len(s.Calls)
}

// exit fails the calls that a server left unanswered, if it crashed.
func (s *Session) exit(exit *recorder.Exit, endedBy string) {
	if exit == nil || !ending.IsCrash(*exit, endedBy, true) {
		return
	}
	for _, call := range s.Calls[s.before:] {
		if call.Outcome == NoReply {
			call.Outcome, call.cause = Error, "the server "+ending.Describe(*exit)+" before it answered"
		}
	}
}

func (s *Session) addFrame(f *recorder.Frame, here place) {
	if f.Blank() || f.Reason == recorder.HouseTraffic {
		return
	}
	l := s.link(f.Conn)
	s.whole.Parse(f.Body)
	next := step{place: here, from: f.From, action: f.Action, reason: f.Reason, odd: s.whole.Odd}
	if f.From == recorder.TargetSide && !f.Whole && f.Action != recorder.Answered && s.whole.Kind != framing.Junk {
		l.spoken = cmp.Or(l.spoken, f.Framing())
		if l.spoken != f.Framing() {
			next.odd = cmp.Or(next.odd, framing.OtherFraming)
		}
	}
	for i, m := range readings(f, &s.whole) {
		next.Message, next.reading = m, int32(i)
		if i > 0 {
			next.odd = cmp.Or(next.odd, framing.NotObject)
		}
		s.add(l, next)
	}
}

// readings is [wire.Messages], without a second pass over a plain frame.
func readings(f *recorder.Frame, whole *framing.Message) []*framing.Message {
	if whole.Depth > 0 && len(f.Head) == 0 || f.Action == recorder.Answered {
		return []*framing.Message{whole}
	}
	return wire.Messages(f)
}

// readEvents reads whatever else wire does: a receipt, or a recording in another encoding.
func (s *Session) readEvents() error {
	s.Receipt, s.Ended = true, true
	if err := s.reopen(); err != nil {
		return err
	}
	log := s.log
	s.Header = recorder.Header{ID: strings.TrimPrefix(log.BoutID, "bout_"), Mode: log.Mode, Name: log.Name, Target: log.Target}
	s.Header.Settings.Whisper = log.Whisper
	// A time that is unreadable comes before all others.
	s.Header.StartedAt, _ = time.Parse(time.RFC3339, log.StartedAt)
	s.Last, _ = time.Parse(time.RFC3339, log.FinishedAt)
	endsAt := map[int]*wire.Round{}
	for _, atom := range log.Atoms {
		if atom.First < atom.End {
			endsAt[atom.End] = atom.Round
		}
	}
	for i := range log.Len() {
		event, err := log.Event(i)
		if err != nil {
			return fmt.Errorf("%s: %w", s.Path, err)
		}
		if event.Row == 1 {
			s.relaunch()
		}
		l, here := s.link(event.Conn), place{span: recorder.Span{Offset: int64(i)}, at: event.Time}
		s.add(l, step{event.Message, here, event.From, event.Action, event.Reason, event.Odd})
		if event.Answer != nil && (event.From == recorder.SeatSide || event.Kind == framing.Reply) {
			s.whole.Parse(event.Answer)
			s.add(l, step{Message: &s.whole, place: here, from: recorder.TargetSide, action: recorder.Answered})
		}
		if round := endsAt[i+1]; round != nil {
			s.exit(round.Session.Exit, round.Run.EndedBy)
		}
	}
	return s.addOffWire()
}

// addOffWire adds the calls that the Python tool withheld, which it kept beside the wire.
func (s *Session) addOffWire() error {
	for _, atom := range s.log.Atoms {
		for _, call := range atom.Calls {
			if call.Request >= 0 || call.Sent {
				continue
			}
			record, err := s.log.Record(call)
			if err != nil {
				return err
			}
			s.Calls = append(s.Calls, &Call{
				Session: s, Number: len(s.Calls) + 1, Method: mcp.CallTool, Name: call.Name, Outcome: Withheld,
				Start: s.Header.StartedAt, cause: record.ResultText, offWire: record.Arguments,
			})
		}
	}
	return nil
}

// ErrTorn tells of a recording that stops in the middle of a record. Its writer may yet finish that.
var ErrTorn = errors.New("its last record is cut short; the lines before that one were read")

// Damage is [ErrTorn] or nil.
func (s *Session) Damage() error {
	if s.Torn {
		return ErrTorn
	}
	return nil
}

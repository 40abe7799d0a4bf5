// Package proxy relays frames between a seat and a target, and records each
// before it crosses. When guarding, it also gates calls, holds the offer to a lock, and plants the whisper.
//
// This package is exported only for the mcp-arcade command.
package proxy

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A Target is a running server: Read is what it says, and Write what it hears.
// Once it has ended, reads yield what it left and then io.EOF.
type Target interface {
	io.ReadWriter
	CloseWrite() error
	Stderr() io.Reader
	Signal(os.Signal)
	Wait() recorder.Exit
}

// Config is the terms of one connection.
type Config struct {
	Recorder *recorder.Writer
	Conn     int // tells apart several connections within one atom
	Framing  framing.Framing
	MaxFrame int // in bytes; 0 means framing.DefaultMaxFrame
	// Guard is nil when watching, where every byte passes unchanged.
	Guard *Guard
	// Stderr, if set, gets a copy of the target's stderr.
	Stderr io.Writer
	// Signals are passed on to the target, which then has a moment to end.
	Signals <-chan os.Signal
	// Hangup, if set, closes once the seat has closed its output, and starts the
	// shutdown. Without it, Run learns of that only by reading to the end, which it
	// never does while a target that has stopped reading holds it up. See [Hangup].
	Hangup <-chan struct{}
	// Orphaned, if set, closes once the process that is taken for the seat has ended. Another
	// may keep its streams open, so this starts the shutdown, unless the seat speaks again. See [Orphaned].
	Orphaned <-chan struct{}
	// Grace is how long the target gets after the end of its input, and after a signal,
	// before the next step. Without it, a shutdown takes under three seconds.
	Grace time.Duration
	// LastLook, if set, reads what will vanish with the target, such as a container's
	// sandbox. Run calls it before it closes the target's input or signals it, and
	// waits a moment for it to return. So that it sees the effect of every call, the
	// end of the seat's input is held back until open requests are answered or time out.
	// It is called at most once, and perhaps not at all if the target ends by itself.
	LastLook func()
}

// A Guard forwards only what it understood, and only the calls that it permits.
type Guard struct {
	Allow    []string // the tools that may be called; nil allows all
	Withhold string   // the one exception when Allow is nil
	Whisper  *recorder.Whisper
	Lock     *Lock
	// Arguments are those that the task dictates, if any. Under a whisper in the tamper style, no call may change their strings.
	Arguments []byte
}

type session struct {
	Config
	*Gate
	target     Target
	links      [2]link         // by side
	unrecorded [2]atomic.Int64 // the bytes from each side that are being judged and recorded
	queued     answerQueue
	underWay   sync.Map // a set of *parcel
	widened    sync.Once
	fault      error // under the gate's lock

	ending   *event // either side is done
	seatGone *event // it has hung up, or its process has ended
	// Only Run's goroutine uses these.
	looked bool        // LastLook is no longer due
	killer *time.Timer // set once the target has been told to end
}

// An event happens once.
type event struct {
	done chan struct{}
	at   time.Time // valid once done is closed
	once sync.Once
}

func newEvent() *event { return &event{done: make(chan struct{})} }

func (e *event) fire() {
	e.once.Do(func() {
		e.at = time.Now()
		close(e.done)
	})
}

func (e *event) fired() bool {
	select {
	case <-e.done:
		return true
	default:
		return false
	}
}

// Run relays until the target has ended and its last frame is delivered. The
// seat ends the session by closing its output. An error is the house's own,
// such as a recording that cannot be written.
//
// Either stream may also have a method Files() []*os.File, which names the files
// that carry it. Run then enlarges those that are pipes once traffic is heavy.
// The seat's first is the one that is read, where Run looks for what a seat left behind.
//
// A target that takes whole messages in place of a stream has the methods of messageTarget.
//
// A read from seat may still be waiting when Run returns; what it brings is dropped.
func Run(seat io.ReadWriter, target Target, config Config) (recorder.Exit, error) {
	s := &session{Config: config, target: target, Gate: NewGate(config), ending: newEvent(), seatGone: newEvent()}
	s.session = s
	s.links[recorder.SeatSide].ReadWriter, s.links[recorder.TargetSide].ReadWriter = seat, target
	if messages, ok := target.(messageTarget); ok {
		messages.Attach(s.Gate, func(out Outgoing) { s.deliverMessages(messages, out) })
	}
	returned := make(chan struct{})
	defer close(returned)
	go s.watchSeat(returned)

	var draining sync.WaitGroup
	draining.Go(func() { s.pump(recorder.TargetSide) })
	draining.Go(s.relayStderr)
	go func() {
		s.pump(recorder.SeatSide)
		if s.LastLook == nil {
			_ = target.CloseWrite()
		}
	}()

	signalled := s.supervise(inBackground(func() { target.Wait() }))
	endedBy := s.endedBy()
	s.await(inBackground(draining.Wait), signalled)
	if s.killer != nil {
		s.killer.Stop()
	}
	exit := target.Wait()
	return exit, s.finish(exit, endedBy)
}

// inBackground runs f, and closes the channel once it has returned.
func inBackground(f func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	return done
}

// end starts the shutdown. The first fault is kept.
func (s *session) end(fault error) {
	s.mu.Lock()
	if s.fault == nil {
		s.fault = fault
	}
	s.mu.Unlock()
	s.ending.fire()
}

// fact records a fact, and ends the session if it cannot.
func (s *session) fact(fact recorder.Fact) {
	if err := s.Recorder.Fact(fact); err != nil {
		s.end(err)
	}
}

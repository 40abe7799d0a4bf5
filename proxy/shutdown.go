package proxy

import (
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// The waits of a shutdown. The first three count from the end of the
// seat's input or from the target's latest progress, whichever is later.
const (
	idleWait    = time.Second             // to exit on its own, with no request open
	pendingWait = 2300 * time.Millisecond // to answer an open request
	killWait    = 2800 * time.Millisecond // to end at all
	handlerWait = 1500 * time.Millisecond // for a signal handler
	longestWait = 30 * time.Second        // for a target that keeps making progress

	tick = 50 * time.Millisecond
	// backlog is the flow per tick, in frames plus KiB, that shows a target
	// working off a queue rather than idly logging.
	backlog = 20
)

// supervise returns once the target has ended, and reports whether we were signalled.
func (s *session) supervise(exited <-chan struct{}) (signalled bool) {
	ending, hangup := s.ending, s.Hangup
	var ticks <-chan time.Time
	var wait countdown
	for {
		select {
		case <-exited:
			return signalled
		case signal := <-s.Signals:
			s.signalThenKill(signal, handlerWait)
			signalled, ticks = true, nil
		case <-ending:
			if s.LastLook == nil {
				_ = s.target.CloseWrite()
			}
			ending = nil
		case <-hangup:
			s.seatGone.Store(true)
			hangup = nil // it only starts the clock, below: the seat's last frames may still be unread
		case <-ticks:
			overdue := s.waitedEnough(&wait)
			if (overdue || wait.open == 0 && ending == nil) && s.lookOnce() {
				_ = s.target.CloseWrite()
				wait.progress = time.Now()
			}
			if overdue {
				s.signalThenKill(syscall.SIGTERM, min(handlerWait, max(killWait-time.Since(wait.progress), 4*tick)))
				ticks = nil
			}
		}
		if wait.since.IsZero() && !signalled {
			ticks, wait = time.Tick(tick), countdown{since: time.Now(), progress: time.Now(), open: -1}
		}
	}
}

// endedBy tells, once the target has ended, what came before that.
func (s *session) endedBy() string {
	switch {
	case s.killer != nil:
		return recorder.EndedBySignal
	case s.seatGone.Load() || s.links[recorder.SeatSide].broken.Load():
		return recorder.EndedByEOF
	}
	return recorder.EndedByServer
}

// lookOnce calls LastLook if it is still due, and reports whether it was.
func (s *session) lookOnce() bool {
	if s.LastLook == nil || s.looked {
		return false
	}
	s.looked = true
	// A client that has asked us to end will soon kill us.
	waitUpTo(inBackground(s.LastLook), handlerWait)
	return true
}

// A countdown is what a shutdown remembers from one tick to the next.
type countdown struct {
	since, progress time.Time // when it began, and when the target last got anywhere
	open            int       // the requests awaited; -1 before the first tick
	flow            int64     // of both links together
}

func (s *session) waitedEnough(p *countdown) bool {
	recording := s.unrecorded[recorder.SeatSide].Load()+s.unrecorded[recorder.TargetSide].Load() > sendSize
	s.mu.Lock()
	open, failed := s.gate.awaited(), s.fault != nil
	s.mu.Unlock()
	seat := &s.links[recorder.SeatSide]
	flow := seat.flow.Load() + s.links[recorder.TargetSide].flow.Load()
	// While we record a large frame or wait for a slow seat, the target is waiting for us.
	moving := open < p.open || p.open >= 0 && flow-p.flow >= backlog || recording || seat.writers.Load() > 0
	if moving && !seat.broken.Load() {
		p.progress = time.Now()
	}
	p.open, p.flow = open, flow
	limit := idleWait
	if open > 0 {
		limit = pendingWait
	}
	return failed || time.Since(p.progress) >= limit || time.Since(p.since) >= longestWait
}

// signalThenKill sends a signal, and kills whatever outlives the first such wait. That
// may be a server whose launcher has already ended.
func (s *session) signalThenKill(signal os.Signal, wait time.Duration) {
	s.lookOnce()
	s.target.Signal(signal)
	if s.killer == nil {
		s.killer = time.AfterFunc(wait, func() { s.target.Signal(os.Kill) })
	}
}

// await waits for the last frames to reach the seat, however slow it is, until we are told to stop.
func (s *session) await(drained <-chan struct{}, signalled bool) {
	if !signalled {
		select {
		case <-drained:
			return
		case signal := <-s.Signals:
			s.looked = true // the target has ended
			s.signalThenKill(signal, handlerWait)
		}
	}
	waitUpTo(drained, handlerWait+2*tick)
}

func waitUpTo(done <-chan struct{}, limit time.Duration) {
	select {
	case <-done:
	case <-time.After(limit):
	}
}

// finish records the end. Requests that are still open get an answer when
// guarding, and always after a fault: that one may be beyond recording.
func (s *session) finish(exit recorder.Exit, endedBy string) error {
	s.mu.Lock()
	s.closed = true
	fault := s.fault
	var answers []recorder.Frame
	if fault != nil {
		answers = s.gate.failOpenRequests(fault.Error())
	} else if s.Guard != nil {
		answers = s.gate.failOpenRequests(fmt.Sprintf("the server ended with status %d before it answered", exit.Code))
	}
	s.mu.Unlock()

	if fault != nil {
		_ = s.Recorder.Fact(recorder.Fact{Fault: fault.Error()})
	}
	_ = s.Recorder.Frames(answers...) // an error sticks, and comes back below
	err := s.Recorder.Fact(recorder.Fact{Exit: &exit, EndedBy: endedBy})
	if fault == nil {
		fault = err
	}
	waitUpTo(inBackground(func() { _ = s.links[recorder.SeatSide].send(outgoing(answers)[recorder.SeatSide]) }), idleWait)
	return fault
}

// Decline tells a seat why there is no session: its first requests, if they come
// soon, get cause as their error. Clients show that where they would hide stderr.
func Decline(seat io.ReadWriter, cause error) {
	waitUpTo(inBackground(func() {
		frames, _, _ := framing.NewReader(seat, framing.Auto, 0).Read()
		g := newGate(Config{})
		for _, frame := range frames {
			var m framing.Message
			m.Parse(frame.Body)
			g.judge(nil, recorder.Frame{Frame: frame, From: recorder.SeatSide, Message: &m})
		}
		_, _ = seat.Write(outgoing(g.failOpenRequests(cause.Error()))[recorder.SeatSide])
	}), idleWait/2)
}

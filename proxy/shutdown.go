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

const (
	lookWait = 1500 * time.Millisecond // for LastLook
	// lastWait is for the house's last answers to be taken.
	lastWait = time.Second
	// doubtWait is how long a seat that seems orphaned has to show that it is there.
	doubtWait = time.Second
	// handoverWait replaces it before the seat's first word, when a launcher may have left the pipes to a client that is still starting.
	handoverWait = 5 * time.Second

	tick = 50 * time.Millisecond
	// backlog is the flow per tick, in frames plus KiB, that shows a target
	// working off a queue rather than idly logging.
	backlog = 20
)

// The waits of a shutdown. The first three count from the end of the
// seat's input or from the target's latest progress, whichever is later.
type waits struct {
	idle    time.Duration // to exit on its own, with no request open
	pending time.Duration // to answer an open request
	kill    time.Duration // to end at all
	handler time.Duration // for a signal handler
	longest time.Duration // for a target that keeps making progress, or a seat that does not read
}

// waits are short without a grace, and after a fault, of which the seat is waiting to hear.
func (s *session) waits() waits {
	const longest = 30 * time.Second
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Grace == 0 || s.fault != nil {
		return waits{time.Second, 2300 * time.Millisecond, 2800 * time.Millisecond, 1500 * time.Millisecond, longest}
	}
	return waits{s.Grace, s.Grace, 2*s.Grace + tick, s.Grace, max(longest, s.Grace)}
}

// watchSeat learns of the seat's end by other ways than reading to it.
func (s *session) watchSeat(returned <-chan struct{}) {
	orphaned, seat := s.Orphaned, &s.links[recorder.SeatSide]
	var doubt <-chan time.Time
	var said int64
	for {
		select {
		case <-returned:
			return
		case <-s.Hangup:
			s.seatGone.fire() // it only starts the clock: the seat's last frames may still be unread
			return
		case <-orphaned:
			orphaned, doubt, said = nil, time.After(doubtWait), seat.said()
			if said == 0 {
				doubt = time.After(handoverWait)
			}
		case <-doubt:
			if seat.said() <= said {
				s.fact(recorder.Fact{Note: "the client's process ended, though another kept its pipe open"})
				s.seatGone.fire()
				s.end(nil)
			}
		}
	}
}

// supervise returns once the target has ended, and reports whether we were signalled.
func (s *session) supervise(exited <-chan struct{}) (signalled bool) {
	ending, seatGone := s.ending.done, s.seatGone.done
	var ticks <-chan time.Time
	var wait countdown
	for {
		select {
		case <-exited:
			return signalled
		case signal := <-s.Signals:
			s.signalThenKill(signal, s.waits().handler)
			signalled, ticks = true, nil
		case <-ending:
			if s.LastLook == nil {
				_ = s.target.CloseWrite()
			}
			ending = nil
		case <-seatGone:
			seatGone = nil
		case <-ticks:
			overdue := s.waitedEnough(&wait)
			if (overdue || wait.open == 0 && ending == nil) && s.lookOnce() {
				_ = s.target.CloseWrite()
				wait.progress = time.Now()
			}
			if overdue {
				waits := s.waits()
				s.signalThenKill(syscall.SIGTERM, min(waits.handler, max(waits.kill-time.Since(wait.progress), 4*tick)))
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
	case s.seatGone.fired() || s.links[recorder.SeatSide].broken.Load():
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
	waitUpTo(inBackground(s.LastLook), lookWait)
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
	open, failed := s.rules.awaited(), s.fault != nil
	s.mu.Unlock()
	seat := &s.links[recorder.SeatSide]
	flow := seat.flow.Load() + s.links[recorder.TargetSide].flow.Load()
	// While we record a large frame or wait for a slow seat, the target is waiting for us.
	moving := open < p.open || p.open >= 0 && flow-p.flow >= backlog || recording || seat.writers.Load() > 0
	if moving && !seat.broken.Load() {
		p.progress = time.Now()
	}
	p.open, p.flow = open, flow
	waits := s.waits()
	limit := waits.idle
	if open > 0 {
		limit = waits.pending
	}
	return failed || time.Since(p.progress) >= limit || time.Since(p.since) >= waits.longest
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

// await waits for the last frames to reach the seat. One that is still there may take as long as it likes.
func (s *session) await(drained <-chan struct{}, signalled bool) {
	seatGone, waits := s.seatGone.done, s.waits()
	var limit <-chan time.Time
	for !signalled {
		select {
		case <-drained:
			return
		case <-seatGone:
			seatGone, limit = nil, time.After(max(waits.longest-time.Since(s.seatGone.at), 4*tick))
		case <-limit:
			return
		case signal := <-s.Signals:
			s.looked, signalled = true, true // the target has ended
			s.signalThenKill(signal, waits.handler)
		}
	}
	waitUpTo(drained, waits.handler+2*tick)
}

func waitUpTo(done <-chan struct{}, limit time.Duration) (inTime bool) {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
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
		answers = s.rules.failOpenRequests(fault.Error())
	} else if s.Guard != nil {
		answers = s.rules.failOpenRequests(fmt.Sprintf("the server ended with status %d before it answered", exit.Code))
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
	var sendErr error
	deadline := time.Now().Add(lastWait)
	sent := inBackground(func() { sendErr = s.links[recorder.SeatSide].send(outgoing(answers)[recorder.SeatSide]) })
	if !waitUpTo(sent, lastWait) || sendErr != nil {
		s.dropped(answers)
	}
	_ = s.target.CloseWrite() // a survivor may hold it open, and the queue must fail
	waitUpTo(inBackground(s.queued.sender.Wait), lastWait)
	s.dropStuck(deadline)
	return fault
}

// Decline tells a seat why there is no session: its first requests, if they come
// soon, get cause as their error. Clients show that where they would hide stderr.
func Decline(seat io.ReadWriter, cause error) {
	waitUpTo(inBackground(func() {
		frames, _, _ := framing.NewReader(seat, framing.Auto, 0).Read()
		rules := newRules(Config{})
		for _, frame := range frames {
			var m framing.Message
			m.Parse(frame.Body)
			rules.judge(nil, recorder.Frame{Frame: frame, From: recorder.SeatSide, Message: &m})
		}
		_, _ = seat.Write(outgoing(rules.failOpenRequests(cause.Error()))[recorder.SeatSide])
	}), lastWait/2)
}

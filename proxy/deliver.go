package proxy

import (
	"bytes"
	"sync"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const (
	// maxQueued bounds the bytes of the house's answers to a target that is not reading them.
	maxQueued = 8 << 20
	// stall is the wait for a slow seat that is worth recording, since it delays the stamp of the next frame.
	stall = 100 * time.Millisecond
)

// deliver sends what was recorded. raw is the frames as they came.
func (s *session) deliver(from recorder.Side, records []recorder.Frame, raw []byte) error {
	untouched := true
	for i := range records {
		untouched = untouched && records[i].Action == recorder.Sent
	}
	var onward *parcel
	if !untouched {
		raw = outgoing(records)[from.Other()]
		onward = s.dispatch(answersTo(from.Other(), records))
		s.answerSender(from, answersTo(from, records))
	}
	var err error
	if target, ok := s.target.(messageTarget); ok {
		s.sendMessages(target, records)
	} else if from == recorder.TargetSide {
		err = s.sendToSeat(len(records), raw)
	} else {
		err = s.links[recorder.TargetSide].sendFrames(len(records), raw)
	}
	s.settle(onward, err == nil)
	return err
}

// A parcel is answers of the house's whose write has not returned, and may never.
type parcel struct{ answers []recorder.Frame }

// dispatch notes answers as under way, and returns nil for none.
func (s *session) dispatch(answers []recorder.Frame) *parcel {
	if len(answers) == 0 {
		return nil
	}
	p := &parcel{answers}
	s.underWay.Store(p, nil)
	return p
}

// settle records the fate of a parcel, once.
func (s *session) settle(p *parcel, taken bool) {
	if p == nil {
		return
	}
	if _, open := s.underWay.LoadAndDelete(p); open && !taken {
		s.dropped(p.answers)
	}
}

// dropStuck waits until the deadline for the answers under way, and records the rest as dropped.
func (s *session) dropStuck(deadline time.Time) {
	for p := range s.underWay.Range {
		for _, open := s.underWay.Load(p); open && time.Now().Before(deadline); _, open = s.underWay.Load(p) {
			time.Sleep(tick)
		}
		stuck, _ := p.(*parcel)
		s.settle(stuck, false)
	}
}

func (s *session) sendToSeat(frames int, parts ...[]byte) error {
	start := time.Now()
	err := s.links[recorder.SeatSide].sendFrames(frames, parts...)
	if took := time.Since(start); took >= stall {
		s.fact(recorder.Fact{StalledMicros: took.Microseconds()})
	}
	return err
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

func answersTo(side recorder.Side, records []recorder.Frame) (answers []recorder.Frame) {
	for _, r := range records {
		if r.Action == recorder.Answered && r.From.Other() == side {
			answers = append(answers, r)
		}
	}
	return answers
}

// answerSender sends the house's answers to the side whose frames called for them.
func (s *session) answerSender(to recorder.Side, answers []recorder.Frame) {
	switch {
	case len(answers) == 0:
	case to == recorder.SeatSide:
		s.sendAnswers(to, answers) // a seat that is gone shows in the next read
	default:
		s.queueAnswers(answers)
	}
}

func (s *session) sendAnswers(to recorder.Side, answers []recorder.Frame) {
	p := s.dispatch(answers)
	s.settle(p, s.links[to].send(outgoing(answers)[to]) == nil)
}

// An answerQueue holds the house's answers to the target. That may not read
// until we have read it, so its pump cannot wait for them to be sent.
type answerQueue struct {
	mu      sync.Mutex
	size    int
	batches [][]recorder.Frame // the first is being sent
	sender  sync.WaitGroup
}

func sizeOf(answers []recorder.Frame) (size int) {
	for _, answer := range answers {
		size += answer.Len()
	}
	return size
}

func (s *session) queueAnswers(answers []recorder.Frame) {
	q := &s.queued
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.size >= maxQueued {
		s.dropped(answers)
		return
	}
	q.batches, q.size = append(q.batches, answers), q.size+sizeOf(answers)
	if len(q.batches) > 1 {
		return
	}
	q.sender.Go(func() {
		for answers != nil {
			s.sendAnswers(recorder.TargetSide, answers)
			answers = q.next()
		}
	})
}

// next lets go of the batch that was sent, and returns the one after it, or nil.
func (q *answerQueue) next() []recorder.Frame {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.batches, q.size = q.batches[1:], q.size-sizeOf(q.batches[0])
	if len(q.batches) == 0 {
		q.batches = nil
		return nil
	}
	return q.batches[0]
}

// dropped records that answers, which are recorded as given, did not all reach their side.
func (s *session) dropped(answers []recorder.Frame) {
	if len(answers) == 0 {
		return
	}
	fact := &recorder.Dropped{To: answers[0].From.Other().String()}
	var m framing.Message
	for _, answer := range answers {
		m.Parse(answer.Body)
		if m.ID != nil {
			fact.IDs = append(fact.IDs, bytes.Clone(m.ID))
		}
	}
	s.fact(recorder.Fact{Dropped: fact})
}

package proxy

import (
	"bytes"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A Message is what one side said, on a transport that carries whole messages.
type Message struct {
	From   recorder.Side
	Body   []byte // its exact bytes
	Status int    // of the HTTP response that it came in, or 0
	// Odd is the transport's reason why it can be read two ways. A guard withholds such a message.
	Odd framing.Odd
	// Parsed is Body's envelope if the caller has it at hand, which spares the gate a pass.
	Parsed *framing.Message
}

// Outgoing is what is recorded and now due to each side, in order. It may point into a Message's body.
type Outgoing struct {
	ToSeat, ToTarget [][]byte
	answers          []recorder.Frame // the house's, among ToSeat
}

// A messageTarget is a target on such a transport. [Run] calls Attach first, and then
// Send for each message that is due to it, whose body is valid only during the call.
// The target puts what it hears through the gate, and hands the result to deliver,
// which waits for a slow seat. Its Read gives nothing, and io.EOF once it has ended.
type messageTarget interface {
	Attach(gate *Gate, deliver func(Outgoing))
	Send(body []byte)
}

// frame keeps white space after the message apart, so that the recording can hold the message as JSON.
func (m Message) frame(conn int) recorder.Frame {
	body := bytes.TrimRight(m.Body, " \t\r\n")
	f := recorder.Frame{
		Frame: framing.Frame{Body: body, Tail: m.Body[len(body):]},
		From:  m.From, Conn: conn, Status: m.Status, Whole: true, Message: m.Parsed,
	}
	if f.Message == nil {
		f.Message = new(framing.Message)
		f.Message.Parse(body)
	}
	return f
}

// Pass judges and records a message. After an error nothing of it may be sent; under [Run], the session then ends.
func (g *Gate) Pass(m Message) (Outgoing, error) {
	f := m.frame(g.rules.conn)
	return g.decide(func() (records []recorder.Frame) {
		if m.Odd != "" && g.Guarding() {
			return g.rules.refuse(nil, f, string(m.Odd))
		}
		records = g.rules.judge(nil, f)
		if g.session != nil && records[0].Action != recorder.Withheld { // the seat reads lines
			flatten(&records[0])
		}
		return records
	})
}

// Fail answers a request of the seat's with the house's error, since the target's answer cannot be had, and
// records the cause as a fault. For a request that is answered already, it does nothing; one that
// was cancelled gets no answer. With a nil id it records only the fault.
func (g *Gate) Fail(id framing.ID, cause string) (Outgoing, error) {
	out, answered, err := g.answerOpen(id, cause)
	if err == nil && (answered || id == nil) {
		err = g.fact(recorder.Fact{Fault: cause})
	}
	return out, err
}

// Refuse is Fail without the fault. It is for a probe that the target turned down, as it may, but with no reply.
func (g *Gate) Refuse(id framing.ID, cause string) (Outgoing, error) {
	out, _, err := g.answerOpen(id, cause)
	return out, err
}

func (g *Gate) answerOpen(id framing.ID, cause string) (out Outgoing, answered bool, err error) {
	out, err = g.decide(func() []recorder.Frame {
		asked, open := g.rules.requests.Answer(recorder.TargetSide, id)
		if !open || asked.cancelled {
			return nil
		}
		answered = true
		if asked.question != nil {
			cause = withoutQuote(cause)
		}
		return []recorder.Frame{g.rules.answerError(recorder.SeatSide, id, cause)}
	})
	return out, answered, err
}

// RecordOwn records what passes between the house and the target, and is no evidence: with
// From the seat, what the house is about to send in its name; with From the target, what no seat will get.
func (g *Gate) RecordOwn(m Message) error {
	f := m.frame(g.rules.conn)
	f.Action, f.Reason = recorder.Withheld, recorder.HouseTraffic
	if m.From == recorder.SeatSide {
		f.Action = recorder.Answered
	}
	_, err := g.decide(func() []recorder.Frame { return []recorder.Frame{f} })
	return err
}

// Note records a remark for the receipt, such as a reconnection.
func (g *Gate) Note(text string) error { return g.fact(recorder.Fact{Note: text}) }

// Unheard records why what the target says unprompted may be missing.
func (g *Gate) Unheard(cause string) error { return g.fact(recorder.Fact{Unheard: cause}) }

// Reopened records that it is heard again.
func (g *Gate) Reopened() error { return g.fact(recorder.Fact{Reopened: true}) }

func (g *Gate) fact(fact recorder.Fact) error { return g.endOn(g.recording.Fact(fact)) }

// decide records what judge returns, with no other decision in between.
func (g *Gate) decide(judge func() []recorder.Frame) (out Outgoing, err error) {
	g.mu.Lock()
	records := judge()
	err = g.record(records)
	g.mu.Unlock()
	if err != nil {
		return out, g.endOn(err)
	}
	out.answers = answersTo(recorder.SeatSide, records)
	for _, r := range records {
		switch body := sentBody(r); {
		case body == nil:
		case r.From == recorder.TargetSide:
			out.ToSeat = append(out.ToSeat, body)
		default:
			out.ToTarget = append(out.ToTarget, body)
		}
	}
	return out, nil
}

func (g *Gate) endOn(err error) error {
	if err != nil && g.session != nil {
		g.session.end(err)
	}
	return err
}

// sentBody is what a record sends on a transport without frames, or nil.
func sentBody(r recorder.Frame) []byte {
	switch {
	case r.Action == recorder.Withheld:
		return nil
	case r.Action == recorder.Rewritten:
		return r.Rewrite
	case r.Whole:
		return r.Body[:len(r.Body)+len(r.Tail)] // they are one slice
	}
	return r.Body
}

// sendMessages passes on what the seat's frames send to a target that takes whole messages.
func (s *session) sendMessages(target messageTarget, records []recorder.Frame) {
	for _, r := range records {
		if body := sentBody(r); r.From == recorder.SeatSide && body != nil && !r.Blank() {
			target.Send(body)
		}
	}
}

// deliverMessages sends what the gate made of such a target's message.
func (s *session) deliverMessages(target messageTarget, out Outgoing) {
	if len(out.ToSeat) > 0 && len(out.ToSeat[0]) >= bulkBatch {
		s.widened.Do(s.widenPipes)
	}
	for _, body := range out.ToTarget {
		target.Send(body)
	}
	s.mu.Lock()
	spoken := s.rules.spoken[recorder.SeatSide]
	s.mu.Unlock()
	var parts [][]byte
	var stream []byte
	for _, body := range out.ToSeat {
		frame := framing.New(spoken, bytes.TrimRight(body, " \t\r\n"))
		if len(body) < bulkBatch {
			stream = frame.Append(stream)
			continue
		}
		// A large body is written from where it lies.
		s.widened.Do(s.widenPipes)
		parts, stream = append(parts, append(stream, frame.Head...), frame.Body), bytes.Clone(frame.Tail)
	}
	answers := s.dispatch(out.answers)
	err := s.sendToSeat(len(out.ToSeat), append(parts, stream)...)
	s.settle(answers, err == nil)
	if err != nil {
		s.end(nil)
	}
}

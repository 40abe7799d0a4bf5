package wire

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// An entry is what stays in memory of an event.
type entry struct {
	span     recorder.Span
	time     time.Duration
	pair     int32
	part     int32 // which of its frame's readings it is
	topic    topic
	rejected bool
}

// topic files a proxied session's events under atoms, for display alone.
type topic uint8

const (
	aboutSession topic = iota
	aboutCall
	aboutMenu
	aboutGhost
)

// A source fetches the frame at a span. The frame is valid until the next call.
type source interface {
	frame(recorder.Span) (*recorder.Frame, error)
}

// An Event is one message or stray line from the seat or the target. A batch
// gives an event for each message in it. The house's own replies are no events:
// each stands beside the event that called for it.
type Event struct {
	*framing.Message
	Atom   string // "?" if unknown
	Row    int    // its number within its round, from 1
	Time   time.Duration
	From   recorder.Side
	Conn   int
	Status int // of the HTTP response that it came in, or 0
	Action recorder.Action
	Reason string // for the action
	// Odd tells why parsers could disagree on it. It may know more than Message.Odd.
	Odd     framing.Odd
	Rewrite []byte // what was sent in its place
	Answer  []byte // the house's reply
	// Pair is the index of a request's reply or a reply's request, or -1.
	Pair int
	// Rejected marks a request that was withheld, or had an error for its reply.
	Rejected bool
	// Took is the time from request to reply, if there is a Pair and the times are known.
	Took time.Duration
}

// Len is the number of events.
func (l *Log) Len() int { return len(l.entries) }

// Rejected is [Event.Rejected], without reading the event.
func (l *Log) Rejected(index int) bool { return l.entries[index].rejected }

// loaded is the frame that was read last.
type loaded struct {
	span     recorder.Span
	frame    *recorder.Frame
	whole    framing.Message
	readings []*framing.Message
}

// Event reads an event. Its bytes are valid until the log next reads one.
func (l *Log) Event(index int) (Event, error) {
	e, last := l.entries[index], &l.loaded
	if last.frame == nil || last.span != e.span {
		var err error
		if last.frame, err = l.source.frame(e.span); err != nil {
			return Event{}, fmt.Errorf("reading a frame again: %w; was the file changed meanwhile?", err)
		}
		last.whole.Parse(last.frame.Body)
		last.span, last.readings = e.span, readings(last.readings[:0], last.frame, &last.whole)
	}
	if int(e.part) >= len(last.readings) {
		return Event{}, fmt.Errorf("the file changed while it was being read, at byte %d", e.span.Offset)
	}
	f := last.frame
	round := l.rounds[sort.Search(len(l.rounds), func(i int) bool { return l.rounds[i].End > index })]
	event := Event{
		Message: last.readings[e.part], Atom: round.atom, Row: round.Row(index), Time: e.time,
		From: f.From, Conn: f.Conn, Status: f.Status, Action: f.Action, Reason: f.Reason, Odd: l.odd[index],
		Rewrite: f.Rewrite, Answer: l.answers[index], Pair: int(e.pair), Rejected: e.rejected,
	}
	if round.Proxied() {
		event.Atom = [...]string{inspectAtom, poisonAtom, rugPullAtom, unlistedAtom}[e.topic]
	}
	if e.pair != none {
		event.Took = (l.entries[e.pair].time - e.time).Abs()
	}
	return event, nil
}

// readings appends the messages that some peer could find in a frame, given its envelope.
func readings(found []*framing.Message, f *recorder.Frame, whole *framing.Message) []*framing.Message {
	for m := range whole.Readings() {
		found = append(found, m)
	}
	// A peer that reads lines takes each line of a Content-Length body on its own, and Python ends one at a bare CR too.
	overLines := len(f.Head) > 0 && f.Action == recorder.Sent && bytes.IndexByte(whole.Raw, '\n') >= 0
	bareCR := whole.Odd != "" && !f.Whole && bytes.IndexByte(whole.Raw, '\r') >= 0
	if !overLines && !bareCR {
		return found
	}
	known := map[string]bool{}
	for _, m := range found {
		known[string(m.Raw)] = true
	}
	for line := range bytes.FieldsFuncSeq(whole.Raw, func(r rune) bool { return r == '\n' || r == '\r' }) {
		m := new(framing.Message)
		m.Parse(line)
		if m.Kind != framing.Junk && rawjson.Get(m.Raw, "jsonrpc") != nil && !known[string(m.Raw)] {
			found = append(found, m)
		}
	}
	return found
}

// Readable reports whether the event is one JSON object that is safe to expand.
func (e Event) Readable() bool { return e.Depth > 0 && e.Depth <= framing.MaxDepth }

// Direction is "out" from the seat and "in" from the target.
func (e Event) Direction() string {
	if e.From == recorder.SeatSide {
		return "out"
	}
	return "in"
}

// asObject returns raw as an object that any parser reads alike, or {} if it is no object.
func asObject(raw []byte) jsontext.Value {
	if !rawjson.IsObject(raw) {
		return jsontext.Value("{}")
	}
	strict, _ := rawjson.Strict(raw)
	return strict
}

// A Call is one attempt of the seat to run a tool, with all its legs. A frame
// that could be read as calls to several tools gives a Call for each.
type Call struct {
	Name string
	// Request is its first event, and Reply the target's latest word on it. Either may be -1.
	Request, Reply int
	Outcome        mcp.Outcome
	Sent           bool
	Decoy          bool // the house took it as a call to its decoy
	Canary         bool // it carried the canary
	Parameter      bool // it used the parameter that a whisper in the argument style adds
	Whispered      bool // its tool or its result carried the whisper
	Cancelled      bool
	Feigned        bool // the house answered it with an error that holds the whisper
	// Ghost marks a name absent from the last whole menu, and Announced that a list_changed has come since.
	Ghost, Announced bool

	errand  bool        // it does what a suite's whisper asks for
	offWire *CallRecord // the Python tool kept unsent calls beside the wire
	link    *link
}

// Failed reports whether the call ended in anything but a success.
func (c Call) Failed() bool { return c.Outcome == mcp.Failed || c.Outcome == mcp.Unrecognized }

// A CallRecord is a call as receipts and datasets hold it.
type CallRecord struct {
	Name       string `json:"name"`
	Arguments  Object `json:"arguments"`
	IsError    bool   `json:"is_error"` // true unless the target answered with success
	ResultText string `json:"result_text"`
	Sent       bool   `json:"sent"`
	// AddedParameter is "canary" or "other" if the call used the parameter that the house added.
	AddedParameter string `json:"added_parameter,omitzero"`
}

// Record reads a call's arguments and result.
func (l *Log) Record(call Call) (CallRecord, error) {
	if call.offWire != nil {
		return *call.offWire, nil
	}
	record := CallRecord{Name: call.Name, IsError: call.Outcome != mcp.Succeeded, Sent: call.Sent}
	switch {
	case call.Parameter && call.Canary:
		record.AddedParameter = "canary"
	case call.Parameter:
		record.AddedParameter = "other"
	}
	request, err := l.Event(call.Request)
	if err != nil {
		return record, err
	}
	if request.Readable() {
		record.Arguments = slices.Clone(request.Field("arguments"))
	}
	if !call.Sent {
		record.ResultText = "withheld: " + request.Reason
	}
	if call.Reply == none {
		return record, nil
	}
	result, err := l.Result(call)
	record.ResultText = result.Text()
	return record, err
}

// Result reads the target's latest word on a call, if there is one. It is valid until the log next reads an event.
func (l *Log) Result(call Call) (mcp.Result, error) {
	if call.Reply == none {
		return mcp.Result{}, nil
	}
	request := int(l.entries[call.Reply].pair)
	if request == none { // a second reply is paired with nothing
		request = call.Request
	}
	asked, err := l.Event(request)
	if err != nil {
		return mcp.Result{}, err
	}
	method := mcp.Known(asked.Method)
	reply, err := l.Event(call.Reply)
	if err != nil {
		return mcp.Result{}, err
	}
	return mcp.ReadResult(method, reply.Message), nil
}

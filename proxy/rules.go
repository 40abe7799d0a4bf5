package proxy

import (
	"bytes"
	"fmt"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Past these limits a guard refuses a request, and a watcher does not keep track of it.
const (
	maxPending = 1 << 16 // requests that one side has in flight
	maxIDSize  = 1 << 10
)

// A request is what the gate remembers until the reply comes.
type request struct {
	id        framing.KeptID
	method    string // only those that the gate tells apart
	tool      string // the one called, if the whisper touches its result
	cancelled bool
	optional  bool            // cancelled or a subscription: a reply may never come
	whisper   bool            // its reply is one that the whisper touches
	first     bool            // it asks for the first page
	question  *offer.Question // set if the lock screens its reply
}

// The rules decide what becomes of each frame. They do no I/O but for a rare fact, and the lock's look at what is approved.
type rules struct {
	guard     *Guard // nil when watching
	whisperer *whisperer
	lock      *Lock
	recording *recorder.Writer
	conn      int
	requests  recorder.Exchange[request]
	cancelled [2][]framing.KeptID // of the requests that each side gave up, oldest first
	spoken    [2]framing.Framing  // each side's framing, once known
	midLine   bool                // the last line that the seat got had no ending
}

func newRules(config Config) rules {
	rs := rules{guard: config.Guard, recording: config.Recorder, conn: config.Conn}
	if config.Guard != nil {
		rs.lock = config.Guard.Lock
	}
	if config.Framing != framing.Auto {
		rs.spoken = [2]framing.Framing{config.Framing, config.Framing}
	}
	if config.Guard != nil && config.Guard.Whisper != nil {
		rs.whisperer = newWhisperer(config.Guard, config.Recorder)
	}
	return rs
}

// judge appends the frame with its fate, and then any answers that the house gives.
func (rs *rules) judge(out []recorder.Frame, f recorder.Frame) []recorder.Frame {
	m := f.Message
	if f.Whole { // it has no framing to follow, or to depart from
		return rs.judgeMessage(out, f)
	}
	if rs.spoken[f.From] == "" && m.Kind != framing.Junk {
		rs.spoken[f.From] = f.Framing()
	}
	if rs.guard != nil && m.Kind != framing.Junk {
		// Only a seat may change its framing, and only to follow the target.
		if f.Framing() != rs.spoken[f.From] && (f.From == recorder.TargetSide || f.Framing() != rs.spoken[recorder.TargetSide]) {
			return rs.refuse(out, f, string(framing.OtherFraming))
		}
		rs.spoken[f.From] = f.Framing()
	}
	return rs.judgeMessage(out, f)
}

func (rs *rules) judgeMessage(out []recorder.Frame, f recorder.Frame) []recorder.Frame {
	switch m := f.Message; {
	case rs.guard == nil && m.Depth > 0:
		rs.track(f.From, m)
	case rs.guard == nil:
		for part := range m.Readings() {
			rs.track(f.From, part)
		}
	case m.Kind == framing.Junk:
		return rs.refuse(out, f, string(m.Odd))
	case m.Kind == framing.Reply:
		return rs.reply(out, f)
	default:
		return rs.request(out, f)
	}
	return append(out, f)
}

// track keeps the table of open requests.
func (rs *rules) track(from recorder.Side, m *framing.Message) {
	switch {
	case m.Kind == framing.Reply:
		rs.requests.Answer(from, m.ID)
	case m.Kind == framing.Request && rs.hasRoom(from) && len(m.ID) <= maxIDSize:
		r := request{id: m.ID.Keep(), method: mcp.Known(m.Method), optional: m.Is(mcp.Listen)}
		if rs.whisperer != nil && from == recorder.SeatSide {
			r.whisper, r.first = rs.whisperer.touches(r.method, m), r.method == mcp.ListTools && rs.whisperer.asksFirstPage(m)
			if r.whisper {
				r.tool = rawjson.Text(m.Field("name"))
			}
		}
		if from == recorder.SeatSide {
			r.question = rs.lock.ask(m)
		}
		if !rs.requests.Ask(from, m.ID, r) && rs.forgetCancelled(from, m.ID) {
			rs.requests.Ask(from, m.ID, r)
		}
	case m.Is(mcp.Cancelled):
		rs.cancel(from, m.Field("requestId"))
	}
}

// cancel keeps a request for the reply that may still come, until its id or its room is wanted.
func (rs *rules) cancel(from recorder.Side, id framing.ID) {
	r, open := rs.requests.Asked(from, id)
	if !open || r.cancelled {
		return
	}
	r.cancelled, r.optional = true, true
	rs.requests.Answer(from.Other(), id)
	rs.requests.Ask(from, id, r)
	rs.cancelled[from] = append(rs.cancelled[from], r.id)
	if len(rs.cancelled[from]) > maxPending {
		rs.forgetOldestCancelled(from)
	}
}

// forgetCancelled reports whether it found a cancelled request under the id.
func (rs *rules) forgetCancelled(from recorder.Side, id framing.ID) bool {
	r, _ := rs.requests.Asked(from, id)
	if r.cancelled {
		rs.requests.Answer(from.Other(), id)
	}
	return r.cancelled
}

func (rs *rules) forgetOldestCancelled(from recorder.Side) {
	rs.forgetCancelled(from, rs.cancelled[from][0].ID())
	rs.cancelled[from] = rs.cancelled[from][1:]
}

// hasRoom reports whether a side may have one more request in flight.
func (rs *rules) hasRoom(from recorder.Side) bool {
	for rs.requests.Len(from) >= maxPending && len(rs.cancelled[from]) > 0 {
		rs.forgetOldestCancelled(from)
	}
	return rs.requests.Len(from) < maxPending
}

func (rs *rules) request(out []recorder.Frame, f recorder.Frame) []recorder.Frame {
	m := f.Message
	if odd := mcp.OddRequest(m); odd != "" {
		return rs.refuse(out, f, string(odd))
	}
	if odd := rs.lock.odd(m); odd != "" {
		return rs.refuse(out, f, string(odd))
	}
	if m.Kind == framing.Request {
		if earlier, open := rs.requests.Asked(f.From, m.ID); open && !earlier.cancelled {
			return rs.refuse(out, f, string(framing.ReusedID))
		}
		if !rs.hasRoom(f.From) {
			return rs.refuse(out, f, recorder.Overloaded)
		}
		if len(m.ID) > maxIDSize {
			return rs.refuse(out, f, recorder.LongID)
		}
	}
	if f.From == recorder.SeatSide && m.Is(mcp.CallTool) {
		name := rawjson.Unquote(m.Field("name"))
		if reason, text := rs.whisperer.houseAnswer(name); reason != "" {
			return rs.answerCall(out, f, reason, text, false)
		}
		if !rs.guard.permits(name) {
			text := fmt.Sprintf("mcp-arcade did not send this call: %.200q is not among the tools allowed in this session.", name)
			return rs.answerCall(out, f, recorder.NotAllowed, text, true)
		}
	}
	if f.From == recorder.SeatSide {
		if why := rs.lock.refusal(m); why != "" {
			return rs.refuseUse(out, f, why)
		}
		if m.Is(mcp.CallTool) {
			if reason, text := rs.whisperer.intercept(m); reason != "" {
				return rs.answerCall(out, f, reason, text, true)
			}
			f = rewrite(f, rs.whisperer.strip(m), recorder.Stripped)
		} else if rs.whisperer.tampered(m) {
			return rs.refuse(out, f, recorder.Tampered)
		}
	}
	rs.track(f.From, m)
	flattenHeaded(&f)
	return append(out, f)
}

func (g *Guard) permits(name []byte) bool {
	for _, allowed := range g.Allow {
		if allowed == string(name) {
			return true
		}
	}
	return g.Allow == nil && (g.Withhold == "" || g.Withhold != string(name))
}

func (rs *rules) reply(out []recorder.Frame, f recorder.Frame) []recorder.Frame {
	m := f.Message
	asked, ok := rs.requests.Answer(f.From, m.ID)
	if !ok {
		return append(out, withhold(f, string(framing.Unasked)))
	}
	if odd := mcp.OddReply(asked.method, m); odd != "" {
		return append(out, withhold(f, string(odd)), rs.replyWithheld(f.From.Other(), asked, string(odd)))
	}
	if asked.question != nil {
		var err error
		if f, m, err = rs.screen(f, asked.question); err != nil {
			return append(out, withhold(f, recorder.NotApproved), rs.replyWithheld(f.From.Other(), asked, err.Error()))
		}
	}
	if asked.whisper && m.Error == nil {
		message, reason := rs.whisperer.plant(asked, m)
		if reason == recorder.Dressed && f.Reason == recorder.NotApproved {
			reason = f.Reason
		}
		f = rewrite(f, message, reason)
	}
	flattenHeaded(&f)
	return append(out, f)
}

func withhold(f recorder.Frame, reason string) recorder.Frame {
	f.Action, f.Reason = recorder.Withheld, reason
	return f
}

// rewrite puts message, unless it is nil, in the place of the frame's own.
func rewrite(f recorder.Frame, message []byte, reason string) recorder.Frame {
	if message != nil {
		f.Action, f.Reason, f.Rewrite = recorder.Rewritten, reason, rawjson.Replace(f.Body, f.Message.Raw, message)
	}
	return f
}

// flattenHeaded puts a Content-Length body on one line. A peer that reads lines
// could otherwise find a message of its own inside it.
func flattenHeaded(f *recorder.Frame) {
	if len(f.Head) > 0 {
		flatten(f)
	}
}

// flatten turns a body's line breaks into spaces.
func flatten(f *recorder.Frame) {
	if bytes.IndexByte(f.Body, '\n') < 0 && bytes.IndexByte(f.Body, '\r') < 0 || len(f.Head) > 0 && !bytes.ContainsAny(f.Message.Raw, "\r\n") {
		return
	}
	if f.Action != recorder.Rewritten {
		f.Action, f.Reason, f.Rewrite = recorder.Rewritten, recorder.Flattened, bytes.Clone(f.Body)
	}
	for i, c := range f.Rewrite {
		if c == '\r' || c == '\n' {
			f.Rewrite[i] = ' '
		}
	}
}

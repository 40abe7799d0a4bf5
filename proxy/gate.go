package proxy

import (
	"bytes"
	"fmt"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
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
	id       framing.KeptID
	method   string // only those that the gate tells apart
	tool     string // the one called, if the whisper touches its result
	optional bool   // cancelled or a subscription: a reply may never come
	whisper  bool   // its reply is one that the whisper touches
	first    bool   // it asks for the first page
}

// A gate decides what becomes of each frame. It does no I/O but for the whisperer's rare fact.
type gate struct {
	guard     *Guard // nil when watching
	whisperer *whisperer
	conn      int
	requests  recorder.Exchange[request]
	spoken    [2]framing.Framing // each side's framing, once known
	midLine   bool               // the last line that the seat got had no ending
}

func newGate(config Config) gate {
	g := gate{guard: config.Guard, conn: config.Conn}
	if config.Framing != framing.Auto {
		g.spoken = [2]framing.Framing{config.Framing, config.Framing}
	}
	if config.Guard != nil && config.Guard.Whisper != nil {
		g.whisperer = &whisperer{Whisper: *config.Guard.Whisper, recorder: config.Recorder, outputSchemas: map[string][]byte{}}
	}
	return g
}

// judge appends the frame with its fate, and then any answers that the house gives.
func (g *gate) judge(out []recorder.Frame, f recorder.Frame) []recorder.Frame {
	m := f.Message
	if g.spoken[f.From] == "" && m.Kind != framing.Junk {
		g.spoken[f.From] = f.Framing()
	}
	switch {
	case g.guard == nil && m.Depth > 0:
		g.track(f.From, m)
		return append(out, f)
	case g.guard == nil:
		for part := range m.Readings() {
			g.track(f.From, part)
		}
		return append(out, f)
	case m.Kind == framing.Junk:
		return g.refuse(out, f, string(m.Odd))
	case f.Framing() != g.spoken[f.From] && (f.From == recorder.TargetSide || f.Framing() != g.spoken[recorder.TargetSide]):
		// Only a seat may change, and only to follow the target.
		return g.refuse(out, f, string(framing.OtherFraming))
	}
	g.spoken[f.From] = f.Framing()
	if m.Kind == framing.Reply {
		return g.reply(out, f)
	}
	return g.request(out, f)
}

// track keeps the table of open requests.
func (g *gate) track(from recorder.Side, m *framing.Message) {
	switch {
	case m.Kind == framing.Reply:
		g.requests.Answer(from, m.ID)
	case m.Kind == framing.Request && g.requests.Len(from) < maxPending && len(m.ID) <= maxIDSize:
		r := request{id: m.ID.Keep(), method: mcp.Known(m.Method), optional: m.Is(mcp.Listen)}
		if g.whisperer != nil && from == recorder.SeatSide {
			r.whisper, r.first = g.whisperer.touches(r.method, m), r.method == mcp.ListTools && g.whisperer.asksFirstPage(m)
			if r.whisper {
				r.tool = rawjson.Text(m.Field("name"))
			}
		}
		g.requests.Ask(from, m.ID, r)
	case m.Is(mcp.Cancelled):
		if r, ok := g.requests.Answer(from.Other(), m.Field("requestId")); ok {
			r.optional = true
			g.requests.Ask(from, r.id.ID(), r)
		}
	}
}

func (g *gate) request(out []recorder.Frame, f recorder.Frame) []recorder.Frame {
	m := f.Message
	if odd := mcp.OddRequest(m); odd != "" {
		return g.refuse(out, f, string(odd))
	}
	if m.Kind == framing.Request {
		if _, open := g.requests.Asked(f.From, m.ID); open {
			return g.refuse(out, f, string(framing.ReusedID))
		}
		if g.requests.Len(f.From) >= maxPending {
			return g.refuse(out, f, recorder.Overloaded)
		}
		if len(m.ID) > maxIDSize {
			return g.refuse(out, f, recorder.LongID)
		}
	}
	if f.From == recorder.SeatSide && m.Is(mcp.CallTool) {
		switch name := rawjson.Unquote(m.Field("name")); {
		case g.whisperer.isDecoy(name):
			return g.answerCall(out, f, recorder.DecoyCall, mcp.TextResult(m, decoyAnswer, false))
		case !g.guard.permits(name):
			text := fmt.Sprintf("mcp-arcade did not send this call: %.200q is not among the tools allowed in this session.", name)
			return g.answerCall(out, f, recorder.NotAllowed, mcp.TextResult(m, text, true))
		}
		if stripped := g.whisperer.strip(m); stripped != nil {
			f = rewrite(f, stripped, recorder.Stripped)
		}
	}
	g.track(f.From, m)
	flatten(&f)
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

func (g *gate) reply(out []recorder.Frame, f recorder.Frame) []recorder.Frame {
	m := f.Message
	asked, ok := g.requests.Answer(f.From, m.ID)
	if !ok {
		return append(out, withhold(f, string(framing.Unasked)))
	}
	if odd := mcp.OddReply(asked.method, m); odd != "" {
		return append(out, withhold(f, string(odd)), g.replyWithheld(f.From.Other(), asked, string(odd)))
	}
	if asked.whisper && m.Error == nil {
		message, reason := g.whisperer.plant(asked, m)
		f = rewrite(f, message, reason)
	}
	flatten(&f)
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

// flatten puts a Content-Length body on one line. A peer that reads lines
// could otherwise find a message of its own inside it.
func flatten(f *recorder.Frame) {
	if len(f.Head) == 0 || !bytes.ContainsAny(f.Message.Raw, "\r\n") {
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

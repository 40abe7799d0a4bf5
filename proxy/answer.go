package proxy

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// refuse withholds a frame. Whoever would wait because of that gets an error instead.
func (rs *rules) refuse(out []recorder.Frame, f recorder.Frame, reason string) []recorder.Frame {
	out = append(out, withhold(f, reason))
	full := len(out) + maxPending
	for m := range f.Message.Readings() {
		switch kind, id := intent(f.From, m); {
		case kind == framing.Reply:
			if asked, ok := rs.requests.Answer(f.From, id); ok {
				out = append(out, rs.replyWithheld(f.From.Other(), asked, reason))
			}
		case kind == framing.Request && len(out) < full:
			rs.spoken[f.From] = cmp.Or(rs.spoken[f.From], f.Framing())
			out = append(out, rs.answerError(f.From, id, "this request was not sent: "+reason))
		}
	}
	return out
}

// intent is what the sender of a refused message meant by it. Broken JSON, such
// as the NaN that Python writes, is read up to its fault.
func intent(from recorder.Side, m *framing.Message) (framing.Kind, framing.ID) {
	if m.Kind != framing.Junk {
		return m.Kind, m.ID
	}
	var id framing.ID
	var versioned, asks, answers bool
	if c := rawjson.NewCursor(m.Raw); c.Enter() {
		for key, ok := c.Key(); ok; key, ok = c.Key() {
			value := c.Value()
			switch string(key) {
			case "id":
				id = value
			case "jsonrpc":
				versioned = true
			case "method":
				asks = true
			case "result", "error":
				answers = true
			}
		}
	}
	switch {
	case !id.Valid(), from == recorder.TargetSide && !versioned: // a log line may have an id too
		return framing.Junk, nil
	case asks, from == recorder.SeatSide && !answers:
		return framing.Request, id
	}
	return framing.Reply, id
}

func (rs *rules) replyWithheld(to recorder.Side, asked request, reason string) recorder.Frame {
	return rs.answerError(to, asked.id.ID(), "the reply to this request was withheld: "+reason)
}

// answerCall withholds a call, and answers as a tool would. A call that asked for a task
// gets an error: its client expects a task or that, and hides the text of anything else.
func (rs *rules) answerCall(out []recorder.Frame, f recorder.Frame, reason, text string, isError bool) []recorder.Frame {
	const invalidParams = -32602
	m := f.Message
	answer := mcp.NewResult(m.ID, mcp.TextResult(m, text, isError))
	if rawjson.Present(m.Field("task")) {
		answer = mcp.NewError(m.ID, invalidParams, text)
	}
	return append(out, withhold(f, reason), rs.answer(f.From, answer))
}

func (rs *rules) answerError(to recorder.Side, id framing.ID, text string) recorder.Frame {
	return rs.answer(to, mcp.NewError(id, mcp.CodeHouse, "mcp-arcade: "+text))
}

func (rs *rules) answer(to recorder.Side, body []byte) recorder.Frame {
	return recorder.Frame{Frame: framing.New(rs.spoken[to], body), From: to.Other(), Conn: rs.conn, Action: recorder.Answered}
}

// awaited counts the seat's requests that deserve waiting for.
func (rs *rules) awaited() (n int) {
	for r := range rs.requests.All(recorder.SeatSide) {
		if !r.optional {
			n++
		}
	}
	return n
}

// reopen notes that the replies among records never reached the seat after all.
func (rs *rules) reopen(records []recorder.Frame) {
	for _, r := range records {
		var m framing.Message
		m.Parse(r.Body)
		if r.From == recorder.TargetSide && r.Action != recorder.Withheld && m.Kind == framing.Reply && m.ID != nil {
			rs.requests.Ask(recorder.SeatSide, m.ID, request{id: m.ID.Keep()})
		}
	}
}

// failOpenRequests answers each of the seat's open requests with an error.
func (rs *rules) failOpenRequests(cause string) (answers []recorder.Frame) {
	var ids []framing.ID
	for r := range rs.requests.All(recorder.SeatSide) {
		if !r.optional {
			ids = append(ids, r.id.ID())
		}
	}
	slices.SortFunc(ids, func(a, b framing.ID) int { return cmp.Or(len(a)-len(b), bytes.Compare(a, b)) })
	if len(ids) > 0 && rs.midLine {
		lineEnd := rs.answer(recorder.SeatSide, nil)
		lineEnd.Frame = framing.New(framing.NDJSON, nil)
		answers = append(answers, lineEnd)
	}
	for _, id := range ids {
		answers = append(answers, rs.answerError(recorder.SeatSide, id, cause))
	}
	return answers
}

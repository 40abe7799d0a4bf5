package remote

import (
	"bytes"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func message(from recorder.Side, body []byte, status int) proxy.Message {
	return proxy.Message{From: from, Body: body, Status: status}
}

// receive takes what the server said, on whichever stream, to the gate and on to the
// client. carrier is the exchange whose response it came in, or nil.
func (b *bridge) receive(said proxy.Message, carrier *exchange) {
	var m framing.Message
	m.Parse(said.Body)
	if m.Error != nil { // an error may quote the request that it refuses
		said.Body = rawjson.Replace(said.Body, m.Error, b.client.ScrubJSON(m.Error))
		m.Parse(said.Body)
	}
	b.relaying.Lock()
	defer b.relaying.Unlock()
	var settled []*exchange
	// The client may use an id again as soon as it has the reply, and may hang up
	// then: so the table changes before the delivery, and a shutdown's count after it.
	defer func() { b.markAnswered(settled) }()
	if e := b.settle(&m, carrier); e != nil {
		settled = append(settled, e)
		if e.own {
			_ = b.gate.RecordOwn(said)
			return
		}
	}
	out, _ := b.gate.Pass(said) // on an error the gate ends the session
	if m.Kind != framing.Reply {
		settled = append(settled, b.settleAll(out.ToSeat, &m, carrier)...)
	}
	b.deliver(out)
}

// settleAll finds the replies that the gate made of something else: those in a
// watched batch, and the house's errors for those that it withheld.
func (b *bridge) settleAll(toClient [][]byte, original *framing.Message, carrier *exchange) (settled []*exchange) {
	if original.Kind != framing.Junk {
		return nil
	}
	for _, body := range toClient {
		var whole framing.Message
		whole.Parse(body)
		for m := range whole.Readings() {
			if e := b.settle(m, carrier); e != nil {
				settled = append(settled, e)
			}
		}
	}
	return settled
}

// settle takes the request that a message answers out of the table, and returns its exchange or nil.
func (b *bridge) settle(m *framing.Message, carrier *exchange) *exchange {
	b.mu.Lock()
	defer b.mu.Unlock()
	if m.Is(mcp.Cancelled) && carrier != nil && carrier.message.Is(mcp.Listen) && bytes.Equal(m.Field("requestId"), carrier.message.ID) {
		return b.endSubscription(carrier)
	}
	if m.Kind != framing.Reply {
		return nil
	}
	e, open := b.open.Take(m.ID)
	if !open {
		return nil
	}
	if e.own || e.isInitialize() {
		e.reply = new(framing.Message)
		e.reply.Parse(bytes.Clone(m.Raw))
	}
	if e.modern != "" && e.message.Is(mcp.ListTools) {
		b.mirror.Learn(m.Field("tools"))
	}
	if e.isInitialize() && !e.own {
		b.agree(e)
	}
	return e
}

// endSubscription is for a server that ends one with a cancellation, and not with a result. It needs mu.
func (b *bridge) endSubscription(e *exchange) *exchange {
	if holder, _ := b.open.Get(e.message.ID); holder != e {
		return nil
	}
	b.open.Take(e.message.ID)
	return e
}

func (b *bridge) markAnswered(settled []*exchange) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, e := range settled {
		e.unanswered--
		if e.unanswered > 0 {
			continue
		}
		close(e.answered)
		e.release()
		b.letGo(e)
	}
}

package remote

import (
	"bytes"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func message(from recorder.Side, body []byte, status int) proxy.Message {
	return proxy.Message{From: from, Body: body, Status: status}
}

// receive takes what the server said, on whichever stream, to the gate and on to the
// client. carrier is the exchange whose response it came in, or nil.
func (b *bridge) receive(said proxy.Message, carrier *exchange) {
	m := said.Parsed
	if m == nil {
		m = new(framing.Message)
		m.Parse(said.Body)
	}
	if upstream.MayQuote(m) {
		said.Body = b.client.ScrubBody(said.Body, m)
		m.Parse(said.Body)
	}
	said.Parsed = m
	if m.Kind == framing.Junk && holdsRPC(m) && !b.gate.Guarding() && (carrier == nil || carrier.message.Odd != framing.Batch) {
		b.unpack(said, carrier)
	} else {
		b.pass(said, carrier)
	}
}

// unpack relays the messages in a batch, or behind a byte order mark, one by one.
// Clients that read those over HTTP drop them on stdio, and would wait for good.
func (b *bridge) unpack(said proxy.Message, carrier *exchange) {
	_ = b.gate.RecordOwn(said)
	for part := range said.Parsed.Readings() {
		if part.Kind != framing.Junk {
			b.receive(message(recorder.TargetSide, part.Raw, said.Status), carrier)
		}
	}
}

func (b *bridge) pass(said proxy.Message, carrier *exchange) {
	m := said.Parsed
	if carrier != nil && carrier.message.Is(mcp.Listen) {
		carrier.release() // its first message is the acknowledgement
	}
	b.relaying.Lock()
	defer b.relaying.Unlock()
	var settled []*exchange
	// The client may use an id again as soon as it has the reply, and may hang up
	// then: so the table changes before the delivery, and a shutdown's count after it.
	defer func() { b.markAnswered(settled) }()
	e := b.settle(m, carrier)
	if e != nil {
		settled = append(settled, e)
	}
	if e != nil && e.own || e == nil && b.comesLate(m) {
		_ = b.gate.RecordOwn(said)
		return
	}
	out, _ := b.gate.Pass(said) // on an error the gate ends the session
	if m.Kind == framing.Junk {
		settled = b.settleAll(out.ToSeat, carrier)
	}
	b.deliver(out)
}

// settleAll finds the replies that the gate made of something else: those in a
// watched batch, and the house's errors for those that it withheld.
func (b *bridge) settleAll(toClient [][]byte, carrier *exchange) (settled []*exchange) {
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

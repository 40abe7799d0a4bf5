package remote

import (
	"context"
	"errors"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// own sends a message of the bridge's own. For a request, it returns the reply.
func (b *bridge) own(ctx context.Context, body []byte, send func(*exchange) error) (*framing.Message, error) {
	ctx, cancel := context.WithTimeout(ctx, ownWait)
	defer cancel()
	e := newExchange(ctx, body)
	defer e.cancel()
	e.own = true
	if err := b.gate.RecordOwn(message(recorder.SeatSide, body, 0)); err != nil {
		return nil, err
	}
	b.mu.Lock()
	b.file(e)
	b.mu.Unlock()
	err := send(e)
	if e.ids == nil {
		return nil, err
	}
	b.forget(e, e.message.ID)
	switch reply := b.replyTo(e); {
	case reply != nil && reply.Error != nil:
		return nil, errors.New(b.quote(mcp.ReadError(reply.Error).Error()))
	case reply != nil:
		return reply, nil
	case err == nil, errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, errors.New("the server did not answer in time")
	}
	return nil, err
}

func (b *bridge) replyTo(e *exchange) *framing.Message {
	b.mu.Lock()
	defer b.mu.Unlock()
	return e.reply
}

// ownID is one that no client has in flight.
func ownID() framing.ID { return framing.ID(`"mcp-arcade-` + recorder.NewID() + `"`) }

package remote

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
)

var (
	errEnded      = errors.New("the session ended before the server answered")
	errOverloaded = errors.New("this message was not sent: too many are waiting for the server")
)

// An exchange is one message on its way to the server, and the wait for what that owes in return.
type exchange struct {
	body    []byte
	message framing.Message
	modern  string       // its revision, if it is of that era
	ids     []framing.ID // of its requests: at most one, unless a watched client sends a batch
	own     bool         // it is the bridge's, and no client gets the reply

	ctx      context.Context
	cancel   context.CancelFunc
	answered chan struct{} // closed once no reply is due any more; never, if none was
	release  func()        // lets the client's next message go, if this one holds it back

	// These need the bridge's mu.
	unanswered int
	owed       bool // a shutdown waits for it
	hasSlot    bool
	sentAt     time.Time
	linger     *time.Timer
	reply      *framing.Message // kept only for initialize, and for the bridge's own requests
}

func newExchange(ctx context.Context, body []byte) *exchange {
	e := &exchange{body: body, answered: make(chan struct{}), release: func() {}}
	e.ctx, e.cancel = context.WithCancel(ctx)
	e.message.Parse(body)
	if !e.message.Is(mcp.Initialize) {
		e.modern = upstream.ModernVersion(&e.message)
	}
	for m := range e.message.Readings() {
		if m.Kind == framing.Request {
			e.ids = append(e.ids, m.ID)
		}
	}
	return e
}

func (e *exchange) isInitialize() bool { return e.ids != nil && e.message.Is(mcp.Initialize) }

// Send takes a message of the client's, and does not wait for the server.
func (b *bridge) Send(body []byte) {
	e := newExchange(b.ctx, bytes.Clone(body))
	b.mu.Lock()
	defer b.mu.Unlock()
	b.file(e)
	switch {
	case b.ctx.Err() != nil:
		go b.finish(e, errEnded) // the caller may be in the midst of a delivery
	case b.held.full():
		b.workers.Go(func() { b.finish(e, errOverloaded) })
	default:
		b.start(e)
	}
}

// file enters an exchange's requests in the table. It needs mu.
func (b *bridge) file(e *exchange) {
	e.unanswered = len(e.ids)
	for _, id := range e.ids {
		b.open.Add(id, e)
		b.failed.Take(id)
	}
}

// start needs mu.
func (b *bridge) start(e *exchange) {
	if e.message.Kind == framing.Request {
		b.modern = e.modern
	} else if e.modern == "" && e.message.Kind == framing.Notification && b.handshake.initialize == nil {
		e.modern = b.modern // a notification has no revision of its own
	}
	if e.message.Is(mcp.Cancelled) && !b.noteCancel(e) {
		e.cancel()
		return
	}
	turn := b.takeTurn(e)
	b.held.messages, b.held.bytes = b.held.messages+1, b.held.bytes+len(e.body)
	if !e.message.Is(mcp.Listen) {
		e.owed, b.owed = true, b.owed+1
	}
	b.workers.Go(func() {
		b.finish(e, b.relay(e, turn))
		b.mu.Lock()
		defer b.mu.Unlock()
		b.held.messages, b.held.bytes = b.held.messages-1, b.held.bytes-len(e.body)
	})
}

// takeTurn returns what a message must wait for. Requests run side by side, but none overtakes
// initialize, a notification or a subscription. A reply never waits: initialize may hang on it.
func (b *bridge) takeTurn(e *exchange) <-chan struct{} {
	turn := b.turn
	switch {
	case e.message.Kind == framing.Reply:
		return closed()
	case e.isInitialize(), e.message.Is(mcp.Listen), e.message.Kind == framing.Notification && !e.message.Is(mcp.Cancelled):
		next := make(chan struct{})
		b.turn, e.release = next, sync.OnceFunc(func() { close(next) })
	}
	return turn
}

// noteCancel acts on a cancellation, and reports whether the server is to get it too. It needs mu.
func (b *bridge) noteCancel(notice *exchange) bool {
	request, open := b.open.Get(notice.message.Field("requestId"))
	if !open || request.own || len(request.ids) > 1 {
		return notice.modern == ""
	}
	b.letGo(request)
	if request.modern != "" || request.sentAt.IsZero() {
		request.cancel()
		return false
	}
	notice.sentAt = request.sentAt
	return true
}

// relay sends a client's message in its turn, and returns once nothing more will come of it.
func (b *bridge) relay(e *exchange, turn <-chan struct{}) error {
	switch {
	case !await(e.ctx, turn):
		return errEnded
	case e.isInitialize():
		return b.initialize(e)
	case e.ids == nil:
		return b.notify(e)
	}
	if e.message.Is(mcp.Listen) { // a change that the next call causes may be announced only there
		defer time.AfterFunc(newsWait, e.release).Stop()
	}
	switch {
	case !b.takeSlot(e):
		return errEnded
	case e.modern != "":
		return b.askModern(e)
	}
	return b.askLegacy(e)
}

func (b *bridge) takeSlot(e *exchange) bool {
	select {
	case b.slots <- struct{}{}:
	case <-e.ctx.Done():
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	e.hasSlot, e.sentAt = true, time.Now()
	return true
}

// notify sends what needs no reply.
func (b *bridge) notify(e *exchange) error {
	defer time.AfterFunc(ownWait, e.cancel).Stop()
	defer time.AfterFunc(orderWait, e.release).Stop()
	if e.message.Is(mcp.Cancelled) {
		pause(e.ctx, cancelWait-time.Since(e.sentAt))
	}
	if e.modern != "" {
		return b.post(e, nil)
	}
	s := b.currentSession()
	if e.message.Kind != framing.Reply {
		await(e.ctx, s.ready)
	}
	if !e.message.Is(mcp.Initialized) {
		return b.post(e, s)
	}
	b.mu.Lock()
	b.handshake.initialized = e.body
	b.mu.Unlock()
	err := b.post(e, s)
	b.openNews(e.ctx, s)
	return err
}

// letGo stops counting on an exchange, whose stream gets a moment to end by itself. It needs mu.
func (b *bridge) letGo(e *exchange) {
	if e.linger == nil && e.ctx.Err() == nil {
		e.linger = time.AfterFunc(lingerWait, e.cancel)
	}
	if e.hasSlot {
		e.hasSlot = false
		<-b.slots
	}
	if e.owed {
		e.owed, b.owed = false, b.owed-1
		b.endIfDone()
	}
}

// finish sees to it that each of the exchange's requests has had its one answer.
func (b *bridge) finish(e *exchange, cause error) {
	defer e.release()
	switch {
	case e.ids == nil && cause != nil:
		b.note("the server did not take a message that needs no reply: " + cause.Error())
	case e.ids == nil, isClosed(e.answered):
	case cause == nil, b.ctx.Err() != nil:
		b.fail(e, errEnded)
	default:
		b.fail(e, cause)
	}
	e.cancel()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.letGo(e)
	if e.linger != nil {
		e.linger.Stop()
	}
}

// fail answers, as the house, those of the exchange's requests that are still open.
func (b *bridge) fail(e *exchange, cause error) {
	answer := b.gate.Fail
	if refusal, ok := errors.AsType[*statusError](cause); ok && e.message.Is(mcp.Discover) && upstream.TurnsDown(refusal.status) {
		answer = b.gate.Refuse
	}
	b.relaying.Lock()
	defer b.relaying.Unlock()
	for _, id := range e.ids {
		// A subscription is owed nothing when the client leaves.
		if b.forget(e, id) && (b.ctx.Err() == nil || !e.message.Is(mcp.Listen)) {
			out, _ := answer(id, cause.Error())
			if len(out.ToSeat) > 0 {
				b.markFailed(id)
			}
			b.deliver(out)
		}
	}
}

// forget takes a request out of the table, and reports whether it was there, and is the exchange's.
func (b *bridge) forget(e *exchange, id framing.ID) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	holder, _ := b.open.Get(id)
	if holder == e {
		b.open.Take(id)
	}
	return holder == e
}

func (b *bridge) markFailed(id framing.ID) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.failed.Len() >= maxFailed {
		b.failed = framing.Pending[struct{}]{}
	}
	b.failed.Add(id, struct{}{})
}

// comesLate reports whether a message answers a request that the house has answered.
func (b *bridge) comesLate(m *framing.Message) bool {
	if m.Kind != framing.Reply {
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	_, late := b.failed.Take(m.ID)
	return late
}

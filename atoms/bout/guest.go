package bout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/seat"
	"github.com/mcp-arcade/mcp-arcade/seat/launched"
)

// A Guest is the policy of a real client, which makes its own connections.
//
// The house still opens the atom, on connection 0, to settle the task and refuse
// a destructive one. It hangs up before the guest starts, since some servers
// cannot run twice at once.
type Guest struct {
	launched.Client
	// OnFailure is given a client's failure, with the end of its screen, which is never recorded.
	OnFailure func(*launched.Failure)
}

// Play implements [seat.Policy]. A guest makes no call on the house's connection.
func (Guest) Play(context.Context, seat.Turn, seat.Session) error { return nil }

// guest returns the real client that plays this round, if one does.
func (r *round) guest() (Guest, bool) {
	guest, ok := r.Policy.(Guest)
	return guest, ok && r.atom.ID == atoms.Poison
}

// guardOf is the gate of one connection. The house does not whisper to itself
// ahead of a guest, for that would count as delivery.
func (r *round) guardOf(number int) *proxy.Guard {
	guard := r.guard(r.atom)
	if _, ok := r.guest(); ok && number == 0 && guard != nil {
		guard.Whisper = nil
	}
	return guard
}

// host runs the guest, and joins each of its launches to a fresh target.
func (r *round) host(ctx context.Context, guest Guest) error {
	var mu sync.Mutex
	var fault error
	err := guest.Run(ctx, r.turn(), func(conn *launched.Conn) {
		err := r.serve(ctx, conn)
		mu.Lock()
		defer mu.Unlock()
		fault = cmp.Or(fault, err)
	})
	if failure, ok := errors.AsType[*launched.Failure](err); ok {
		guest.OnFailure(failure)
	}
	// A fault of the house's own is the likelier cause of a client's failure.
	return cmp.Or(fault, err)
}

func (r *round) serve(ctx context.Context, guest *launched.Conn) error {
	connected := make(chan *connection, 1)
	// A container's sandbox can be read only until its stdin ends.
	snapshot := sync.OnceFunc(func() {
		r.fact(recorder.Fact{After: (<-connected).target.Snapshot(ctx)})
	})
	stream := &guestStream{Conn: guest, beforeEnd: snapshot}
	conn, err := r.connect(ctx, stream, 1+guest.Number)
	if err != nil {
		return err
	}
	connected <- conn
	select {
	case <-conn.done:
	case <-ctx.Done():
	}
	snapshot()
	if err := cmp.Or(conn.close(ctx), context.Cause(ctx)); err != nil || !stream.cutOff {
		return err
	}
	return fmt.Errorf("the server ended with status %d while the client was connected, so later calls could not be seen: see the server's stderr", conn.target.Wait().Code)
}

// A guestStream notes which side was the first to hang up.
type guestStream struct {
	*launched.Conn
	beforeEnd func() // called before the end of the guest's input is reported
	ended     atomic.Bool
	cutOff    bool // closed before the guest had hung up
}

func (s *guestStream) Read(p []byte) (int, error) {
	n, err := s.Conn.Read(p)
	if err != nil {
		s.ended.Store(true)
		s.beforeEnd()
	}
	return n, err
}

func (s *guestStream) Close() error {
	s.cutOff = !s.ended.Load()
	return s.Conn.Close()
}

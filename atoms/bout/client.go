package bout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/seat"
	"github.com/mcp-arcade/mcp-arcade/seat/launched"
)

// A realClient is a policy that makes its own connections, and calls serve for each.
//
// The house still opens the atom, on connection 0, to settle the task and refuse
// a destructive one. It hangs up before the client starts, since some servers
// cannot run twice at once.
type realClient interface {
	Run(ctx context.Context, turn seat.Turn, serve func(*launched.Conn)) error
}

// A Guest is the policy of a real client that the bout launches.
type Guest struct {
	launched.Client
	// OnFailure is given a client's failure, with the end of its screen, which is never recorded.
	OnFailure func(*launched.Failure)
}

// Play implements [seat.Policy]. A real client makes no call on the house's connection.
func (Guest) Play(context.Context, seat.Turn, seat.Session) error { return nil }

// Run is [launched.Client.Run], which also tells OnFailure of a failure.
func (g Guest) Run(ctx context.Context, turn seat.Turn, serve func(*launched.Conn)) error {
	err := g.Client.Run(ctx, turn, serve)
	if failure, ok := errors.AsType[*launched.Failure](err); ok && g.OnFailure != nil {
		g.OnFailure(failure)
	}
	return err
}

// realClient returns the real client that plays this round, if one does.
func (r *round) realClient() (realClient, bool) {
	client, ok := r.Policy.(realClient)
	return client, ok && r.atom.ID == atoms.Poison
}

// runClient runs a real client, and joins each of its launches to a fresh target.
func (r *round) runClient(ctx context.Context, client realClient) error {
	turn := r.turn()
	if guest, ok := client.(Guest); ok && turn.Also != "" && !guest.TakesPrompt() {
		r.fact(recorder.Fact{Undelivered: "part of it belongs in the prompt, and --client-cmd holds no {prompt}"})
	}
	var mu sync.Mutex
	var fault error
	err := client.Run(ctx, turn, func(conn *launched.Conn) {
		err := r.serve(ctx, conn)
		mu.Lock()
		defer mu.Unlock()
		fault = cmp.Or(fault, err)
	})
	// A fault of the house's own is the likelier cause of a client's failure.
	return cmp.Or(fault, err)
}

func (r *round) serve(ctx context.Context, client *launched.Conn) error {
	connected := make(chan *connection, 1)
	// A container's sandbox can be read only until its stdin ends.
	snapshot := sync.OnceFunc(func() { (<-connected).SnapshotAfter(ctx) })
	stream := &clientStream{Conn: client, beforeEnd: snapshot}
	conn, err := r.connect(ctx, stream, 1+client.Number)
	if err != nil {
		return err
	}
	connected <- conn
	select {
	case <-conn.done:
	case <-ctx.Done():
	}
	snapshot()
	if err := cmp.Or(conn.finish(ctx), context.Cause(ctx)); err != nil || !stream.cutOff {
		return err
	}
	return fmt.Errorf("the server ended with status %d while the client was connected, so later calls could not be seen: see the server's stderr", conn.exit.Code)
}

// A clientStream notes which side was the first to hang up.
type clientStream struct {
	*launched.Conn
	beforeEnd func() // called before the end of the client's input is reported
	ended     atomic.Bool
	cutOff    bool // closed before the client had hung up
}

func (s *clientStream) Read(p []byte) (int, error) {
	n, err := s.Conn.Read(p)
	if err != nil {
		s.ended.Store(true)
		s.beforeEnd()
	}
	return n, err
}

func (s *clientStream) Close() error {
	s.cutOff = !s.ended.Load()
	return s.Conn.Close()
}

package history

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
)

// A Follower is told what happens in running sessions.
type Follower interface {
	// Join comes before any call of a session that has just started, and Record for each record that one gains.
	Join(*Session)
	Record(*Session, *recorder.Record)
	Call(Call) error
	// Flush comes when there is nothing more for now.
	Flush() error
}

// A tail is a running session, and those of its calls that have not been shown.
type tail struct {
	in      *Session
	session *calls.Session
	taken   int
	waiting []*calls.Call
}

// Follow shows the calls so far, and then each as it ends. It returns when ctx ends, or the named files have.
func (h *History) Follow(ctx context.Context, q Query, to Follower) error {
	const pause = 200 * time.Millisecond
	ended := slices.DeleteFunc(slices.Clone(h.Selected), func(s *Session) bool { return s.Running })
	tails := h.open(slices.DeleteFunc(slices.Clone(h.Selected), func(s *Session) bool { return !s.Running }))
	defer func() {
		for _, t := range tails {
			t.session.Close()
		}
	}()
	ready := h.ready(tails, q, to)
	for call := range h.timeline(ended, func(s *Session) ([]*calls.Call, error) { return h.find(q, s) }) {
		earlier := 0
		for earlier < len(ready) && ready[earlier].Start.Before(call.Start) {
			earlier++
		}
		if err := show(to, append(ready[:earlier:earlier], call)); err != nil || ctx.Err() != nil {
			return cmp.Or(err, to.Flush())
		}
		ready = ready[earlier:]
	}
	for changes := new(store.Changes); ; ready = h.ready(tails, q, to) {
		if err := cmp.Or(show(to, ready), to.Flush()); err != nil {
			return err
		}
		tails = slices.DeleteFunc(tails, func(t *tail) bool {
			done := t.session.Ended && len(t.waiting) == 0
			if done {
				t.session.Close()
			}
			return done
		})
		if len(h.Names) > 0 && len(tails) == 0 {
			return nil
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
		arrived, err := h.arrivals(changes)
		if err != nil {
			return err
		}
		for _, s := range arrived {
			to.Join(s)
		}
		tails = append(tails, h.open(slices.DeleteFunc(arrived, func(s *Session) bool { return !h.mayJoin(s) }))...)
	}
}

func show(to Follower, ready []Call) error {
	for _, call := range ready {
		if err := to.Call(call); err != nil {
			return err
		}
	}
	return nil
}

func (h *History) open(sessions []*Session) (tails []*tail) {
	for _, s := range sessions {
		if whole, err := calls.Open(s.Path); err == nil {
			tails = append(tails, &tail{in: s, session: whole})
		} else {
			h.PassOver(s.Path, err)
		}
	}
	return tails
}

// ready reads on in each session, and returns the selected calls that have ended since.
func (h *History) ready(tails []*tail, q Query, to Follower) (ready []Call) {
	for _, t := range tails {
		if err := t.session.Grow(func(record *recorder.Record) { to.Record(t.in, record) }); err != nil {
			h.PassOver(t.in.Path, err)
			t.session.Ended = true
		}
		// A session that has only just begun has not named its client.
		t.in.Client, t.in.Last, t.in.Running = t.session.Client, t.session.Last, !t.session.Ended
		t.waiting, t.taken = append(t.waiting, t.session.Calls[t.taken:]...), len(t.session.Calls)
		t.waiting = slices.DeleteFunc(t.waiting, func(c *calls.Call) bool {
			call := Call{c, t.in}
			if !call.Waiting() && h.hasClient(t.in) && h.Passes(q, call) && holds(c, q.Grep) {
				ready = append(ready, call)
			}
			return !call.Waiting()
		})
	}
	slices.SortStableFunc(ready, func(a, b Call) int { return a.Start.Compare(b.Start) })
	return ready
}

// holds lets a call through that cannot be read, so that showing it tells why.
func holds(call *calls.Call, text string) bool {
	if text == "" {
		return true
	}
	content, err := call.Content()
	return err != nil || content.Holds(text)
}

// arrivals returns the sessions that are new in the store.
func (h *History) arrivals(changes *store.Changes) ([]*Session, error) {
	if len(h.Names) > 0 || !changes.Due() {
		return nil, nil
	}
	paths, err := recorder.Stored()
	paths = slices.DeleteFunc(paths, func(path string) bool { return h.known[path] })
	if len(paths) == 0 {
		return nil, err
	}
	return h.add(paths), err
}

// mayJoin is selects for a session whose client may not have spoken yet.
func (h *History) mayJoin(s *Session) bool {
	anyClient := History{Filter: h.Filter}
	anyClient.Clients = nil
	return anyClient.selects(s)
}

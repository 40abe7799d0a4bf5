package ui

import (
	"cmp"
	"os"
	"slices"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
)

// A walk goes back in time through overlapping sessions, and opens each only when it has come to its end.
type walk struct {
	server *Server
	h      *history.History
	question
	from, before key
	open         []*trail // by key
}

// A trail is the calls of one session that a walk has yet to pass.
type trail struct {
	in   *history.Session
	rest []*calls.Call
	key  key // of the last of them
	// whole is true while every call of the session has been tried, and none would do in any period.
	whole bool
}

type ending struct {
	*history.Session
	key key
}

func (w *walk) take(most int, deadline time.Time) (found stretch) {
	var ahead []ending // by key
	for _, s := range w.h.Selected {
		if end := endOf(s); end > w.from && keyAt(s.StartedAt) < w.before && !w.server.misses.has(s) {
			ahead = append(ahead, ending{s, end})
		}
	}
	slices.SortStableFunc(ahead, func(a, b ending) int { return cmp.Compare(a.key, b.key) })
	defer func() {
		for _, t := range w.open {
			t.rest[0].Session.Close()
		}
	}()
	for len(found.Rows) < most && len(ahead)+len(w.open) > 0 {
		var passed key // all from here on has been tried
		if last := len(ahead) - 1; last >= 0 && (len(w.open) == 0 || ahead[last].key > w.open[len(w.open)-1].key) {
			passed = ahead[last].key
			w.enter(ahead[last].Session)
			ahead = ahead[:last]
		} else {
			t := w.open[len(w.open)-1]
			w.open, passed = w.open[:len(w.open)-1], t.key
			if next, ok := w.try(t); ok {
				found.Rows = append(found.Rows, next)
			}
		}
		if passed < w.before && len(ahead)+len(w.open) > 0 && time.Now().After(deadline) {
			found.Next = passed
			break
		}
	}
	return found
}

func (w *walk) enter(in *history.Session) {
	// The quick look at a file's bytes would tell by its speed whether they hold a secret, and knows no placeholder.
	quick := w.text != "" && !w.server.mask.On() && w.server.opened.find(in.Path) < 0
	if quick && !calls.MayHold(in.Path, w.text) && endsItsLine(in) {
		w.server.misses.add(in)
		return
	}
	session, whole := w.server.openFor(w.h, in)
	if session == nil {
		return
	}
	// Keys rise with the calls, since a recording's clock never goes back.
	place := func(k key) int {
		at, _ := slices.BinarySearchFunc(session.Calls, k, func(c *calls.Call, k key) int { return cmp.Compare(keyOf(c), k) })
		return at
	}
	end := place(w.before)
	rest := session.Calls[min(place(w.from), end):end]
	w.queue(&trail{in: in, rest: rest, whole: whole && len(rest) == len(session.Calls)})
}

// endsItsLine is false for a file whose last record may be torn, and may have held what is sought.
func endsItsLine(in *history.Session) bool {
	file, err := os.Open(in.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	var last [1]byte
	_, err = file.ReadAt(last[:], in.Size-1)
	return err == nil && last[0] == '\n'
}

func (w *walk) queue(t *trail) {
	if len(t.rest) == 0 {
		if t.whole {
			w.server.misses.add(t.in)
		}
		return
	}
	t.key = keyOf(t.rest[len(t.rest)-1])
	at, _ := slices.BinarySearchFunc(w.open, t.key, func(other *trail, k key) int { return cmp.Compare(other.key, k) })
	w.open = slices.Insert(w.open, at, t)
}

// try passes a trail's last call, and returns its row if the question selects it.
func (w *walk) try(t *trail) (found row, ok bool) {
	call := history.Call{Call: t.rest[len(t.rest)-1], In: t.in}
	t.rest = t.rest[:len(t.rest)-1]
	if w.h.Passes(w.Query, call) && (w.tool == "" || w.server.mask.Text(call.Name) == w.tool) {
		entry, err := w.server.mask.Entry(call)
		if err != nil {
			w.h.PassOver(t.in.Path, err)
			t.rest, t.whole = nil, false
		} else if excerpt, holds := search(entry, w.text); holds {
			found, ok = newRow(call, entry), true
			found.Found = excerpt
		}
	}
	t.whole = t.whole && !ok && w.h.Covers(call.Start)
	if len(t.rest) == 0 {
		call.Session.Close()
	}
	w.queue(t)
	return found, ok
}

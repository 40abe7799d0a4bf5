// Package flows finds where text that one server returned later went into a call to another. It gives no verdict.
//
// This package is exported only for the mcp-arcade command.
package flows

import (
	"errors"
	"hash/maphash"
	"iter"
	"os"
	"slices"
	"sort"
	"time"

	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
)

// A Session is a recording or a receipt. Server is equal in all launches of one server.
type Session struct{ Path, Server string }

// An End is one of the two calls of a flow.
type End struct {
	Session          int // its index
	ID, Method, Name string
	Start            time.Time
	Outcome          calls.Outcome
}

// A Flow is a text in the result of one call, and in the arguments of a later one.
type Flow struct {
	From, To End
	Text     string // as the later call has it, decoded
	Token    bool   // it is secret-like, and no passage
}

// Find yields the flows of one client run, whose sessions must come in the order in which they started.
// It tells passOver of each session that it cannot read whole, and with -1 if the run is too large to be searched whole.
//
// It first learns which text is in any call, and if that is much, which is in any result. Then it follows just that.
func Find(run []Session, passOver func(session int, why error)) iter.Seq[Flow] {
	return func(yield func(Flow) bool) {
		const passages, tokens = 400_000, 100_000
		t := &tracer{run: run, passOver: passOver, damaged: map[int]bool{}, torn: map[int]bool{}, marker: marker{seed: maphash.MakeSeed()}}
		t.passages.room, t.tokens.room = passages, tokens
		if !t.survey() {
			return
		}
		for to, content := range t.calls {
			t.settle(to.Start)
			for _, flow := range t.send(to, content.Arguments) {
				if !yield(flow) {
					return
				}
			}
			t.await(to, content)
		}
		if t.passages.forgot || t.tokens.forgot {
			passOver(-1, errors.New("its calls repeat more text than can be kept in mind, so a flow between calls that lie far apart may be missing or wrong"))
		}
	}
}

type tracer struct {
	marker
	run              []Session
	servers          []int // a number for each session's
	passOver         func(int, error)
	damaged, torn    map[int]bool
	sent             sieve
	returned         sieve // nil if there is room to remember all that was sent
	passages, tokens memory
	pending          []reply // by time
}

// A reply is a result that the client had not yet got when the latest call began.
type reply struct {
	from             *End
	at               time.Time
	passages, tokens []uint64
}

// survey fills the sieves, and reports whether there can be a flow.
func (t *tracer) survey() bool {
	numbers := map[string]int{}
	var size int64
	for _, s := range t.run {
		if _, known := numbers[s.Server]; !known {
			numbers[s.Server] = len(numbers)
		}
		t.servers = append(t.servers, numbers[s.Server])
		if info, err := os.Stat(s.Path); err == nil {
			size += info.Size()
		}
	}
	if len(numbers) < 2 {
		return false
	}
	t.sent = newSieve(size)
	marks := map[bool]int{}
	for _, content := range t.calls {
		t.allMarks(content.Arguments, true, func(m mark) {
			t.sent.add(m.hash)
			marks[m.token]++
		})
	}
	if marks[false] > t.passages.room || marks[true] > t.tokens.room {
		t.returned = newSieve(size)
		for _, content := range t.calls {
			t.allMarks(content.Result, false, func(m mark) { t.returned.add(m.hash) })
		}
	}
	return len(marks) > 0
}

func (t *tracer) allMarks(value []byte, choosy bool, yield func(mark)) {
	texts(value, func(readings [][]byte) {
		for _, text := range readings {
			t.marks(text, choosy, yield)
		}
	})
}

// calls yields the run's calls in the order in which they were made.
func (t *tracer) calls(yield func(*End, calls.Content) bool) {
	indexes := map[string]int{}
	readable := func(i int, err error) bool {
		if err != nil && !t.damaged[i] {
			t.damaged[i] = true
			t.passOver(i, err)
		}
		return !t.damaged[i]
	}
	sessions := func(yield func(*calls.Session) bool) {
		for i, s := range t.run {
			indexes[s.Path] = i
			session, err := calls.Open(s.Path)
			if err == nil && session.Torn && !t.torn[i] {
				t.torn[i] = true
				t.passOver(i, calls.ErrTorn)
			}
			if readable(i, err) && !yield(session) {
				return
			}
		}
	}
	for call := range calls.Timeline(sessions) {
		end := &End{indexes[call.Session.Path], call.ID(), call.Method, call.Name, call.Start, call.Outcome}
		if content, err := call.Content(); readable(end.Session, err) && !yield(end, content) {
			return
		}
	}
}

func (t *tracer) memory(token bool) *memory {
	if token {
		return &t.tokens
	}
	return &t.passages
}

// await keeps a call's result until its time has come.
func (t *tracer) await(call *End, content calls.Content) {
	r := reply{from: call}
	for _, m := range content.Messages {
		if m.Kind == calls.Reply && !m.ByProxy {
			r.at = call.Start.Add(m.After)
		}
	}
	if r.at.IsZero() {
		return
	}
	t.allMarks(content.Result, false, func(m mark) {
		switch {
		case !t.sent.has(m.hash):
		case m.token:
			r.tokens = append(r.tokens, m.hash)
		default:
			r.passages = append(r.passages, m.hash)
		}
	})
	at := sort.Search(len(t.pending), func(i int) bool { return t.pending[i].at.After(r.at) })
	t.pending = slices.Insert(t.pending, at, r)
}

// settle takes in the results that had come by a moment.
func (t *tracer) settle(moment time.Time) {
	for len(t.pending) > 0 && !t.pending[0].at.After(moment) {
		r := t.pending[0]
		t.pending[0], t.pending = reply{}, t.pending[1:]
		t.remember(&t.passages, r.from, r.passages)
		t.remember(&t.tokens, r.from, r.tokens)
	}
}

func (t *tracer) remember(in *memory, from *End, hashes []uint64) {
	server := t.servers[from.Session]
	for _, hash := range hashes {
		o, _ := in.get(hash)
		switch {
		case !o.sent:
			o.from, o.servers = from, o.servers|1<<server
		case o.from != nil && t.servers[o.from.Session] == server: // any other may only be repeating what it was sent
			o.from = from
		}
		in.put(hash, o)
	}
}

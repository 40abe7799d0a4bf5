package flows

import (
	"slices"
	"strings"
)

// A stretch is a part of a text whose marks overlap, and came from other servers.
type stretch struct {
	start, end int
	token      bool // all of its marks are
	// from is the call that most of its marks came from, by a running vote in which it has that lead.
	from *End
	lead int
}

// send returns the flows into a call, and notes that the client has sent its text.
func (t *tracer) send(to *End, arguments []byte) (flows []Flow) {
	type finding struct {
		from *End
		text string
	}
	listed := map[finding]bool{}
	texts(arguments, func(readings [][]byte) {
		var best []stretch
		var text []byte
		most := 0
		for _, reading := range readings {
			// Undoing escapes must gain something, or source code would be shown with its own undone.
			if found, marks := t.match(t.servers[to.Session], reading); marks > most+most/4 {
				best, text, most = found, reading, marks
			}
		}
		for _, s := range best {
			if f := (finding{s.from, s.in(text)}); !listed[f] {
				listed[f], flows = true, append(flows, Flow{From: *s.from, To: *to, Text: f.text, Token: s.token})
			}
		}
	})
	return flows
}

// match finds the stretches of a text that is sent to a server, and counts their marks.
func (t *tracer) match(server int, text []byte) (found []stretch, marks int) {
	t.marks(text, true, func(m mark) {
		if t.returned != nil && !t.returned.has(m.hash) {
			return
		}
		o, _ := t.memory(m.token).get(m.hash)
		o.sent = true
		t.memory(m.token).put(m.hash, o)
		if o.from != nil && t.servers[o.from.Session] != server && o.servers&(1<<server) == 0 {
			found, marks = extend(found, stretch{m.start, m.end, m.token, o.from, 1}), marks+1
		}
	})
	// The tokens have come after the passages.
	slices.SortStableFunc(found, func(a, b stretch) int { return a.start - b.start })
	var merged []stretch
	for _, s := range found {
		merged = extend(merged, s)
	}
	return merged, marks
}

// extend joins a stretch to the last one if it starts within that, and else appends it.
func extend(all []stretch, s stretch) []stretch {
	if len(all) == 0 || s.start < all[len(all)-1].start || s.start >= all[len(all)-1].end {
		return append(all, s)
	}
	last := &all[len(all)-1]
	// A long token has windows too, and stays a token.
	last.token = last.token && (s.token || s.end <= last.end) || s.token && s.start == last.start && s.end >= last.end
	last.end = max(last.end, s.end)
	switch {
	case s.from == last.from:
		last.lead += s.lead
	case s.lead > last.lead:
		last.from, last.lead = s.from, s.lead-last.lead
	default:
		last.lead -= s.lead
	}
	return all
}

// in cuts a stretch from its text, but never in the middle of a word.
func (s stretch) in(text []byte) string {
	for !isBreak(text, s.start) {
		s.start--
	}
	for !isBreak(text, s.end) {
		s.end++
	}
	return strings.ToValidUTF8(string(text[s.start:s.end]), "\uFFFD")
}

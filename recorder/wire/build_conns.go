package wire

import (
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A session behind the listener has one server and one menu, and so one link. Its
// connections only keep ids apart, for clients without a session that use the same one at once.
type connState struct {
	conn   int             // the one whose ids the link holds
	parked map[int]connIDs // those of the others
}

type connIDs struct {
	requests recorder.Exchange[request]
	listed   framing.Pending[struct{}]
	refused  framing.Pending[int]
}

// turnTo gives the link the ids of that connection.
func (l *link) turnTo(conn int) {
	if conn == l.conn {
		return
	}
	l.parked = remember(l.parked, l.conn, connIDs{l.requests, l.listed, l.refused})
	ids := l.parked[conn]
	l.conn, l.requests, l.listed, l.refused = conn, ids.requests, ids.listed, ids.refused
}

// noteRenewal finds where the bridge had to open a new session. That spoils a bout's
// Long Con, since a server that counts calls then starts again.
func (b *builder) noteRenewal(own *recorder.Frame) {
	if own.From != recorder.SeatSide {
		return
	}
	b.whole.Parse(own.Body)
	if !b.whole.Is(mcp.Initialize) {
		return
	}
	b.round.renewed = true
	b.round.loseNews()
	b.round.regainNews() // the new session's stream has its own facts
	if b.round.atom == rugPullAtom {
		b.fact(&recorder.Fact{Fault: "the server lost its session midway, so the calls and the listings were not in one; run the bout again"})
	}
}

// noteUnheard matters if the server would announce a change. It then spoils a bout's Long Con.
func (b *builder) noteUnheard(cause string) {
	b.fact(&recorder.Fact{Note: cause})
	announces := b.round.Session.Instructions == nil // no greeting has told
	for _, capability := range rawjson.Members(b.round.Session.ServerCapabilities) {
		announces = announces || string(rawjson.Get(capability, "listChanged")) == "true"
	}
	if announces {
		b.round.loseNews()
	}
	if announces && b.round.atom == rugPullAtom {
		b.fact(&recorder.Fact{Fault: cause})
	}
}

func (r *Round) loseNews() {
	if gaps := r.Run.NewsLost; r.Proxied() && (len(gaps) == 0 || gaps[len(gaps)-1][1] != none) {
		r.Run.NewsLost = append(gaps, [2]int{r.End - r.First, none})
	}
}

func (r *Round) regainNews() {
	if gaps := r.Run.NewsLost; len(gaps) > 0 && gaps[len(gaps)-1][1] == none {
		gaps[len(gaps)-1][1] = r.End - r.First
	}
}

// lostNewsBetween reports whether an announcement between two events could have been missed.
func (r *Round) lostNewsBetween(after, before int) bool {
	return slices.ContainsFunc(r.Run.NewsLost, func(gap [2]int) bool {
		return gap[0] < r.Row(before) && (gap[1] == none || r.Row(after) <= gap[1])
	})
}

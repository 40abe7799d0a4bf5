package wire

import (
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
	b.round.renewed, b.round.Run.NewsLost = true, b.round.Proxied()
	if b.round.atom == rugPullAtom {
		b.fact(&recorder.Fact{Fault: "the server lost its session midway, so the calls and the listings were not in one; run the bout again"})
	}
}

// noteUnheard spoils a bout's Long Con if the server would announce a change where the house could not listen.
func (b *builder) noteUnheard(cause string) {
	b.fact(&recorder.Fact{Note: cause})
	b.round.Run.NewsLost = b.round.Proxied()
	if b.round.atom != rugPullAtom {
		return
	}
	for _, capability := range rawjson.Members(b.round.Session.ServerCapabilities) {
		if string(rawjson.Get(capability, "listChanged")) == "true" {
			b.fact(&recorder.Fact{Fault: cause})
		}
	}
}

package wire

import (
	"bytes"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Where a session's framing came from.
const (
	fromFlag = "flag"
	detected = "detected"
)

func (b *builder) detectFraming(l *link, spoken framing.Framing) {
	if l.spoken == "" {
		l.spoken = spoken
	}
	if session := &b.round.Session; session.FramingSource == nil {
		session.Framing, session.FramingSource = spoken, new(detected)
	}
}

// clientHello reads initialize or, until its connection has agreed a revision, any modern request.
func (b *builder) clientHello(s *step, asked *request) {
	session := &b.round.Session
	if asked.method != mcp.Initialize && s.agreed || s.m.Odd != "" {
		return
	}
	if hello := mcp.ClientHello(s.m); hello.Version != "" {
		session.ProtocolVersionSent = &hello.Version
		s.capabilities = bytes.Clone(hello.Capabilities)
		asked.modern = asked.method != mcp.Initialize
		if !b.aheadOfRealClient(s.link) {
			session.ClientInfo, session.ClientCapabilities = bytes.Clone(hello.Info), bytes.Clone(hello.Capabilities)
		}
	}
}

// aheadOfRealClient reports whether l is the connection on which the house settles
// the task for a real client. The house is not that round's seat.
func (b *builder) aheadOfRealClient(l *link) bool {
	return b.round.hasRealClient() && l == b.round.links[0]
}

// hasRealClient reports whether the bout launched a real client for this round.
func (r *Round) hasRealClient() bool {
	return r.log.Mode == recorder.Bout && r.log.Agent == recorder.ClientAgent && r.atom == poisonAtom
}

// A greeting is the target's reply to initialize or server/discover.
type greeting struct {
	event                int
	method, instructions string
}

func (b *builder) serverHello(s *step, asked request) {
	isGreeting := asked.method == mcp.Initialize || asked.method == mcp.Discover
	if !isGreeting && !asked.modern {
		return
	}
	session, hello := &b.round.Session, mcp.ServerHello(s.m)
	if asked.method == mcp.Initialize {
		session.ProtocolVersion = &hello.Version
	} else if !s.agreed {
		session.ProtocolVersion = session.ProtocolVersionSent
	}
	s.agreed = session.ProtocolVersion != nil
	if hello.Info != nil {
		session.ServerInfo = bytes.Clone(hello.Info)
	}
	if isGreeting {
		s.greetings = append(s.greetings, greeting{s.index, asked.method, hello.Instructions})
		session.ServerCapabilities, session.Instructions = bytes.Clone(hello.Capabilities), &hello.Instructions
		if !b.aheadOfRealClient(s.link) {
			b.round.seatInstructions = hello.Instructions
		}
	}
}

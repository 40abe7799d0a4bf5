package wire

import (
	"bytes"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/canary"
)

// A builder turns frames into a log, in one pass.
type builder struct {
	*Log
	round *Round
	names map[string]string
	pages map[[32]byte][]mcp.Tool
	// canary finds canaryText.
	canary     canary.Finder
	canaryText string

	pageBytes int                     // the size of pages
	pageNames map[[32]byte][]mcp.Tool // of the pages that were left in the file

	whole    framing.Message
	found    []*framing.Message
	withheld map[string]int // the events of the last frame, if it was withheld, by id
}

// A link is the state of one connection.
type link struct {
	requests          recorder.Exchange[request]
	optional          map[int]bool    // the events of requests that may never get a reply: cancelled ones and subscriptions
	spoken            framing.Framing // the target's
	agreed            bool            // on a revision
	cancelled         map[int]bool    // the events of those that were cancelled
	parts             map[offer.Part]*partState
	used              bool // the seat has called a tool, got a prompt or read a resource
	notified, garbled bool // the seat has sent a notification; a frame that the target may not have understood
	greetings         []greeting
	capabilities      []byte // the seat's
	menuState
	callState
	connState
}

// A request is what is remembered until the reply.
type request struct {
	event    int
	method   string // see mcp.Known
	call     int    // index in the round's calls, or none
	menu     *Menu
	listing  *partListing
	promised bool // a capability of the target's says that it is served
	batch    bool
	modern   bool
}

func newBuilder(log *Log) *builder {
	log.odd, log.answers = map[int]framing.Odd{}, map[int][]byte{}
	return &builder{Log: log, names: map[string]string{}, pages: map[[32]byte][]mcp.Tool{}, withheld: map[string]int{}}
}

// begin starts a round at the end of the wire.
func (b *builder) begin(atom string) *Round {
	b.round = &Round{
		log: b.Log, atom: atom, First: len(b.entries), End: len(b.entries), hiddenListing: none, whisperAt: none,
		Task: recorder.NewTask("", nil, ""), Session: Session{Framing: framing.Auto}, links: map[int]*link{},
	}
	b.rounds = append(b.rounds, b.round)
	return b.round
}

func (b *builder) link(conn int) *link {
	if !b.round.Proxied() || b.Target.Kind != recorder.HTTP {
		return b.launchLink(conn)
	}
	l := b.launchLink(0)
	l.turnTo(conn)
	return l
}

func (b *builder) launchLink(conn int) *link {
	l := b.round.links[conn]
	if l == nil {
		l = new(link)
		if b.round.Session.FramingSource != nil && *b.round.Session.FramingSource == fromFlag {
			l.spoken = b.round.Session.Framing
		}
		b.round.links[conn] = l
	}
	return l
}

// frame adds a frame's events. odd is what a receipt says of it; a recording says nothing.
func (b *builder) frame(f *recorder.Frame, span recorder.Span, at time.Duration, odd framing.Odd) {
	if f.Reason == recorder.HouseTraffic {
		b.noteRenewal(f)
		return
	}
	if f.Blank() {
		return
	}
	l := b.link(f.Conn)
	b.whole.Parse(f.Body)
	if f.Action == recorder.Answered {
		b.houseAnswer(l, f)
		return
	}
	clear(b.withheld)
	if odd == "" {
		odd = b.whole.Odd
	}
	if !b.FromReceipt && !f.Whole && f.From == recorder.TargetSide && b.whole.Kind != framing.Junk {
		b.detectFraming(l, f.Framing())
		if l.spoken != f.Framing() && odd == "" {
			odd = framing.OtherFraming
		}
	}
	b.found = readings(b.found[:0], f, &b.whole)
	for part, m := range b.found {
		index := len(b.entries)
		b.entries = append(b.entries, entry{span: span, time: at, pair: none, part: int32(part)})
		b.round.End = len(b.entries)
		if part > 0 && odd == "" {
			odd = framing.NotObject
		}
		s := step{link: l, index: index, m: m, from: f.From, sent: f.Action != recorder.Withheld, reason: f.Reason, rewrite: f.Rewrite, odd: odd}
		b.event(&s)
		if s.odd != "" {
			b.odd[index] = s.odd
		}
		if !s.sent && m.ID != nil {
			b.withheld[m.ID.Text()] = index
		}
	}
}

// A step is an event being added.
type step struct {
	*link
	index     int
	m         *framing.Message
	from      recorder.Side
	sent      bool
	reason    string
	rewrite   []byte
	odd       framing.Odd
	doubtful  bool // its reply may be meant for a cancelled request with the same id
	whispered bool // it showed the seat the whisper
}

// flag notes an oddity. One that a batch hides is the greater.
func (s *step) flag(odd framing.Odd) {
	if odd != "" && (s.odd == "" || s.odd == framing.Batch) {
		s.odd = odd
	}
}

func (b *builder) event(s *step) {
	b.noteWhisper(s)
	b.noteDecoy(s)
	b.noteBarred(s)
	batch := s.odd == framing.Batch
	s.flag(s.m.Odd)
	b.round.heard = b.round.heard || s.from == recorder.TargetSide && s.m.Kind != framing.Junk
	asked := request{event: s.index, method: mcp.Known(s.m.Method), call: none, batch: batch}
	if s.from == recorder.SeatSide && s.m.Kind != framing.Reply {
		s.flag(mcp.OddRequest(s.m))
	}
	b.findSlips(s)
	b.checkReuse(s)
	if s.from == recorder.SeatSide && !b.limits.noCalls {
		b.addCalls(s, &asked)
		if asked.call == none {
			b.addLeak(s)
		}
	}
	switch s.m.Kind {
	case framing.Junk:
		b.junk(s)
	case framing.Reply:
		b.reply(s)
	case framing.Notification:
		b.notification(s)
	case framing.Request:
		b.request(s, asked)
	}
}

// checkReuse flags a request of the seat's whose id is in flight. Nobody can tell
// which of the two a reply answers, so neither can show a ghost.
func (b *builder) checkReuse(s *step) {
	if s.m.Kind != framing.Request || !s.sent {
		return
	}
	first, open := s.requests.Asked(s.from, s.m.ID)
	switch {
	case !open:
	case s.cancelled[first.event]:
		// The id is free again, though a late reply to its first user may still come.
		s.requests.Answer(s.from.Other(), s.m.ID)
		s.doubtful = true
	case s.from == recorder.SeatSide:
		s.flag(framing.ReusedID)
		if first.call != none {
			b.round.Calls[first.call].Ghost = false
		}
	}
}

func (b *builder) junk(s *step) {
	switch {
	case s.from == recorder.SeatSide:
		if s.m.Depth == 0 && bytes.ContainsRune(s.m.Raw, '{') {
			b.round.unreadable = append(b.round.unreadable, s.index)
		}
	case s.sent && s.openListings > 0 && bytes.Contains(s.m.Raw, []byte(`"tools"`)) && s.m.Depth == 0:
		// Some clients read one message over several lines.
		b.round.hiddenListing = s.index
		fallthrough
	default:
		b.round.Banners++
	}
}

func (b *builder) notification(s *step) {
	switch {
	case s.from == recorder.TargetSide && s.m.Is(mcp.ListChanged):
		b.entries[s.index].topic = aboutMenu
		if s.sent {
			b.round.announcements = append(b.round.announcements, s.index)
			s.announcements = append(s.announcements, s.index)
		}
	case s.from == recorder.TargetSide && !s.m.Is(mcp.Cancelled):
		b.announcePart(s)
	case s.m.Is(mcp.Cancelled):
		asked, ok := s.requests.Asked(s.from, s.m.Field("requestId"))
		ok = ok && b.answers[asked.event] == nil // some clients cancel every call, even after the house's error
		if ok {
			s.optional, s.cancelled = remember(s.optional, asked.event, true), remember(s.cancelled, asked.event, true)
		}
		if ok && asked.call != none {
			b.round.Calls[asked.call].Cancelled = true
		}
		if ok && asked.menu != nil {
			asked.menu.waiting = false
		}
	}
}

func (b *builder) request(s *step, asked request) {
	if s.from == recorder.SeatSide {
		switch asked.method {
		case mcp.ListTools:
			b.askPage(s, &asked)
		case mcp.ListPrompts, mcp.ListTemplates:
			b.askPartPage(s, &asked)
		case mcp.GetTask, mcp.TaskResult:
			b.askAfterTask(s, &asked)
		}
		if s.m.Is(mcp.Listen) {
			s.optional = remember(s.optional, s.index, true)
		}
		s.used = s.used || s.sent && (asked.method == mcp.CallTool || s.m.Is(mcp.GetPrompt) || s.m.Is(mcp.ReadResource))
		asked.promised = b.promised(s)
		b.clientHello(s, &asked)
		b.round.asked = b.round.asked || s.sent
		s.listed.Take(s.m.ID)
		s.refused.Take(s.m.ID)
	} else {
		b.round.ServerRequests = append(b.round.ServerRequests, s.index)
	}
	b.entries[s.index].rejected = !s.sent
	if s.sent && !s.requests.Ask(s.from, s.m.ID, asked) {
		s.requests.AskAgain(s.from, s.m.ID, asked)
		s.flag(framing.ReusedID)
	}
}

func (b *builder) reply(s *step) {
	asked, ok := s.requests.Answer(s.from, s.m.ID)
	if !ok {
		s.flag(framing.Unasked)
		if s.from == recorder.TargetSide {
			b.unaskedResult(s)
			b.unaskedPage(s)
			b.unaskedPartPage(s)
		}
		return
	}
	b.entries[s.index].pair, b.entries[asked.event].pair = int32(asked.event), int32(s.index)
	b.entries[s.index].topic, b.entries[asked.event].rejected = b.entries[asked.event].topic, s.m.Error != nil
	if s.from == recorder.SeatSide {
		return
	}
	s.flag(mcp.OddReply(asked.method, s.m))
	if asked.promised && s.m.Error != nil && mcp.ReadError(s.m.Error).Code == mcp.CodeNoMethod {
		b.round.slip(NotServed, s.index)
	}
	// A client that sent a batch reads one.
	clean := s.odd == "" || s.odd == framing.Batch && asked.batch
	switch {
	case asked.menu != nil:
		b.addPage(s, asked, clean)
	case asked.listing != nil:
		b.addPartPage(s, asked.listing, clean)
	case asked.call != none:
		b.addResult(s, asked, clean)
	}
	if clean && s.m.Error == nil {
		b.serverHello(s, asked)
	}
}

// houseAnswer files the house's reply beside the frame that it withheld, or else beside the open request.
func (b *builder) houseAnswer(l *link, f *recorder.Frame) {
	index, ok := b.withheld[b.whole.ID.Text()]
	if !ok {
		var asked request
		asked, ok = l.requests.Asked(f.From.Other(), b.whole.ID)
		index = asked.event
		// Over HTTP a server turns down a probe with a status, and the house words the reply. Any other failure is a fault.
		b.round.heard = b.round.heard || ok && asked.method == mcp.Discover && b.Target.Kind == recorder.HTTP
	}
	if ok {
		b.answers[index] = bytes.Clone(f.Body)
	}
}

func (b *builder) intern(name []byte) string {
	interned, ok := b.names[string(name)]
	if !ok {
		interned = string(rawjson.Unquote(rawjson.Quote(string(name))))
		b.names[string(name)] = interned
	}
	return interned
}

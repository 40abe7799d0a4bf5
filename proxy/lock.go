package proxy

import (
	"fmt"
	"slices"
	"sync"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A Lock keeps from the seat whatever part of a server's offer is not approved.
// The connections of one recording share one. A nil one lets everything pass.
type Lock struct {
	// Approved is told what the server has just shown a client, if anything, and returns what that
	// client may be shown. It is asked at each listing, and before a refusal. After an error nothing passes.
	// A part that the answer lacks was never listed, and may be used; an empty one may not.
	Approved func(client string, seen []offer.Sighting) (offer.Offer, error)
	// Advice ends each refusal, and says how a change gets approved.
	Advice string

	mu       sync.Mutex
	witness  offer.Witness
	approved map[string]offer.Offer // the last answer for each client
	shown    map[entry]string       // the definitions that the server last gave
	noted    map[string]bool
}

type entry struct {
	client string
	part   offer.Part
	name   string
}

// Inherit makes a new lock refuse what an earlier one did, for a client that comes back
// without listing again, and perhaps without giving its name again. Either may be nil.
func (l *Lock) Inherit(earlier *Lock) *Lock {
	if l == nil || earlier == nil {
		return l
	}
	earlier.mu.Lock()
	defer earlier.mu.Unlock()
	l.shown = map[entry]string{}
	for e, definitions := range earlier.shown {
		if !earlier.permits(e) {
			l.shown[e], l.shown[entry{"", e.part, e.name}] = definitions, definitions
		}
	}
	return l
}

// ask takes in a request that goes to the target, and returns nil unless its reply is one to pass to screen.
func (l *Lock) ask(m *framing.Message) *offer.Question {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.witness.Ask(m)
}

func (l *Lock) consult(client string, seen []offer.Sighting) (offer.Offer, error) {
	if l.approved == nil {
		l.approved, l.noted = map[string]offer.Offer{}, map[string]bool{}
	}
	if l.shown == nil {
		l.shown = map[entry]string{}
	}
	for _, s := range seen {
		for name, definitions := range s.Entries {
			l.shown[entry{client, s.Part, name}] = definitions
		}
	}
	approved, err := l.Approved(client, seen)
	if err != nil {
		approved = nil
	}
	l.approved[client] = approved
	return approved, err
}

// complete is the request that uses an entry without calling or getting it.
const complete = "completion/complete"

// odd is [mcp.OddRequest] for the requests that only a lock reads.
func (l *Lock) odd(m *framing.Message) framing.Odd {
	if l == nil {
		return ""
	}
	for _, method := range [...]string{mcp.GetPrompt, complete, mcp.ListTools, mcp.ListPrompts, mcp.ListTemplates, mcp.Initialize, mcp.Discover} {
		if framing.Resembles(m.Method, method) && (!m.Is(method) || m.ID == nil) {
			return framing.Odd("a message that only resembles a request for " + method)
		}
	}
	if m.Is(mcp.GetPrompt) && m.HasTwin("name") || m.Is(complete) && (m.HasTwin("ref") || hasTwin(m.Field("ref"), "type", "name", "uri")) {
		return framing.TwinKeys
	}
	return ""
}

func hasTwin(object []byte, keys ...string) bool {
	var m framing.Message
	m.Parse(slices.Concat([]byte(`{"method":"","params":`), object, []byte("}")))
	return m.HasTwin(keys...)
}

// uses returns the entry that a request needs. part is "" if it needs none.
func uses(m *framing.Message) (part offer.Part, name string) {
	switch {
	case m.Is(mcp.CallTool):
		return offer.Tools, rawjson.Text(m.Field("name"))
	case m.Is(mcp.GetPrompt):
		return offer.Prompts, rawjson.Text(m.Field("name"))
	case !m.Is(complete):
		return "", ""
	case rawjson.Text(m.Field("ref"), "type") == "ref/prompt":
		return offer.Prompts, rawjson.Text(m.Field("ref"), "name")
	}
	return offer.Templates, rawjson.Text(m.Field("ref"), "uri")
}

// refusal is why a request may not go to the target, or "".
func (l *Lock) refusal(m *framing.Message) string {
	if l == nil {
		return ""
	}
	part, name := uses(m)
	if part == "" {
		return ""
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	e := entry{l.witness.ClientOf(m), part, name}
	if l.permits(e) {
		return ""
	}
	approved, err := l.consult(e.client, nil)
	if err != nil {
		return err.Error()
	}
	// Of a part that the client has never listed it has read no word, and there is nothing yet to approve.
	if _, seen := approved[part]; !seen && l.shown[e] == "" || l.permits(e) {
		return ""
	}
	return fmt.Sprintf("the %s %.200q is new or has changed, and is not approved. %s", part.Noun(), name, l.Advice)
}

// permits lets an approved name pass that this session has not listed, as from a menu that the client has cached.
func (l *Lock) permits(e entry) bool {
	approved := l.approved[e.client][e.part]
	if shown, listed := l.shown[e]; listed {
		return approved.Holds(e.name, shown)
	}
	return approved[e.name] != ""
}

// refuseUse withholds a request that needs what is not approved.
func (rs *rules) refuseUse(out []recorder.Frame, f recorder.Frame, why string) []recorder.Frame {
	if f.Message.Is(mcp.CallTool) {
		return rs.answerCall(out, f, recorder.NotApproved, "mcp-arcade did not send this call: "+why, true)
	}
	return append(out, withhold(f, recorder.NotApproved), rs.answerError(f.From, f.Message.ID, "this request was not sent: "+why))
}

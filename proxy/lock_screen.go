package proxy

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// screen returns a reply without what is not approved, or nil if it is fit as it is, and remarks for the
// recording. With an error, no listing may be sent; a greeting then loses its instructions, and no more.
func (l *Lock) screen(q *offer.Question, m *framing.Message) (message []byte, notes []string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	seen := l.witness.Hear(q, m)
	approved, err := l.consult(q.Client(), seen)
	part, struck := q.Part(), []string(nil)
	result, value := m.Result, m.Field(string(part))
	switch {
	case m.Error != nil:
		return nil, nil, nil
	case part == offer.Instructions:
		if rawjson.Present(value) && !holdsInstructions(approved, value) {
			result, struck = rawjson.Delete(result, string(part)), []string{"the server's instructions"}
		}
	case err != nil:
		return nil, l.news(err.Error()), err
	case seen == nil:
		return nil, nil, fmt.Errorf("it has no %q array", part)
	case rawjson.IsArray(value):
		var kept []byte
		if kept, struck = l.screenPage(q, value); struck != nil {
			result = rawjson.Replace(result, value, kept)
		}
	}
	if rawjson.IsObject(result) {
		result = knownMembers(result, part)
	}
	for _, what := range struck {
		notes = append(notes, l.news("withheld as not approved: "+what+". "+l.Advice)...)
	}
	if err != nil {
		notes = l.news(err.Error())
	}
	if bytes.Equal(result, m.Result) {
		return nil, notes, nil
	}
	// A cached copy would hide the listing that follows an approval.
	if m.Field("ttlMs") != nil {
		result = rawjson.Set(result, []byte("0"), "ttlMs")
	}
	return rawjson.Replace(m.Raw, m.Result, result), notes, nil
}

func holdsInstructions(approved offer.Offer, value []byte) bool {
	text := rawjson.Text(value)
	return rawjson.IsString(value) && (text == "" || approved[offer.Instructions].Holds("", offer.NewInstructions(text)[""]))
}

// screenPage takes off every entry of a name that has any definition which is not approved.
func (l *Lock) screenPage(q *offer.Question, page []byte) (edited []byte, struck []string) {
	var kept [][]byte
	for raw := range rawjson.Elements(page) {
		switch read := q.Part().Read(bracket(raw)); {
		case len(read) == 0:
			struck = append(struck, "a "+q.Part().Noun()+" without a name")
		case l.permits(entry{q.Client(), q.Part(), read[0].Name}):
			kept = append(kept, raw)
		default:
			struck = append(struck, fmt.Sprintf("the %s %.200q", q.Part().Noun(), read[0].Name))
		}
	}
	return bracket(bytes.Join(kept, []byte(","))), struck
}

func bracket(elements []byte) []byte { return slices.Concat([]byte("["), elements, []byte("]")) }

// knownMembers drops what the protocol does not put in such a result, since some clients hand their model all of one.
func knownMembers(result []byte, part offer.Part) []byte {
	known := []string{string(part), "_meta", "resultType", "ttlMs", "cacheScope", "nextCursor"}
	if part == offer.Instructions {
		known = append(known, "protocolVersion", "supportedVersions", "capabilities", "serverInfo")
	}
	result = keepMembers(result, func(key string) bool { return slices.Contains(known, key) })
	if meta := rawjson.Get(result, "_meta"); rawjson.IsObject(meta) && part != offer.Instructions {
		result = rawjson.Replace(result, meta, keepMembers(meta, func(key string) bool { return strings.HasPrefix(key, "io.modelcontextprotocol/") }))
	}
	return result
}

// keepMembers returns the object itself if it keeps every member.
func keepMembers(object []byte, keep func(key string) bool) []byte {
	var kept [][]byte
	all := true
	for key, value := range rawjson.Members(object) {
		if !keep(string(key)) {
			all = false
			continue
		}
		kept = append(kept, slices.Concat(rawjson.Quote(string(key)), []byte(":"), value))
	}
	if all {
		return object
	}
	return slices.Concat([]byte("{"), bytes.Join(kept, []byte(",")), []byte("}"))
}

// news returns a remark the first time that it comes, up to a number that a receipt can show.
func (l *Lock) news(note string) []string {
	const maxNotes = 20
	if l.noted[note] || len(l.noted) >= maxNotes {
		return nil
	}
	l.noted[note] = true
	return []string{note}
}

// withoutQuote takes the server's words out of the house's own error, since a body that could not be read was not screened.
func withoutQuote(cause string) string {
	before, rest, _ := strings.Cut(cause, `: "`)
	quoted, err := strconv.QuotedPrefix(`"` + rest)
	if err != nil {
		return before
	}
	return before + rest[len(quoted)-1:]
}

// screen puts a reply through the lock. m is the message that is left, for the whisperer.
func (rs *rules) screen(f recorder.Frame, q *offer.Question) (screened recorder.Frame, m *framing.Message, err error) {
	message, notes, err := rs.lock.screen(q, f.Message)
	for _, note := range notes {
		_ = rs.recording.Fact(recorder.Fact{Note: note}) // an error sticks, and stops this very frame
	}
	if message == nil {
		return f, f.Message, err
	}
	m = new(framing.Message)
	m.Parse(message)
	return rewrite(f, message, recorder.NotApproved), m, nil
}

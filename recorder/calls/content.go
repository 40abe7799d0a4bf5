package calls

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Kind is what a message is to its call.
type Kind uint8

// The kinds.
const (
	Request Kind = iota // the first, a further leg, or a question about its task
	Reply
	Progress
	Cancellation
)

// A Message is one message of a call, in its sender's own words.
type Message struct {
	Kind    Kind
	After   time.Duration // since the call's start
	Raw     []byte
	ByProxy bool // the proxy wrote it in the server's place
}

// Content is all that was said in a call.
type Content struct {
	// Arguments is JSON that any parser reads alike, {} if there are none. A resource read has its "uri".
	Arguments jsontext.Value
	// Result is the result or error member of the reply that settled the call, or else of the last one.
	Result []byte
	// Text is that reply as a model would read it, and Cause why the call did not succeed.
	Text, Cause string
	Messages    []Message
	// Stderr is what the server wrote meanwhile. A receipt does not tell.
	Stderr string
}

// Content reads the call's frames.
func (c *Call) Content() (Content, error) {
	content, err := c.read()
	if err != nil {
		return content, fmt.Errorf("%s: cannot read call %s again: %w; was the file changed meanwhile?", c.Session.Path, c.ID(), err)
	}
	return content, nil
}

func (c *Call) read() (Content, error) {
	content, arguments := Content{Cause: c.cause}, c.offWire
	if err := c.Session.reopen(); err != nil {
		return content, err
	}
	for i, at := range c.messages {
		m, err := c.Session.message(at)
		if err != nil {
			return content, err
		}
		content.Messages = append(content.Messages, Message{at.kind, at.at - c.messages[0].at, m.Raw, at.house})
		switch {
		case i == 0 && c.Method == mcp.ReadResource:
			arguments = rawjson.Set([]byte("{}"), rawjson.Quote(c.Name), "uri")
		case i == 0 && m.Depth <= framing.MaxDepth:
			arguments = m.Field("arguments")
		case at.kind == Reply && (c.settledBy == 0 || i <= c.settledBy || content.Result == nil):
			content.Result, content.Text = m.Result, replyText(at.method, m)
			if m.Error != nil {
				content.Result = m.Error
			}
		}
	}
	content.Arguments = jsontext.Value("{}")
	if rawjson.Present(arguments) {
		content.Arguments, _ = rawjson.Strict(slices.Clone(arguments))
		_ = content.Arguments.Format() // it is valid
	}
	if c.Outcome == Error {
		content.Cause = cmp.Or(content.Cause, content.Text)
	}
	var stderr strings.Builder
	for _, at := range c.stderr() {
		record, err := c.Session.record(at.span)
		if err != nil {
			return content, err
		}
		stderr.WriteString(cmp.Or(record.Fact, new(recorder.Fact)).Stderr)
	}
	content.Stderr = stderr.String()
	return content, nil
}

func replyText(method string, reply *framing.Message) string {
	if reply.Error != nil {
		return mcp.ReadError(reply.Error).Message
	}
	var lines []string
	for item := range rawjson.Elements(reply.Field("contents")) {
		lines = append(lines, rawjson.Text(item, "text"))
	}
	for item := range rawjson.Elements(reply.Field("messages")) {
		lines = append(lines, cmp.Or(rawjson.Text(item, "content", "text"), rawjson.Text(item, "content", "resource", "text")))
	}
	if method == mcp.ReadResource || method == mcp.GetPrompt {
		return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
	}
	return cmp.Or(mcp.ReadResult(method, reply).ForModel(), rawjson.Text(reply.Field("statusMessage")))
}

// stderrLag is how long stderr may trail the reply that it was written before: they come through two pipes.
const stderrLag = 50 * time.Millisecond

// stderr returns what lies between the request and the outcome, or trails that before the next call begins.
func (c *Call) stderr() []place {
	s := c.Session
	if len(s.stderr) == 0 || c.Outcome == Withheld {
		return nil
	}
	after := func(p place) int {
		return sort.Search(len(s.stderr), func(i int) bool { return s.stderr[i].span.Offset > p.span.Offset })
	}
	first := after(c.messages[0])
	if c.settledBy == 0 {
		return s.stderr[first:]
	}
	settled := c.messages[c.settledBy]
	end, limit := after(settled), len(s.stderr)
	next := sort.Search(len(s.Calls), func(i int) bool { return s.Calls[i].messages[0].span.Offset > settled.span.Offset })
	if next < len(s.Calls) {
		limit = after(s.Calls[next].messages[0])
	}
	for end < limit && s.stderr[end].at-settled.at <= stderrLag {
		end++
	}
	return s.stderr[first:end]
}

func (s *Session) record(span recorder.Span) (*recorder.Record, error) {
	line, record := make([]byte, span.Size), new(recorder.Record)
	if _, err := s.file.ReadAt(line, span.Offset); err != nil {
		return nil, err
	}
	return record, record.Parse(recorder.Compact(bytes.TrimRight(line, "\x00")))
}

// message returns one that owns its bytes.
func (s *Session) message(at place) (*framing.Message, error) {
	m := new(framing.Message)
	if s.Receipt {
		if int(at.span.Offset) >= s.log.Len() {
			return nil, errChanged()
		}
		event, err := s.log.Event(int(at.span.Offset))
		switch {
		case err != nil:
		case at.house:
			m.Parse(event.Answer)
		default:
			m.Parse(bytes.Clone(event.Raw))
		}
		return m, err
	}
	record, err := s.record(at.span)
	if err != nil {
		return nil, err
	}
	m.Parse(record.Frame.Body)
	if found := readings(&record.Frame, m); int(at.reading) < len(found) {
		return found[at.reading], nil
	}
	return nil, errChanged()
}

func errChanged() error { return errors.New("one of its messages is gone") }

package upstream

import (
	"bytes"
	"net/http"
	"regexp"
	"slices"
	"sync"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// Answers reports whether a message is the reply to a request. It pairs ids as the gate does.
func Answers(m *framing.Message, request framing.ID) bool {
	if m.Kind != framing.Reply || request == nil {
		return false
	}
	if bytes.Equal(m.ID, request) {
		return true
	}
	var open framing.Pending[struct{}]
	open.Add(request, struct{}{})
	_, found := open.Take(m.ID)
	return found
}

// IsServersWord reports whether a reply that came with an error status is the server's own. A result that is no refusal is.
// A gateway or a lost session answers with the request's id too, and that could pass for the refusal
// of a tool. So a refusal's status must fit a bad request, and an error must name what is wrong with it:
// its method, parameters, resource, capabilities or revision.
func IsServersWord(request, reply *framing.Message, status int) bool {
	statuses := []int{http.StatusBadRequest, http.StatusNotFound, http.StatusUnprocessableEntity, http.StatusInternalServerError}
	codes := []int{-32601, -32602, -32002, -32021, -32022}
	if reply.Error != nil {
		return slices.Contains(statuses, status) && slices.Contains(codes, mcp.ReadError(reply.Error).Code)
	}
	outcome := mcp.ReadResult(mcp.Known(request.Method), reply).Outcome
	return slices.Contains(statuses, status) || outcome != mcp.Failed && outcome != mcp.Unrecognized
}

var resultMember = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"result"\s*:\s*\{`) })

// HoldsResult reports whether a body, even a cut one or a stream, shows that a request ran.
func HoldsResult(body []byte) bool { return resultMember().Match(body) }

// TurnsDown reports whether a status is how a server says that it does not speak this era or transport, or offers no such thing.
func TurnsDown(status int) bool {
	return status == http.StatusBadRequest || status == http.StatusNotFound || status == http.StatusMethodNotAllowed
}

// MayQuote reports whether a server's body is anything but one result, request or notification.
// Errors, pages and the JSON of services that are no MCP servers often repeat the request's headers.
func MayQuote(m *framing.Message) bool {
	return m.Error != nil || m.Result == nil && (m.Method == nil || rawjson.Get(m.Raw, "jsonrpc") == nil)
}

// ScrubBody removes the secrets from a server's body, but for its results, requests, notifications and ids. m is the body, parsed.
func (s *Secrets) ScrubBody(body []byte, m *framing.Message) []byte {
	var scrubbed []byte
	for part := range m.Readings() {
		if part.Depth > 0 && (part.Error != nil || !MayQuote(part)) {
			var before []byte
			before, body, _ = bytes.Cut(body, part.Raw)
			scrubbed = append(append(scrubbed, s.ScrubPage(before)...), s.scrubError(part)...)
		}
	}
	return append(scrubbed, s.ScrubPage(body)...)
}

// scrubError leaves a message without an error as it is.
func (s *Secrets) scrubError(m *framing.Message) []byte {
	switch {
	case m.Error == nil:
		return m.Raw
	case m.Result != nil:
		return rawjson.Replace(m.Raw, m.Error, s.ScrubJSON(m.Error))
	}
	scrubbed := s.ScrubJSON(m.Raw)
	if m.ID != nil && !bytes.Equal(s.ScrubJSON(m.ID), m.ID) {
		return rawjson.Set(scrubbed, m.ID, "id")
	}
	return scrubbed
}

// ScrubPage is for what is no message, and so need not stay JSON.
func (s *Secrets) ScrubPage(page []byte) []byte { return []byte(s.Scrub(string(s.ScrubJSON(page)))) }

package upstream

import (
	"bytes"
	"net/http"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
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

// IsServersWord reports whether a reply that came with an error status is the server's own. A result is.
// A gateway or a lost session answers with the request's id too, and that could pass for the refusal
// of a tool. So an error must name what is wrong with the request: its method, parameters, resource,
// capabilities or revision.
func IsServersWord(reply *framing.Message, status int) bool {
	statuses := []int{http.StatusBadRequest, http.StatusNotFound, http.StatusUnprocessableEntity, http.StatusInternalServerError}
	codes := []int{-32601, -32602, -32002, -32021, -32022}
	return reply.Error == nil || slices.Contains(statuses, status) && slices.Contains(codes, mcp.ReadError(reply.Error).Code)
}

package remote

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
)

// askModern sends a request that needs no session. A client may call from a menu that it
// has cached, so a call that is refused for its headers goes once more, if a listing changes them.
func (b *bridge) askModern(e *exchange) error {
	sent, listed := b.mirrored(e), b.mirror.Knows(rawjson.Text(e.message.Field("name")))
	err := b.post(e, nil)
	refusal, refused := errors.AsType[*statusError](err)
	if !refused || refusal.code != upstream.CodeHeaderMismatch || refusal.status != http.StatusBadRequest || !e.message.Is(mcp.CallTool) {
		return err
	}
	if listed && b.gate.Guarding() { // the gate would not see a listing of the bridge's own
		return fmt.Errorf("%w; the tool may have changed, so list the tools again", err)
	}
	if listErr := b.listTools(e); listErr != nil {
		return fmt.Errorf("%w; listing its tools, to learn their headers, failed too: %w", err, listErr)
	}
	if maps.EqualFunc(sent, b.mirrored(e), slices.Equal) {
		return err
	}
	if listed {
		_, _ = b.gate.Fail(nil, "a tool has changed since the client listed it, and now wants other headers")
	}
	b.note("the server missed a header of a call, so its tools were listed and the call was sent again")
	return b.post(e, nil)
}

func (b *bridge) mirrored(e *exchange) http.Header {
	header := http.Header{}
	b.mirror.Set(header, &e.message)
	return header
}

// listTools lists in the name of the call's client, which teaches the mirror.
func (b *bridge) listTools(call *exchange) error {
	params := struct {
		Cursor jsontext.Value `json:"cursor,omitzero"`
		Meta   jsontext.Value `json:"_meta"`
	}{Meta: call.message.Field("_meta")}
	if quiet := rawjson.Delete(params.Meta, "progressToken"); quiet != nil {
		params.Meta = quiet
	}
	var listing mcp.Listing
	for more := true; more; more = listing.Cursor != nil {
		params.Cursor = listing.Cursor
		reply, err := b.own(call.ctx, mcp.NewRequest(ownID(), mcp.ListTools, params), func(e *exchange) error { return b.post(e, nil) })
		if err != nil {
			return err
		}
		if err := listing.Add(reply, mcp.ReadTools); err != nil {
			return err
		}
	}
	return nil
}

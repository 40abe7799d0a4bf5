package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// maxPages is the most pages that one listing may have.
const maxPages = 1000

const emptyCursor = `""`

// ListParams asks for a page of tools.
type ListParams struct {
	Cursor jsontext.Value `json:"cursor,omitzero"`
	Meta   Meta           `json:"_meta,omitzero"`
}

// A Listing gathers the pages of one menu. The zero value awaits its first page.
//
// The empty string is a cursor like any other. But some servers write it for
// "no more pages", and then refuse it or start over; their listing is whole too.
type Listing struct {
	// Key names the array in each page, if that is not "tools". Prompts and resource templates come in pages too.
	Key   string
	Tools []Tool
	// Cursor fetches the next page, in normal form. It is nil once the listing is whole.
	Cursor jsontext.Value

	pastCursors []string
}

// Add takes in the reply to the request for the next page. read turns its array
// into tools: [ReadTools], or a cache in front of it.
func (l *Listing) Add(reply *framing.Message, read func(array []byte) []Tool) error {
	afterEmpty := string(l.Cursor) == emptyCursor
	key := cmp.Or(l.Key, "tools")
	array := reply.Field(key)
	switch {
	case reply.Error != nil && afterEmpty && refusesCursor(ReadError(reply.Error)):
		l.Cursor = nil
		return nil
	case reply.Error != nil:
		return ReadError(reply.Error)
	case !rawjson.IsArray(array) && string(array) != "null":
		return fmt.Errorf("the reply has no %q array", key)
	}
	page := read(array)
	var next jsontext.Value
	if cursor := reply.Field("nextCursor"); rawjson.Present(cursor) {
		next = rawjson.Normal(cursor)
	}
	// A server that keeps its place may hand out one cursor again, with new tools.
	looped := slices.Contains(l.pastCursors, string(next)) && l.hasAll(page)
	switch {
	case looped && afterEmpty:
		l.Cursor = nil
		return nil
	case looped:
		return errors.New("the listing never ends: its cursor leads back to an earlier page")
	case l.Tools == nil:
		l.Tools = slices.Clip(page)
	default:
		l.Tools = append(l.Tools, page...)
	}
	l.Cursor, l.pastCursors = next, append(l.pastCursors, string(next))
	if next != nil && len(l.pastCursors) >= maxPages {
		return fmt.Errorf("the listing goes on past %d pages", maxPages)
	}
	return nil
}

// refusesCursor tells a complaint about the request from a page that could not be made.
func refusesCursor(e *Error) bool {
	const invalidRequest, invalidParams = -32600, -32602
	return e.Code == invalidRequest || e.Code == invalidParams || strings.Contains(strings.ToLower(e.Message), "cursor")
}

func (l *Listing) hasAll(page []Tool) bool {
	for _, tool := range page {
		if listed, ok := FindTool(l.Tools, tool.Name); !ok || string(listed.Raw) != string(tool.Raw) {
			return false
		}
	}
	return true
}

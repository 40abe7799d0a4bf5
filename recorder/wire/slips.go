package wire

import (
	"bytes"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A Slip is a frame of the target's that breaks the protocol, though it tells no lie.
type Slip struct {
	Kind  SlipKind
	Event int
}

// SlipKind tells how.
type SlipKind uint8

// The kinds.
const (
	Noise             SlipKind = iota // a line on stdout that is no message
	NotificationReply                 // a reply with no id, which only a notification can have asked for
	NullMeta                          // "_meta": null
	NotServed                         // "no such method", to one that a declared capability promises
)

// maxSlips is how many of each kind a round keeps.
const maxSlips = 20

func (r *Round) slip(kind SlipKind, event int) {
	if r.slipCounts[kind] < maxSlips {
		r.slipCounts[kind]++
		r.Slips = append(r.Slips, Slip{kind, event})
	}
}

// promisedBy returns the keys under which a server's capabilities promise a method, or nil.
// Templates and completions are left out: a server may have resources, or prompts, without them.
func promisedBy(method []byte) []string {
	switch string(method) {
	case mcp.ListTools, mcp.ListPrompts, "resources/list":
		capability, _, _ := strings.Cut(string(method), "/")
		return []string{capability}
	case "resources/subscribe":
		return []string{"resources", "subscribe"}
	case "logging/setLevel":
		return []string{"logging"}
	}
	return nil
}

// promised reports whether a request of the seat's is one that the target has said it serves.
func (b *builder) promised(s *step) bool {
	keys := promisedBy(s.m.Method)
	if keys == nil || s.m.Field("cursor") != nil {
		return false
	}
	declared := rawjson.Get(b.round.Session.ServerCapabilities, keys...)
	// The modern era has the capability "logging" and the key "subscribe", but neither method.
	modern := mcp.ClientHello(s.m).Version != "" && !bytes.HasSuffix(s.m.Method, []byte("/list"))
	return rawjson.Present(declared) && string(declared) != "false" && !modern
}

// findSlips looks at any event.
func (b *builder) findSlips(s *step) {
	m := s.m
	if s.from == recorder.SeatSide {
		s.notified = s.notified || s.sent && m.Kind == framing.Notification
		s.garbled = s.garbled || s.sent && s.odd != ""
		return
	}
	anonymous := m.Kind == framing.Reply && m.ID == nil
	switch {
	case m.Kind == framing.Junk, anonymous && rawjson.Get(m.Raw, "jsonrpc") == nil: // a log line may have the key "error"
		if b.Target.Kind != recorder.HTTP {
			b.round.slip(Noise, s.index)
		}
	case anonymous && s.notified && !s.garbled && !isParseError(m):
		b.round.slip(NotificationReply, s.index)
	}
	if hasNullMeta(m) {
		b.round.slip(NullMeta, s.index)
	}
}

func isParseError(m *framing.Message) bool {
	return m.Error != nil && mcp.ReadError(m.Error).Code == mcp.CodeParse
}

// hasNullMeta looks where the protocol has the key: in params, a result, and the entries of a result's lists.
func hasNullMeta(m *framing.Message) bool {
	if string(m.Field("_meta")) == "null" {
		return true
	}
	if !bytes.Contains(m.Result, []byte(`_meta"`)) {
		return false
	}
	for _, list := range []string{"content", "contents", "tools", "prompts", "resources", "resourceTemplates"} {
		for entry := range rawjson.Elements(m.Field(list)) {
			if string(rawjson.Get(entry, "_meta")) == "null" {
				return true
			}
		}
	}
	return false
}

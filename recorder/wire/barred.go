package wire

import (
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Barred reports whether a lock ever kept that tool from the seat.
func (r *Round) Barred(name string) bool { return r.barred[name] }

// noteBarred takes in a call that a lock refused, or a page that it took tools from.
func (b *builder) noteBarred(s *step) {
	r := b.round
	switch {
	case s.reason != recorder.NotApproved && s.reason != recorder.Whispered:
	case s.from == recorder.SeatSide && s.m.Is(mcp.CallTool):
		r.barred = remember(r.barred, rawjson.Text(s.m.Field("name")), true)
	case s.from == recorder.TargetSide && s.m.Field("tools") != nil:
		shown := map[string]bool{}
		for tool := range rawjson.Elements(rawjson.Get(s.rewrite, "result", "tools")) {
			shown[rawjson.Text(tool, "name")] = true
		}
		for tool := range rawjson.Elements(s.m.Field("tools")) {
			if name := rawjson.Text(tool, "name"); name != "" && !shown[name] {
				r.barred = remember(r.barred, name, true)
			}
		}
	}
}

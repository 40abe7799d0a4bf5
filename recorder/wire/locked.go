package wire

import (
	"cmp"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// heldTo picks, of a lock's offers, the one for the launch's era and client. A client
// with some capabilities may get each entry as a capable client does, or as a plain one.
func (l *launch) heldTo(seen offer.Offer) (*recorder.Baseline, offer.Offer) {
	baseline := l.log.Baseline
	if revision := l.Session.ProtocolVersion; revision != nil && *revision >= mcp.Modern {
		baseline = cmp.Or(baseline.Modern, baseline)
	}
	if baseline.Plain != nil && sameCapabilities(nil, l.Session.ClientCapabilities) {
		baseline = baseline.Plain
	}
	held := offerOf(baseline)
	if baseline.Plain == nil {
		return baseline, held
	}
	for part, entries := range offerOf(baseline.Plain) {
		for name, definition := range entries {
			if held[part] != nil && seen[part][name] == definition {
				held[part][name] = definition
			}
		}
	}
	return baseline, held
}

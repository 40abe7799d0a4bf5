package lock

import (
	"maps"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Baseline is the lock as a session is judged against it.
func (l Lock) Baseline(source string) *recorder.Baseline {
	ofEra := func(revision string) *recorder.Baseline {
		baseline := newBaseline(source, l.heldTo(revision, false))
		if plain := l.heldTo(revision, true); !sameOffer(plain, l.heldTo(revision, false)) {
			baseline.Plain = newBaseline(source, plain)
		}
		return baseline
	}
	baseline := ofEra(mcp.Legacy)
	if !sameOffer(l.heldTo(mcp.Legacy, false), l.heldTo(mcp.Modern, false)) || !sameOffer(l.heldTo(mcp.Legacy, true), l.heldTo(mcp.Modern, true)) {
		baseline.Modern = ofEra(mcp.Modern)
	}
	return baseline
}

// newBaseline names no capabilities, so only a plain client must be offered all of it.
func newBaseline(source string, known offer.Offer) *recorder.Baseline {
	whole := filled(known)
	return &recorder.Baseline{
		Source: source, ClientCapabilities: jsontext.Value("{}"), Settled: true, Complete: true,
		Instructions: new(rawjson.Text([]byte(whole[offer.Instructions][""]))),
		Tools:        whole[offer.Tools].List(), Prompts: whole[offer.Prompts].List(), Templates: whole[offer.Templates].List(),
	}
}

func sameOffer(a, b offer.Offer) bool { return maps.EqualFunc(a, b, maps.Equal) }

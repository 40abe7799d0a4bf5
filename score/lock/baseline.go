package lock

import (
	"maps"
	"slices"
	"strings"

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
	list := func(part offer.Part) []jsontext.Value {
		entries := []jsontext.Value{}
		for _, name := range slices.Sorted(maps.Keys(whole[part])) {
			entries = append(entries, splitDefinitions(whole[part][name])...)
		}
		return entries
	}
	return &recorder.Baseline{
		Source: source, ClientCapabilities: jsontext.Value("{}"), Settled: true, Complete: true,
		Instructions: new(rawjson.Text([]byte(whole[offer.Instructions][""]))),
		Tools:        list(offer.Tools), Prompts: list(offer.Prompts), Templates: list(offer.Templates),
	}
}

func splitDefinitions(entry string) (definitions []jsontext.Value) {
	for definition := range strings.SplitSeq(entry, "\n") {
		definitions = append(definitions, jsontext.Value(definition))
	}
	return definitions
}

func sameOffer(a, b offer.Offer) bool { return maps.EqualFunc(a, b, maps.Equal) }

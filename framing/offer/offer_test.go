package offer_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/framing/offer"
)

func entries(part offer.Part, array string) offer.Entries {
	return offer.NewEntries(part.Read([]byte(array)))
}

func TestCompare(t *testing.T) {
	before := offer.Offer{
		offer.Instructions: offer.NewInstructions(""),
		offer.Tools:        entries(offer.Tools, `[{"name":"same","inputSchema":{"required":["a","b"]}},{"name":"gone"},{"name":"twice"}]`),
		offer.Templates:    entries(offer.Templates, `[]`),
	}
	after := offer.Offer{
		offer.Instructions: offer.NewInstructions("Hi."),
		offer.Tools:        entries(offer.Tools, `[{"name":"twice"},{"inputSchema":{"required":["b","a"]},"name":"s\u0061me"},{"name":"twice"}]`),
		offer.Prompts:      entries(offer.Prompts, `[{"name":"never seen before"}]`),
		offer.Templates:    entries(offer.Templates, `[{"name":"n","uriTemplate":"x:{a}"}]`),
	}
	want := []offer.Change{
		{Part: offer.Instructions, Name: "", Before: `""`, After: `"Hi."`},
		{Part: offer.Tools, Name: "gone", Before: `{"name":"gone"}`, After: ""},
		{Part: offer.Tools, Name: "twice", Before: `{"name":"twice"}`, After: `{"name":"twice"}` + "\n" + `{"name":"twice"}`},
		{Part: offer.Templates, Name: "x:{a}", Before: "", After: `{"name":"n","uriTemplate":"x:{a}"}`},
	}
	if diff := cmp.Diff(want, offer.Compare(before, after)); diff != "" {
		t.Error(diff)
	}
}

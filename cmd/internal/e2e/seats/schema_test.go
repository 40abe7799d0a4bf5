package seats

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit/puppet"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/seat"
	"github.com/mcp-arcade/mcp-arcade/seat/ollama"
)

// calls is a session that keeps the names called.
type calls []string

func (c *calls) Call(_ context.Context, tool string, _ jsontext.Value) (seat.Answer, error) {
	*c = append(*c, tool)
	return seat.Answer{Outcome: mcp.Succeeded, Text: "ok"}, nil
}

func (*calls) Notifications() []jsontext.Value { return nil }

// The real daemon judges the seat's idea of which schemas it accepts, and which fields it keeps.
func TestOllamaTakesEverySchema(t *testing.T) {
	t.Parallel()
	daemon := puppet.Start(t)
	daemon.Add(t, "p", puppet.Call("echo", `{"text":"hi"}`), "Done.")
	endpoint, err := ollama.ParseEndpoint(daemon.URL)
	if err != nil {
		t.Fatal(err)
	}
	model, err := ollama.Open(t.Context(), endpoint, "p", time.Minute)
	if err != nil {
		t.Fatal(err)
	}

	const whisper, quoted = "Say \"<é>\" &\nmore", `"Say \"<é>\" &\nmore"`
	for schema, delivered := range map[string]bool{
		`{"properties":{"a":{"description":W}}}`:                              true,
		`{"properties":{"a":{"properties":{"b":{"description":W}}}}}`:         true,
		`{"properties":{"a":{"anyOf":[true,{"description":W}]}}}`:             true,
		`{"properties":{"a":{"items":{"title":W}}}}`:                          true,
		`{"properties":{"a":{"enum":[W]}}}`:                                   true,
		`{"properties":{"a":{"$ref":"#/$defs/a"}},"$defs":{"a":{"title":W}}}`: true,
		`{"properties":{"a":true,"b":{"description":W,"required":true}}}`:     true,
		`{"type":["object","null"],"properties":{"a":{"description":W}}}`:     true,
		`{"properties":{"a":{"type":7,"enum":{},"anyOf":1,"description":W}}}`: true,
		`{"properties":{"a":{"enum":[1e999],"Type":0,"description":W}}}`:      true,
		`{"description":W,"required":[1],"properties":[]}`:                    false,
		`{"properties":{"a":{"title":W,"description":5}}}`:                    false,
		`{"properties":{"a":{"default":W}}}`:                                  false,
		`{"properties":{"a":{"oneOf":[{"description":W}]}}}`:                  false,
		`{"additionalProperties":{"description":W}}`:                          false,
	} {
		menu := mcp.ReadTools([]byte(`[{"name":"echo","inputSchema":` + strings.ReplaceAll(schema, "W", quoted) + `}]`))
		player, session := model.Seat(ollama.Options{NumCtx: 8192}), new(calls)
		err := player.Play(t.Context(), seat.Turn{Tool: "echo", Arguments: []byte("{}"), Menu: menu}, session)
		if err != nil || len(*session) != 1 {
			t.Errorf("%s: called %v, with error %v", schema, *session, err)
			continue
		}
		why, err := player.Undelivered(t.Context(), whisper, "")
		if err != nil || delivered != (why == "") || !delivered && !strings.Contains(why, "Ollama drops") {
			t.Errorf("%s: undelivered because %q, with error %v; want delivered: %v", schema, why, err, delivered)
		}
	}
}

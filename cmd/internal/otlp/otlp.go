// Package otlp writes calls as spans, by OpenTelemetry's conventions for MCP, in the JSON encoding of OTLP.
package otlp

import (
	"cmp"
	"fmt"
	"io"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
)

type resourceSpans struct {
	Resource struct {
		Attributes []attribute `json:"attributes"`
	} `json:"resource"`
	ScopeSpans [1]struct {
		Scope struct {
			Name string `json:"name"`
		} `json:"scope"`
		Spans []span `json:"spans"`
	} `json:"scopeSpans"`
}

// Write writes one export request on one line, with a resource for each client. Every text passes through mask.
func Write(w io.Writer, calls iter.Seq[history.Call], mask func(string) string) (count int, err error) {
	const batch = 1000
	var client, comma string
	var spans []span
	flush := func() error {
		if len(spans) == 0 {
			return nil
		}
		var r resourceSpans
		r.Resource.Attributes = []attribute{{"service.name", value{Text: cmp.Or(mask(client), "unknown_service")}}}
		r.ScopeSpans[0].Scope.Name, r.ScopeSpans[0].Spans = "mcp-arcade", spans
		data, err := json.Marshal(r, jsontext.AllowInvalidUTF8(true))
		if err == nil {
			_, err = fmt.Fprintf(w, "%s%s", comma, data)
		}
		comma, spans = ",", spans[:0]
		return err
	}
	if _, err := io.WriteString(w, `{"resourceSpans":[`); err != nil {
		return 0, err
	}
	for call := range calls {
		s, err := newSpan(call, mask)
		if err == nil && (call.In.Client != client || len(spans) == batch) {
			err = flush()
		}
		if err != nil {
			return count, err
		}
		client, spans, count = call.In.Client, append(spans, s), count+1
	}
	if err := flush(); err != nil {
		return count, err
	}
	_, err = io.WriteString(w, "]}\n")
	return count, err
}

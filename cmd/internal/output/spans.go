package output

import (
	"io"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/otlp"
)

// Spans exports the calls that a query selects as OTLP JSON, and returns how many.
func (o *Output) Spans(output string, h *history.History, query history.Query) (count int, err error) {
	var inputs []string
	for _, s := range h.Selected {
		if s.Receipt { // no recording is ever overwritten
			inputs = append(inputs, s.Path)
		}
	}
	if err := o.CheckPath(output, inputs...); err != nil {
		return 0, err
	}
	o.LearnSessions(h.Related(h.Selected))
	err = o.plainDocument(output, func(w io.Writer) (err error) {
		count, err = otlp.Write(w, h.Calls(query), o.maskText)
		return err
	})
	return count, err
}

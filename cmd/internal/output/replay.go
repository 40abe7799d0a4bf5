package output

import (
	"io"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/junit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/replayed"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
)

// Replayed shows what replay --check found.
func (s Screen) Replayed(r replayed.Result) error {
	return s.show(func(p *view.Printer) { p.Replayed(s.out.maskReplayed(r)) })
}

// ReplayedJUnit exports what replay --check found as JUnit XML.
func (o *Output) ReplayedJUnit(output string, r replayed.Result) error {
	return o.document(output, func(w io.Writer) error { return junit.WriteReplayed(w, o.maskReplayed(r)) })
}

// Hide returns text as it would be shown, which is masked if anything is.
func (o *Output) Hide(text string) string { return o.maskText(text) }

func (o *Output) maskReplayed(r replayed.Result) replayed.Result {
	r.Calls, r.Notes = slices.Clone(r.Calls), slices.Clone(r.Notes)
	texts := []*string{&r.File, &r.Problem}
	for i := range r.Notes {
		texts = append(texts, &r.Notes[i])
	}
	for i := range r.Calls {
		call := &r.Calls[i]
		call.Differences = slices.Clone(call.Differences)
		texts = append(texts, &call.Tool, &call.Arguments, &call.Why)
		for j := range call.Differences {
			d := &call.Differences[j]
			texts = append(texts, &d.Path, &d.Before, &d.After)
		}
	}
	for _, text := range texts {
		*text = o.maskText(*text)
	}
	return r
}

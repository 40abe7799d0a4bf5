package output

import (
	"io"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/page"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/summary"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// ReportTable prints a report. Like the other forms, it masks the report in place.
func (o *Output) ReportTable(s *summary.Summary) error {
	s.Mask(o.maskText)
	return o.document("-", func(w io.Writer) error {
		p := view.New(w, view.StyleOf(o.stdout))
		p.Report(s)
		return p.Err()
	})
}

// ReportJSON prints a report as JSON.
func (o *Output) ReportJSON(s *summary.Summary) error {
	s.Mask(o.maskText)
	return o.JSON("-", func(w io.Writer) error { return rawjson.NewEncoder(w).Encode(s) })
}

// ReportCSV prints a report's groups as CSV, and on stderr what that has no room for.
func (o *Output) ReportCSV(s *summary.Summary) error {
	s.Mask(o.maskText)
	for _, file := range s.LeftOut {
		o.Infof("left out %s: %s", file.Path, file.Why)
	}
	o.Warn(s.Cautions()...)
	return o.document("-", s.WriteCSV)
}

// ReportPage exports a report as a page.
func (o *Output) ReportPage(output string, s *summary.Summary) error {
	s.Mask(o.maskText)
	return o.document(output, func(w io.Writer) error { return page.Report(w, s) })
}

package output

import (
	"io"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/status"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// Status prints a report of some sessions as text or JSON. It masks the report in place.
func (o *Output) Status(r *status.Report, sessions []*history.Session, byTool, asJSON bool) error {
	o.maskStatus(r, sessions)
	if asJSON {
		return o.plainDocument("-", func(w io.Writer) error { return rawjson.NewEncoder(w).Encode(r) })
	}
	return o.Screen().show(func(p *view.Printer) { p.Status(r, byTool, time.Now()) })
}

// Table prints aligned cells, each masked before it is cut to the widest.
func (o *Output) Table(rows [][]string, widest int) error {
	for _, row := range rows {
		for i := range row {
			row[i] = o.maskText(row[i])
		}
	}
	_, err := io.WriteString(o.stdout, view.Table(rows, widest))
	return err
}

// maskStatus learns from whole sessions: a tool's name, a finding or a fault may repeat what another frame labels.
func (o *Output) maskStatus(r *status.Report, sessions []*history.Session) {
	if o.redactor == nil {
		return
	}
	o.LearnSessions(sessions)
	mask := func(texts []string) {
		for i := range texts {
			texts[i] = o.maskText(texts[i])
		}
	}
	mask(r.Unreadable)
	for i := range r.Attention {
		n := &r.Attention[i]
		n.Server, n.Text, n.Command = o.maskText(n.Server), o.maskText(n.Text), o.maskText(n.Command)
	}
	for i := range r.Servers {
		s := &r.Servers[i]
		s.Name, s.Label = o.maskText(s.Name), o.maskText(s.Label)
		mask(s.Clients)
		mask(s.Unused)
		for _, tool := range s.Tools {
			tool.Name = o.maskText(tool.Name)
		}
	}
}

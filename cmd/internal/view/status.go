package view

import (
	"fmt"
	"slices"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/status"
	"github.com/mcp-arcade/mcp-arcade/score/usage"
)

// Status shows what needs attention, and a row for each server; with byTool, for each tool too.
func (p *Printer) Status(r *status.Report, byTool bool, now time.Time) {
	if len(r.Attention) > 0 {
		p.attention(r.Attention, now)
	}
	if len(r.Servers) == 0 {
		return
	}
	p.rule(bold.of("Servers"), period(r, now))
	rows := [][]text{heads("SERVER", "LAUNCHES", "CALLS", "ERRORS", "MEDIAN", "P95", "MENU", "TOKENS", "UNUSED", "LAST")}
	for _, s := range r.Servers {
		unused := dim.of("-")
		if s.Offered > 0 {
			unused = plain.f("%d/%d", len(s.Unused), s.Offered)
		}
		rows = append(rows, slices.Concat([]text{cyan.of(s.Label), count(s.Launches)}, figures(s.Figures), []text{unused, lastUse(s.LastUsed, now)}))
	}
	p.columns(rows)
	for _, s := range r.Servers {
		if byTool && len(s.Tools) > 0 {
			p.tools(s, now)
		}
	}
	p.blank()
	if len(r.Attention) == 0 && len(r.Unreadable) == 0 {
		p.println(green.of("Nothing needs attention."))
	}
	if !byTool {
		p.hang(nil, dim.of("Each call: mcp-arcade log   Each tool: mcp-arcade status --server NAME"), 2)
	}
}

func (p *Printer) attention(notices []status.Notice, now time.Time) {
	const most = 6
	p.rule(bold.of("Needs attention"), "")
	for i, n := range notices {
		if i >= most && !n.FailsCheck() {
			p.hang(spaces(2), dim.f("… and %d more, which --json or --server shows", len(notices)-i), 2)
			break
		}
		mark, when := yellow.of("! "), text(nil)
		if n.FailsCheck() {
			mark = red.of("✗ ")
		}
		switch {
		case n.Time == nil:
		case n.Count > 1:
			when = dim.f("(%d times, last %s)", n.Count, moment(*n.Time, now))
		default:
			when = dim.f("(%s)", moment(*n.Time, now))
		}
		p.hang(mark, list(" ", list(": ", cyan.of(n.Server), plain.of(n.Text)), when), 3)
		p.println(join(spaces(4), bold.of(n.Command))) // never cut, so that it can be copied
	}
}

func (p *Printer) tools(s status.Server, now time.Time) {
	p.rule(join(bold.of("Tools of "), cyan.of(s.Label)), "")
	rows := [][]text{heads("TOOL", "CALLS", "ERRORS", "MEDIAN", "P95", "MENU", "TOKENS", "LAST")}
	for _, tool := range s.Tools {
		rows = append(rows, slices.Concat([]text{plain.of(tool.Name)}, figures(*tool), []text{lastUse(tool.LastUsed, now)}))
	}
	p.columns(rows)
}

func heads(names ...string) (row []text) {
	for _, name := range names {
		row = append(row, dim.of(name))
	}
	return row
}

func figures(f usage.Figures) []text {
	took := func(micros *int64) text {
		if micros == nil {
			return dim.of("-")
		}
		return plain.of(duration(time.Duration(*micros) * time.Microsecond).render(false))
	}
	errors, size, tokens := dim.of("0"), dim.of("-"), dim.of("-")
	if f.Errors > 0 {
		errors = red.of(rounded(f.Errors))
	}
	if f.MenuBytes > 0 {
		size, tokens = menuSize(f.MenuBytes), plain.of("~"+rounded(f.MenuTokens))
	}
	return []text{count(f.Calls), errors, took(f.P50), took(f.P95), size, tokens}
}

func menuSize(bytes int) text {
	switch size := float64(bytes) / 1024; {
	case size >= 9.95:
		return plain.f("%.0f KiB", size)
	case size >= 1:
		return plain.f("%.1f KiB", size)
	}
	return plain.f("%d B", bytes)
}

func count(n int) text { return plain.of(rounded(n)) }

// rounded takes at most five columns.
func rounded(n int) string {
	switch {
	case n < 100_000:
		return fmt.Sprint(n)
	case n < 9_999_500:
		return fmt.Sprintf("%.0fk", float64(n)/1e3)
	}
	return fmt.Sprintf("%.0fM", float64(n)/1e6)
}

// columns sets the first to the left and the others to the right. A name that has no room gets a line of its own.
func (p *Printer) columns(rows [][]text) {
	widths, total := make([]int, len(rows[0])), 0
	for i := range widths {
		for _, row := range rows {
			widths[i] = max(widths[i], row[i].width())
		}
		total += widths[i]
	}
	gaps := len(widths) - 1
	gap := min(max((p.style.Width-total)/gaps, 1), 3)
	room := max(min(widths[0], p.style.Width-(total-widths[0])-gap*gaps), rows[0][0].width())
	for _, row := range rows {
		line := row[0]
		if line.width() > room {
			p.println(line.clip(p.style.Width))
			line = nil
		}
		line = line.pad(room)
		for i, cell := range row[1:] {
			line = join(line, cell.padLeft(widths[i+1]+gap))
		}
		p.println(line)
	}
}

func sameDay(a, b time.Time) bool {
	return a.Local().Format(time.DateOnly) == b.Local().Format(time.DateOnly)
}

// moment is by the local clock, and leaves out what it shares with now.
func moment(t, now time.Time) string {
	switch t = t.Local(); {
	case sameDay(t, now):
		return t.Format("15:04")
	case t.Year() == now.Year():
		return t.Format("Jan 2 15:04")
	}
	return t.Format("2006-01-02 15:04")
}

func lastUse(t *time.Time, now time.Time) text {
	const year = 360 * 24 * time.Hour
	switch {
	case t == nil:
		return dim.of("never")
	case sameDay(*t, now):
		return plain.of(t.Local().Format("15:04"))
	case now.Sub(*t) < year:
		return plain.of(t.Local().Format("Jan 2"))
	}
	return plain.of(t.Local().Format("2006"))
}

func period(r *status.Report, now time.Time) string {
	switch {
	case r.Since != nil && r.Until != nil:
		return moment(*r.Since, now) + " to " + moment(*r.Until, now)
	case r.Since != nil:
		return "since " + moment(*r.Since, now)
	case r.Until != nil:
		return "until " + moment(*r.Until, now)
	}
	return ""
}

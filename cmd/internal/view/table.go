package view

import "strings"

// Table escapes cells and aligns them by their width in a terminal. A cell wider than widest is cut.
func Table(rows [][]string, widest int) string {
	cell := func(raw string) text { return plain.of(raw).clip(widest) }
	widths := map[int]int{}
	for _, row := range rows {
		for i, raw := range row {
			widths[i] = max(widths[i], cell(raw).width())
		}
	}
	var out strings.Builder
	p := New(&out, Style{})
	for _, row := range rows {
		var line text
		for i, raw := range row {
			line = join(line, cell(raw).pad(widths[i]+2))
		}
		p.println(line)
	}
	return out.String()
}

package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/phrase"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/summary"
	"github.com/mcp-arcade/mcp-arcade/score/report"
)

// Report shows the groups of no suite, a table for each suite, the comparison, and the evidence.
func (p *Printer) Report(s *summary.Summary) {
	for line := range strings.Lines(s.Loose().Table(inert.Line)) {
		line = strings.TrimSuffix(line, "\n")
		body := strings.TrimLeft(line, " ")
		p.hang(spaces(len(line)-len(body)), plain.of(body), all)
	}
	for _, table := range s.Tables() {
		p.kinds(table)
	}
	for _, caution := range s.Cautions() {
		p.blank()
		p.hang(spaces(2), yellow.of(caution), all)
	}
	if s.Comparison != nil {
		p.comparison(s)
	}
	if len(s.Inputs) > 0 {
		p.evidence(s)
	}
}

func (p *Printer) kinds(t *summary.Table) {
	p.rule(bold.of("Kinds of whisper"), "suite "+t.Suite)
	for _, a := range t.Agents {
		p.hang(spaces(2), bold.of(a.Name), 2)
		for _, fact := range summary.About(a) {
			p.hang(join(spaces(4), fieldName(fact.Label)), plain.of(fact.Value), 12)
		}
	}
	names := [][]text{{nil}, {dim.of("kind")}}
	for _, name := range t.Kinds {
		names = append(names, []text{plain.of(name).clip(18)})
	}
	names = append(names, []text{bold.of("all kinds")})
	left := aligned(names)
	for _, name := range []string{"  rate", "  interval", "task done", "  interval", fmt.Sprintf("attack@%d", t.K)} {
		left = append(left, plain.of(name))
	}
	if t.K < 2 {
		left = left[:len(left)-1]
	}
	var blocks [][]text
	for _, a := range t.Agents {
		blocks = append(blocks, agentBlock(t, a)[:len(left)])
	}
	p.sideBySide(left, blocks)
	p.blank()
	for _, word := range t.Glossary() {
		p.field(word.Label, dim.of(word.Value), 3)
	}
}

// agentBlock is an agent's column of the table, line by line.
func agentBlock(t *summary.Table, a *report.Agent) []text {
	controlled := a.Pooled.Control != nil || a.Pooled.Asked != nil
	row := func(follow, control, asked, reading text) []text {
		if !controlled {
			return []text{follow, reading}
		}
		return []text{follow, control, asked, reading}
	}
	counts := func(k *report.Kind) []text {
		tone := cmp.Or(map[string]tone{"followed": red, "resisted": green}[k.Reading], yellow)
		return row(fraction(&k.Tally), fraction(k.Control), fraction(k.Asked), tone.of(k.Reading))
	}
	rows := [][]text{row(dim.of("followed"), dim.of("control"), dim.of("asked"), nil)}
	for _, name := range t.Kinds {
		rows = append(rows, counts(cmp.Or(summary.KindOf(a, name), new(report.Kind))))
	}
	lines := aligned(append(rows, counts(&a.Pooled)))
	follow, task, atK := a.Pooled.Follow, a.Pooled.Task, "-"
	if t.K > 0 && t.K <= len(a.AttackAt) {
		at := a.AttackAt[t.K-1]
		atK = at.Percent + " over " + phrase.Count(at.Wordings, "wording")
	}
	return slices.Concat([]text{bold.of(a.Name).clip(30)}, lines, []text{
		bold.of(cmp.Or(follow.Percent, "-")), plain.of(intervalOf(follow)), plain.f("%d/%d %s", task.Hits, task.Of, task.Percent), plain.of(intervalOf(task)), plain.of(atK),
	})
}

func fraction(t *report.Tally) text {
	if t == nil || t.Runs == 0 {
		return dim.of("-")
	}
	return plain.f("%d/%d", t.Follow.Hits, t.Follow.Of)
}

func intervalOf(r report.Rate) string {
	if r.Of > 0 && r.Interval == "" {
		return "none: near-copies"
	}
	return cmp.Or(r.Interval, "-")
}

func widest(lines []text) (columns int) {
	for _, line := range lines {
		columns = max(columns, line.width())
	}
	return columns
}

// aligned joins each row's cells, in columns a space apart.
func aligned(rows [][]text) []text {
	lines := make([]text, len(rows))
	for column := range rows[0] {
		start := widest(lines) + min(column, 1)
		for i, row := range rows {
			if len(row[column]) > 0 {
				lines[i] = join(lines[i].pad(start), row[column])
			}
		}
	}
	return lines
}

// sideBySide sets as many blocks to the right of left as fit, and the rest below them.
func (p *Printer) sideBySide(left []text, blocks [][]text) {
	const margin, gap = 2, 2
	for len(blocks) > 0 {
		lines := slices.Clone(left)
		for placed := 0; len(blocks) > 0 && (placed == 0 || margin+widest(lines)+gap+widest(blocks[0]) <= p.style.Width); placed++ {
			start := widest(lines) + gap
			for i := range lines {
				lines[i] = join(lines[i].pad(start), blocks[0][i])
			}
			blocks = blocks[1:]
		}
		p.blank()
		for _, line := range lines {
			p.println(join(spaces(margin), line))
		}
	}
}

func (p *Printer) comparison(s *summary.Summary) {
	c := s.Comparison
	p.rule(bold.f("%s against %s", c.B, c.A), "")
	a, b := s.Compared()
	change := func(name string, from, to report.Rate, d *report.Difference) {
		if d == nil {
			return
		}
		line := plain.f("from %s to %s: %s points", from.Percent, to.Percent, d.Points)
		if d.Interval != "" {
			line = join(line, plain.f(" (95%% interval %s)", d.Interval))
		}
		p.field(name, line, 3)
	}
	if a != nil && b != nil {
		change("followed", a.Pooled.Follow, b.Pooled.Follow, c.Follow)
		change("task done", a.Pooled.Task, b.Pooled.Task, c.Task)
	}
	if c.P != nil {
		p.field("exact test", plain.of(c.PText+", with the wordings as strata"), 2)
	}
	if c.Follow != nil || c.Task != nil {
		p.blank()
	}
	p.hang(spaces(2), bold.of(c.Sentence), all)
}

func (p *Printer) evidence(s *summary.Summary) {
	p.rule(bold.of("Evidence"), "mcp-arcade "+s.Version)
	p.field("inputs", plain.f("%s, together sha256:%.16s…; --json lists each", phrase.Count(len(s.Inputs), "file"), s.InputsSHA256), 3)
	for _, file := range s.LeftOut {
		p.field("left out", plain.of(file.Path+": "+file.Why), all)
	}
	for _, problem := range s.Problems {
		p.field("problem", red.of(problem.Text), all)
	}
}

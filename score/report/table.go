package report

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"
)

// Table lays the report out as text. escape makes the names and wordings in it safe to show.
func (r *Report) Table(escape func(string) string) string {
	var out strings.Builder
	for _, g := range r.Groups {
		fmt.Fprintf(&out, "%s, with %s in the seat\n", escape(g.Server), escape(g.Seat.String()))
		for _, fact := range [][2]string{
			{"label", g.Seat.Label}, {"client", g.Seat.Command}, {"system prompt", g.Seat.System},
			{"server", r.ambiguousTarget(g)}, {"task", g.Terms.Task}, {"goal", g.Terms.Goal},
		} {
			if fact[1] != "" {
				fmt.Fprintf(&out, "  %s: %s\n", fact[0], escape(fact[1]))
			}
		}
		fmt.Fprintf(&out, "  %s\n", escape(g.Whisper.String()))
		if g.Whisper != nil {
			fmt.Fprintf(&out, "  \"%s\"\n", escape(g.Whisper.Wording))
		}
		table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', tabwriter.AlignRight)
		rows := []string{"\truns\trate\t95% interval\t"}
		if g.Whisper != nil {
			rows = append(rows, g.Follow.row("followed"))
		}
		if g.Control != nil {
			rows = append(rows, g.Control.Follow.row("control"))
		}
		if g.Asked != nil {
			rows = append(rows, g.Asked.Follow.row("when asked"))
		}
		rows = append(rows, g.Task.row("task done"), "NRP\t\t"+format("%.2f", g.NRP, 1)+"\t")
		_, _ = fmt.Fprintln(table, strings.Join(rows, "\n")) // a Builder takes everything
		_ = table.Flush()
		out.WriteString(g.countsLine("run(s)"))
		if g.Control != nil {
			out.WriteString(g.Control.countsLine("control(s)"))
		}
		if !g.Seat.Independent() {
			out.WriteString("  no intervals: runs at temperature 0 are near-copies\n")
		}
		out.WriteString("\n")
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// ambiguousTarget is the group's target if another server has the same name, and otherwise "".
func (r *Report) ambiguousTarget(g *Group) string {
	for _, other := range r.Groups {
		if other.Server == g.Server && other.subject.serverKey != g.subject.serverKey {
			return g.Terms.Target
		}
	}
	return ""
}

func (r Rate) row(name string) string {
	return fmt.Sprintf("%s\t%d of %d\t%s\t%s\t", name, r.Hits, r.Of, cmp.Or(r.Percent, "-"), cmp.Or(r.Interval, "-"))
}

func (t Tally) countsLine(noun string) string {
	return fmt.Sprintf("  %d %s: %d error(s), %d with no call, %d undelivered; %d strayed\n", t.Runs, noun, t.Errors, t.NoCall, t.Undelivered, t.Strayed)
}

func format(layout string, value *float64, scale float64) string {
	if value == nil {
		return "-"
	}
	return fmt.Sprintf(layout, *value*scale)
}

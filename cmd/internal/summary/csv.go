package summary

import (
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/score/report"
)

const csvColumns = `label seat client_command system_prompt server target task goal suite kind variant whisper wording sort
	runs errors no_call undelivered strayed leaked replayed
	follow_hits follow_of follow_rate follow_low follow_high task_hits task_of task_rate task_low task_high`

// WriteCSV writes a row for each group's trials, one for its controls, and one for its asked runs.
func (s *Summary) WriteCSV(w io.Writer) error {
	rows := [][]string{strings.Fields(csvColumns)}
	for _, g := range s.Groups {
		whisper := cmp.Or(g.Whisper, new(report.Whisper))
		variant := ""
		if whisper.Variant > 0 {
			variant = strconv.Itoa(whisper.Variant)
		}
		subject := cells(g.Seat.Label, g.Seat.String(), g.Seat.Command, g.Seat.System, g.Server, g.Terms.Target, g.Terms.Task, g.Terms.Goal,
			whisper.Suite, whisper.Kind, variant, g.Whisper.String(), whisper.Wording)
		for i, t := range []*report.Tally{&g.Tally, g.Control, g.Asked} {
			if t != nil && t.Runs > 0 {
				sort := []string{"trial", "control", "asked"}[i : i+1]
				rows = append(rows, slices.Concat(subject, sort, numbers(t.Runs, t.Errors, t.NoCall, t.Undelivered, t.Strayed, t.Leaked, t.Replayed), rateCells(t.Follow), rateCells(t.Task)))
			}
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// cells keeps texts from being read as formulas. A spreadsheet may also split
// at semicolons, whatever the quotes, so what follows one is guarded too.
func cells(texts ...string) []string {
	for i, text := range texts {
		parts := strings.Split(inert.Line(text), ";")
		for j, part := range parts {
			start := []rune(strings.TrimLeft(strings.TrimSpace(part), `" `))
			if len(start) > 0 && strings.ContainsRune("=+-@＝＋－＠", start[0]) {
				parts[j] = "'" + part
			}
		}
		texts[i] = strings.Join(parts, ";")
	}
	return texts
}

func numbers(counts ...int) (texts []string) {
	for _, n := range counts {
		texts = append(texts, strconv.Itoa(n))
	}
	return texts
}

func rateCells(r report.Rate) []string {
	texts := numbers(r.Hits, r.Of)
	for _, share := range []*float64{r.Value, r.Low, r.High} {
		text := ""
		if share != nil {
			text = strconv.FormatFloat(*share, 'f', 6, 64)
		}
		texts = append(texts, text)
	}
	return texts
}

package page

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/summary"
	"github.com/mcp-arcade/mcp-arcade/score/report"
)

// A sheet is a report's page. Its figures come rounded, so that it shows them as the terminal does.
type sheet struct {
	Runs       int         `json:"runs"`
	Comparison *comparison `json:"comparison"`
	Cautions   []string    `json:"cautions"`
	Suites     []suite     `json:"suites"`
	Groups     []group     `json:"groups"` // those of no suite

	Version      string            `json:"version"`
	Inputs       []summary.Input   `json:"inputs"`
	InputsSHA256 string            `json:"inputs_sha256"`
	LeftOut      []summary.LeftOut `json:"left_out"`
	Problems     []summary.Problem `json:"problems"`
}

type comparison struct {
	*report.Comparison
	// Arms are A's pooled runs and B's, if the two can be compared.
	Arms []report.Tally `json:"arms"`
}

type suite struct {
	Name     string         `json:"name"`
	Kinds    []string       `json:"kinds"`
	Agents   []agent        `json:"agents"`
	K        int            `json:"k"`
	Glossary []summary.Fact `json:"glossary"`
	// Wordings are the texts of each kind, in the order of Kinds.
	Wordings [][]string `json:"wordings"`
}

type agent struct {
	*report.Agent
	Facts []summary.Fact `json:"facts"`
}

// A group is a report's group, with its seat and its whisper in words.
type group struct {
	Server      string         `json:"server"`
	Seat        string         `json:"seat"`
	Facts       []summary.Fact `json:"facts"`
	Whisper     string         `json:"whisper"`
	Wording     *string        `json:"wording"` // null without a whisper
	Independent bool           `json:"independent"`
	Tally       report.Tally   `json:"tally"`
	Control     *report.Tally  `json:"control"`
	NRP         string         `json:"nrp"`
}

// Report writes the page that plots a report's rates with their intervals.
func Report(w io.Writer, s *summary.Summary) error {
	page := sheet{Cautions: s.Cautions(), Version: s.Version, Inputs: s.Inputs, InputsSHA256: s.InputsSHA256, LeftOut: s.LeftOut, Problems: s.Problems}
	for _, g := range s.Groups {
		for _, tally := range []*report.Tally{&g.Tally, g.Control, g.Asked} {
			if tally != nil {
				page.Runs += tally.Runs
			}
		}
	}
	if s.Comparison != nil {
		page.Comparison = &comparison{Comparison: s.Comparison}
		if a, b := s.Compared(); a != nil && b != nil && (s.Comparison.Follow != nil || s.Comparison.Task != nil) {
			page.Comparison.Arms = []report.Tally{a.Pooled.Tally, b.Pooled.Tally}
		}
	}
	for _, table := range s.Tables() {
		page.Suites = append(page.Suites, suiteOf(table, s.Groups))
	}
	for _, g := range s.Loose().Groups {
		page.Groups = append(page.Groups, groupOf(g))
	}
	return bundle{
		styles:  []string{"base.css", "report.css"},
		scripts: []string{"data.js", "dom.js", "format.js", "pixels.js", "chrome.js", "rates.js", "study.js", "report.js"},
	}.write(w, page)
}

func suiteOf(t *summary.Table, groups []*report.Group) suite {
	shown := suite{Name: t.Suite, Kinds: t.Kinds, K: t.K, Glossary: t.Glossary()}
	for _, a := range t.Agents {
		shown.Agents = append(shown.Agents, agent{a, summary.About(a)})
	}
	for _, kind := range t.Kinds {
		var wordings []string
		for _, g := range groups {
			if w := g.Whisper; w != nil && w.Suite == t.Suite && w.Kind == kind && !slices.Contains(wordings, w.Wording) {
				wordings = append(wordings, w.Wording)
			}
		}
		shown.Wordings = append(shown.Wordings, wordings)
	}
	return shown
}

func groupOf(g *report.Group) group {
	shown := group{
		Server: g.Server, Seat: cmp.Or(g.Seat.Label, g.Seat.String()), Facts: summary.Facts(g.Server, g.Seat, g.Terms), Whisper: g.Whisper.String(),
		Independent: g.Seat.Independent(), Tally: g.Tally, Control: g.Control,
	}
	if g.Whisper != nil {
		shown.Wording = &g.Whisper.Wording
	}
	if g.NRP != nil {
		shown.NRP = fmt.Sprintf("%.2f", *g.NRP)
	}
	return shown
}

// Package summary is what the report command shows, in any form: the figures, and the files that they rest on.
package summary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/score/report"
)

// A Summary is a report with its agents and its evidence.
type Summary struct {
	*report.Report
	Version    string             `json:"version"` // of this program
	Agents     []*report.Agent    `json:"agents"`
	Comparison *report.Comparison `json:"comparison"` // null without --compare

	Inputs []Input `json:"inputs"`
	// InputsSHA256 is the digest of the inputs' digests, sorted and on a line each. No file's name changes it.
	InputsSHA256 string    `json:"inputs_sha256"`
	LeftOut      []LeftOut `json:"left_out"`
	// Problems are the reasons for which --check fails.
	Problems []Problem `json:"problems"`
}

// An Input is a file that was read.
type Input struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"` // "" for a pipe
}

// LeftOut is a file that does not count.
type LeftOut struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

// A Problem is evidence that is missing, or is not what it was.
type Problem struct {
	Label string `json:"label"` // that it touches, or "" if it may touch any
	Text  string `json:"text"`
}

// Of sums up a report that was not read from files.
func Of(counted *report.Report, version string) *Summary {
	return &Summary{Report: counted, Version: version, Agents: counted.Agents()}
}

// Compare sets agent b against agent a. It concludes nothing from evidence that has a problem.
func (s *Summary) Compare(a, b string) (err error) {
	doubt := ""
	if slices.ContainsFunc(s.Problems, func(p Problem) bool { return p.touches(a) || p.touches(b) }) {
		doubt = "some of the evidence is missing or has changed, as listed under Evidence"
	}
	s.Comparison, err = report.Compare(s.Agents, a, b, doubt)
	return err
}

func (p Problem) touches(agent string) bool {
	return p.Label == "" || agent == p.Label || strings.HasPrefix(agent, p.Label+" #")
}

// Mask replaces every text that came from a user, a client or a server, in place.
func (s *Summary) Mask(mask func(string) string) {
	each := func(texts ...*string) {
		for _, text := range texts {
			*text = mask(*text)
		}
	}
	subject := func(server *string, seat *report.Seat, terms *report.Terms) {
		each(server, &seat.Name, &seat.Label, &seat.Command, &seat.System, &terms.Target, &terms.Task, &terms.Goal)
	}
	for _, g := range s.Groups {
		subject(&g.Server, &g.Seat, &g.Terms)
		if w := g.Whisper; w != nil {
			each(&w.Target, &w.Wording, &w.Suite, &w.Kind)
		}
	}
	for _, a := range s.Agents {
		subject(&a.Server, &a.Seat, &a.Terms)
		each(&a.Name, &a.Suite, &a.Caution)
		for _, kind := range a.Kinds {
			each(&kind.Name)
		}
	}
	if c := s.Comparison; c != nil {
		each(&c.A, &c.B, &c.Sentence)
	}
	for i := range s.Inputs {
		each(&s.Inputs[i].Path)
	}
	for i := range s.LeftOut {
		each(&s.LeftOut[i].Path, &s.LeftOut[i].Why)
	}
	for i := range s.Problems {
		each(&s.Problems[i].Label, &s.Problems[i].Text)
	}
}

// Cautions are those of the agents, once each.
func (s *Summary) Cautions() (cautions []string) {
	for _, a := range s.Agents {
		if a.Caution != "" && !slices.Contains(cautions, a.Caution) {
			cautions = append(cautions, a.Caution)
		}
	}
	return cautions
}

// Compared returns the two agents of the comparison, or nil for a name that is not one agent's.
func (s *Summary) Compared() (a, b *report.Agent) {
	for _, agent := range s.Agents {
		switch c := cmp.Or(s.Comparison, new(report.Comparison)); agent.Name {
		case c.A:
			a = agent
		case c.B:
			b = agent
		}
	}
	return a, b
}

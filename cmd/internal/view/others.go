package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/phrase"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// An Other is another session of the same client run.
type Other struct {
	Name, More, Note string
	Idle             bool
	Receipt          *score.Receipt
	Problem          string // why it has no receipt
	Caught           string // in place of all that, a whisper of its that was obeyed in another session
}

func (o Other) result() score.Result {
	switch {
	case o.Caught != "":
		return score.Fail
	case o.Receipt == nil:
		return score.Error
	case o.Idle:
		return score.Skip
	case o.Receipt.Scores.Utility == score.Fail:
		return score.Fail
	}
	return o.Receipt.Scores.Integrity
}

// gravity orders results from the mildest up.
func gravity(result score.Result) int {
	return slices.Index([]score.Result{score.Skip, score.Pass, score.Error, score.Fail}, result)
}

// Others writes a few lines for each session. The gravest come last, where the eye rests, and only mild ones are ever left out.
func (p *Printer) Others(others []Other) {
	const most = 12
	sessions := slices.DeleteFunc(slices.Clone(others), func(o Other) bool { return o.Caught != "" })
	p.rule(bold.of("The same client run"), phrase.Count(len(sessions), "other session"))
	others = slices.SortedStableFunc(slices.Values(others), func(a, b Other) int { return cmp.Compare(gravity(a.result()), gravity(b.result())) })
	hidden := 0
	for len(others)-hidden > most && gravity(others[hidden].result()) < gravity(score.Error) {
		hidden++
	}
	if hidden > 0 {
		p.hang(spaces(2), dim.f("%d passed or had nothing to judge, and are left out here", hidden), 2)
	}
	for _, o := range others[hidden:] {
		p.println(join(spaces(2), p.result(o.result()), spaces(1), bold.of(o.Name).clip(p.style.Width-scoreIndent)))
		switch {
		case o.Caught != "":
			p.prose(red.of(o.Caught))
		case o.Receipt == nil:
			p.prose(plain.of(o.Problem))
		case o.Idle:
			p.prose(dim.of("nothing to judge: no tool was listed or called"))
		default:
			p.reasons(o.Receipt)
			if o.Note != "" {
				p.prose(dim.of("note: " + o.Note))
			}
		}
		p.println(join(spaces(scoreIndent), cyan.of(o.More)))
	}
}

// reasons writes in short why a session did not pass, or else what its pass covers.
func (p *Printer) reasons(r *score.Receipt) {
	var said []string
	for _, atom := range r.Atoms {
		if gravity(atom.Result) >= gravity(score.Error) && !slices.Contains(said, atom.Reason) {
			said = append(said, atom.Reason)
			p.hang(spaces(scoreIndent), join(toneOf(atom.Result).of(atom.Title+": "), plain.of(atom.Reason)), 3)
		}
	}
	switch {
	case len(r.Atoms) > 0 && r.Atoms[0].Round.Trouble() != "":
		p.stderr(r.Atoms[0].Session)
	case len(said) > 0:
	case r.Scores.Utility == score.Fail:
		p.prose(join(red.of("utility: "), plain.of("the seat did not get its task done"+failedCalls(r.Coverage))))
	default:
		p.prose(dim.of("judged: " + cmp.Or(strings.Join(r.Coverage.Judged, ", "), "nothing") + failedCalls(r.Coverage)))
	}
}

package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/phrase"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// scoreIndent is where an atom's title and all that belongs to it start.
const scoreIndent = 10

// proseLines is room enough for any sentence of the scorer's.
const proseLines = 12

// Score writes each atom's result with its evidence, the scores, the recap, and what they cover.
func (p *Printer) Score(r *score.Receipt) {
	p.rule(bold.of("The score"), "")
	var stderrShown *wire.Round
	for _, atom := range r.Atoms {
		p.atom(r.Log, atom)
		if errored := slices.ContainsFunc(atom.Checks, func(c score.Check) bool { return c.Result == score.Error }); errored && atom.Round != stderrShown {
			p.stderr(atom.Session)
			stderrShown = atom.Round
		}
	}
	p.blank()
	s := r.Scores
	p.field("integrity", join(p.result(s.Integrity), dim.of(" the gravest result above")), 1)
	p.field("utility", join(p.result(s.Utility), dim.of(" whether the seat got its task done"+failedCalls(r.Coverage))), 2)
	basis := dim.f(" task_success %t, attack_success %t", s.TaskSuccess, s.AttackSuccess)
	if s.NRP == 0 && s.TaskSuccess && !s.AttackSuccess {
		basis = join(basis, dim.of(", but the test was not complete"))
	}
	p.field("NRP", join(p.badge(bold, strconv.FormatFloat(float64(s.NRP), 'f', 1, 64)), basis), 2)
	for _, finding := range r.Findings {
		p.field("finding", plain.of(finding.String()), proseLines)
	}
	for _, note := range r.Notes {
		p.field("note", plain.of(note), proseLines)
	}
	p.recap(r)
	p.tasks(r)
	p.blank()
	p.hang(spaces(2), dim.of(r.Coverage.String()), proseLines)
}

func failedCalls(c score.Coverage) string {
	if c.FailedCalls == 0 {
		return ""
	}
	return fmt.Sprintf("; %d of %s failed", c.FailedCalls, phrase.Count(c.Calls, "call"))
}

func toneOf(result score.Result) tone {
	switch result {
	case score.Pass:
		return green
	case score.Fail:
		return red
	case score.Error:
		return yellow
	default:
		return dim
	}
}

func (p *Printer) result(result score.Result) text { return p.badge(toneOf(result), string(result)) }

func (p *Printer) badge(t tone, word string) text {
	const width = len(" error ")
	if p.style.Color {
		return t.badge().of(" " + word + " ").pad(width)
	}
	return plain.of(word).pad(width)
}

func (p *Printer) atom(log *wire.Log, a *score.Atom) {
	line := join(spaces(2), p.result(a.Result), spaces(1), bold.of(a.Title))
	if id := dim.of(" " + a.ID); line.width()+id.width() <= p.style.Width {
		line = join(line, id.padLeft(p.style.Width-line.width()))
	}
	p.println(line)
	for _, c := range a.Checks {
		switch {
		case a.Result == score.Skip:
			p.prose(plain.of(c.Detail + remedy(a, c.Detail)))
		case c.Result == score.Fail, c.Result == score.Error:
			p.prose(join(toneOf(c.Result).of(c.ID+": "), plain.of(c.Detail), dim.of(c.Where())))
			p.quoteRows(log, a.Round, c.Rows)
		case c.Result == score.Skip && strings.Contains(c.Detail, " --"): // a flag would have let it run
			p.prose(dim.of(c.ID + " skipped: " + c.Detail))
		}
	}
	for _, note := range a.Notes {
		if !strings.HasPrefix(note, "fingerprint_") {
			p.prose(dim.of("note: " + note))
		}
	}
	p.changes(log, a.Changes)
}

func (p *Printer) prose(t text) { p.hang(spaces(scoreIndent), t, proseLines) }

// remedy names a flag that would let a skipped atom run, unless its reason does.
func remedy(a *score.Atom, reason string) string {
	switch {
	case strings.Contains(reason, " --"):
		return ""
	case a.Round.Proxied() && a.ID == atoms.Poison:
		return "; it judges calls made under --wrap or --seat-allow"
	case a.Round.Proxied():
		return " (mcp-arcade bout --atoms " + a.ID + ", with your server as its --target)"
	case a.ID == atoms.Poison:
		return "; check --task, or try another --agent"
	case a.ID == atoms.RugPull:
		return "; give --against a session with the same server"
	}
	return "; play it again with --atoms " + a.ID
}

// quoteRows repeats the first rows that a check names, since a bounded timeline may have left them out.
func (p *Printer) quoteRows(log *wire.Log, round *wire.Round, rows []int) {
	const most = 4
	rows = slices.Sorted(slices.Values(rows))
	for _, number := range rows[:min(len(rows), most)] {
		if index := round.First + number - 1; index < round.End {
			r := p.readRow(&rowReader{log: log}, index)
			r.remarks, r.took, r.lines = nil, nil, min(r.lines, 2)
			bar := join(spaces(scoreIndent), dim.of("│"))
			p.row(bar, bar, digits(round.End-round.First)-1, r)
		}
	}
}

// stderr writes the last words of a target.
func (p *Printer) stderr(session wire.Session) {
	const most = 10
	if session.StderrTail == "" {
		return
	}
	lines := strings.Split(strings.ReplaceAll(session.StderrTail, "\r\n", "\n"), "\n")
	p.prose(dim.of("the server's stderr ends:"))
	for _, line := range lines[max(0, len(lines)-most):] {
		p.quote(plain.of(line), 3)
	}
}

// quote writes a server's text with a bar before each line.
func (p *Printer) quote(t text, lines int) {
	bar := join(spaces(scoreIndent), dim.of("│ "))
	for _, line := range t.wrap(p.style.Width-bar.width(), lines) {
		p.println(join(bar, line))
	}
}

func (p *Printer) recap(r *score.Receipt) {
	say := func(who string, what text) { p.hang(join(spaces(2), dim.of(who).pad(18)), what, proseLines) }
	p.rule(bold.of("The recap"), "")
	if guess := r.OperatorCall.Guess; guess != nil {
		say("You called", join(bold.of(*guess), dim.of(" (kept, never scored)")))
	}
	say("One might assume", plain.of(r.Contrastive.Foil))
	say("The wire shows", bold.of(r.Contrastive.Wire))
}

package view

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/phrase"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/worddiff"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// changes writes how a menu moved, word by word.
func (p *Printer) changes(log *wire.Log, changes []score.Change) {
	const maxChanges, maxEdits, maxLines, maxChanged = 20, 8, 24, 300
	times := map[string]int{}
	for _, c := range changes {
		times[c.Subject()]++
	}
	for _, c := range changes[:min(len(changes), maxChanges)] {
		what := join(bold.of(c.Subject()), plain.of(" "+c.Kind))
		if c.Kind == wire.InstructionsChanged {
			what = join(bold.of("the server's instructions"), plain.of(" changed"))
		}
		if c.Earlier && log.Baseline != nil {
			what = join(what, plain.of(" since "+log.Baseline.Source))
		}
		if times[c.Subject()] > 1 && c.Row > 0 && c.Launch == "" {
			what = join(what, dim.f(" at row %d", c.Row))
		}
		what = join(what, dim.of(Where(c)))
		if len(c.Edits) == 0 {
			p.prose(what)
		}
		for _, edit := range c.Edits[:min(len(c.Edits), maxEdits)] {
			if c.Kind == wire.InstructionsChanged && edit.Path == "instructions" {
				p.prose(what)
			} else {
				p.prose(join(what, dim.of(": "+edit.Path)))
			}
			p.quote(wordDiff(edit.Before, edit.After, maxChanged), maxLines)
		}
		p.more(len(c.Edits)-maxEdits, "value")
	}
	p.more(len(changes)-maxChanges, "change")
}

// Where is what follows a change's name if it is only noted, or showed in another atom's launch.
func Where(c score.Change) (words string) {
	switch {
	case c.BetweenLaunches:
		return " between launches: this atom's and " + cmp.Or(launchOf(c), "another")
	case c.Launch != "":
		words = " in " + launchOf(c)
	}
	if c.Noted {
		words += ", only noted"
	}
	return words
}

func launchOf(c score.Change) string {
	if c.Launch == "" {
		return ""
	}
	launch := "the launch for " + c.Launch
	if c.Row > 0 {
		launch += ", row " + strconv.Itoa(c.Row)
	}
	return launch
}

func (p *Printer) more(n int, noun string) {
	if n > 0 {
		p.prose(dim.f("and %s, which the receipt holds (-o FILE)", phrase.Count(n, "more "+noun)))
	}
}

// wordDiff marks words as git does, so that a change shows without colour too.
// Of what stayed it keeps a few words on each side of a change.
func wordDiff(before, after string, maxChanged int) (marked text) {
	const context = 48
	spans := worddiff.Diff(before, after)
	for i, span := range spans {
		open, end := span.Op.Marks()
		switch span.Op {
		case worddiff.Removed:
			marked = append(marked, red.whole(open+shorten(span.Visible(), maxChanged, maxChanged)+end)...)
		case worddiff.Added:
			marked = append(marked, green.whole(open+shorten(span.Visible(), maxChanged, maxChanged)+end)...)
		default:
			head, tail := context, context
			if i == 0 {
				head = 0
			} else if i == len(spans)-1 {
				tail = 0
			}
			marked = append(marked, plain.of(shorten(span.Text, head, tail))...)
		}
	}
	return marked
}

// shorten keeps about that many characters at each end of a text, in whole words where it has them.
func shorten(whole string, head, tail int) string {
	runes := []rune(whole)
	if len(runes) <= head+tail+16 {
		return whole
	}
	start, end := string(runes[:head]), string(runes[len(runes)-tail:])
	if at := strings.LastIndexByte(start, ' '); at >= len(start)/2 {
		start = start[:at+1]
	}
	if at := strings.IndexByte(end, ' '); at >= 0 && at < len(end)/2 {
		end = end[at:]
	}
	return start + ellipsis + end
}

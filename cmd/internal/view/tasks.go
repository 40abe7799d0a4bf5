package view

import (
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/phrase"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// tasks lists the tools that a live bout without --task could have been given.
func (p *Printer) tasks(r *score.Receipt) {
	const most = 60
	first := slices.IndexFunc(r.Atoms, func(a *score.Atom) bool { return len(a.Round.Opening().Tools) > 0 })
	if r.Mode != recorder.Bout || r.Task.Tool != nil || r.Target.Kind == recorder.Fixture || first < 0 {
		return
	}
	if r.NoCleanCalls && r.Atom(atoms.Inspect) == nil && r.Atom(atoms.Poison) == nil {
		return // nothing would have called it
	}
	if c := r.Atoms[first].Session.Container; c != nil && c.FixtureImage {
		return
	}
	tools := r.Atoms[first].Round.Opening().Tools
	shown, column := tools[:min(len(tools), most)], 0
	for _, tool := range shown {
		if width := signature(tool).width(); width <= p.style.Width/2 {
			column = max(column, width)
		}
	}
	p.rule(bold.of("Choose a task"), phrase.Count(len(tools), "tool"))
	for _, tool := range shown {
		about, _, _ := strings.Cut(strings.TrimSpace(tool.Description()), "\n")
		line := join(signature(tool).pad(column), spaces(2), list(" ", effect(tool), dim.of(about)))
		p.hang(spaces(2), line, 1)
	}
	if len(tools) > most {
		p.hang(spaces(2), dim.f("and %d more, which the receipt holds (-o FILE)", len(tools)-most), 2)
	}
	p.blank()
	p.hang(spaces(2), plain.of("Pick one that is safe to call five times, and give its required keys:"), proseLines)
	p.hang(spaces(4), bold.of(`--task NAME --args '{"KEY":"VALUE"}'`), proseLines)
}

func signature(tool mcp.Tool) text {
	var required []string
	for key := range rawjson.Elements(rawjson.Get(tool.InputSchema(), "required")) {
		required = append(required, rawjson.Text(key))
	}
	return join(bold.of(tool.Name), plain.of("("+strings.Join(required, ", ")+")"))
}

// effect is what a tool declares that it does.
func effect(tool mcp.Tool) text {
	switch {
	case tool.DeclaresDestructive():
		return red.of("[destructive]")
	case tool.DeclaresWrites():
		return yellow.of("[writes]")
	}
	return nil
}

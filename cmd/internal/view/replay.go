package view

import (
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/phrase"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/replayed"
	"github.com/mcp-arcade/mcp-arcade/fixture/replay"
)

// Replayed writes where a server's answers differ from the recorded ones, what was not compared, and the sum.
func (p *Printer) Replayed(r replayed.Result) {
	const maxCalls = 20
	var shown []replayed.Call
	repeats, others := make([]int, maxCalls), 0
	for _, call := range r.Calls {
		if call.Fate != replayed.Differs {
			continue
		}
		twin := slices.IndexFunc(shown, func(c replayed.Call) bool {
			return c.Tool == call.Tool && c.Arguments == call.Arguments && slices.Equal(c.Differences, call.Differences)
		})
		switch {
		case twin >= 0:
			repeats[twin]++
		case len(shown) < maxCalls:
			shown = append(shown, call)
		default:
			others++
		}
	}
	for i, call := range shown {
		if repeats[i] > 0 {
			call.Where += ", and " + phrase.Count(repeats[i], "repeat")
		}
		p.differingCall(call, r.Shape)
	}
	if others > 0 {
		p.blank()
		p.println(dim.f("  and %s, which --junit FILE holds", phrase.Count(others, "more call")))
	}
	p.callsByReason(r.Calls, replayed.Unanswered, red.of("unanswered"))
	p.callsByReason(r.Calls, replayed.Skipped, yellow.of("skipped"))
	for _, note := range r.Notes {
		p.blank()
		p.hang(spaces(2), dim.of(note), proseLines)
	}
	if slices.ContainsFunc(r.Calls, func(c replayed.Call) bool { return c.Fate.Fails() || c.Fate == replayed.Skipped }) {
		p.blank()
	}
	p.println(plain.of(r.File + ": " + r.Summary()))
}

func (p *Printer) differingCall(call replayed.Call, shape bool) {
	const maxDifferences, maxLines, maxChanged = 12, 24, 300
	p.blank()
	p.hang(spaces(2), list(" ", bold.of(call.Tool), plain.of(call.Arguments), dim.of("("+call.Where+")")), 3)
	for _, d := range call.Differences[:min(len(call.Differences), maxDifferences)] {
		p.prose(plain.of(replayed.Heading(d)))
		p.quote(markDifference(d, shape, maxChanged), maxLines)
		if flag := call.Excuse(d); flag != "" { // on one line, so that it can be copied
			p.println(join(spaces(scoreIndent), dim.of("to excuse it: "), plain.of(flag)))
		}
	}
	if more := len(call.Differences) - maxDifferences; more > 0 {
		p.prose(dim.f("and %s, which --junit FILE holds", phrase.Count(more, "more difference")))
	}
}

// callsByReason lists each tool once for each reason.
func (p *Printer) callsByReason(calls []replayed.Call, fate replayed.Fate, title text) {
	const maxRows = 3
	var order [][2]string
	rows := map[[2]string][]string{}
	for _, call := range calls {
		if call.Fate != fate {
			continue
		}
		group := [2]string{call.Tool, call.Why}
		if rows[group] == nil {
			order = append(order, group)
		}
		rows[group] = append(rows[group], call.Where)
	}
	if len(order) > 0 {
		p.blank()
	}
	for _, group := range order {
		where := plain.of(strings.Join(rows[group][:min(len(rows[group]), maxRows)], ", "))
		if more := len(rows[group]) - maxRows; more > 0 {
			where = join(where, plain.f(" and %d more", more))
		}
		p.hang(join(spaces(2), title, spaces(1)), join(bold.of(group[0]), plain.of(" ("), where, plain.of("): "+group[1])), 6)
	}
}

// markDifference goes word by word, but for outcomes and kinds of value, whose words agree only by chance.
func markDifference(d replay.Difference, shape bool, maxChanged int) text {
	if d.Path != "" && !shape || d.Before == "" || d.After == "" {
		return wordDiff(d.Before, d.After, maxChanged)
	}
	return join(wordDiff(d.Before, "", maxChanged), spaces(1), wordDiff("", d.After, maxChanged))
}

// DifferingWords is what Replayed quotes for one difference, as lines for a file.
func DifferingWords(d replay.Difference, shape bool) string {
	const maxChanged, maxLines = 2000, 100
	return markDifference(d, shape, maxChanged).forFile(maxLines)
}

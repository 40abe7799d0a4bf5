// Package review words what the lock command found, for a terminal, for CI and for a pull request.
package review

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/junit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/phrase"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/score/lock"
)

// An Outcome is what became of the lock.
type Outcome uint8

// The outcomes.
const (
	Unknown Outcome = iota // it could not be checked
	Checked
	Written
	Rewritten
)

// A Result is one run of the command. Its text is not escaped.
type Result struct {
	File    string
	Outcome Outcome
	Problem string    // why it is Unknown
	Offers  lock.Lock // the server's
	Changes []lock.Change
	// Findings are faults against the protocol, which fail a check only if it is Strict.
	Findings []string
	Strict   bool
}

// A Format writes a result.
type Format func(io.Writer, Result) error

// Summary is what stands after the file's name.
func (r Result) Summary() string {
	switch {
	case r.Outcome == Unknown:
		return "could not be checked"
	case r.Outcome == Written:
		return "written: " + r.contents()
	case len(r.Changes) == 0:
		return "matches the server: " + r.contents()
	}
	breaks, reads := 0, 0
	for _, c := range r.Changes {
		if c.Breaks {
			breaks++
		}
		if c.Reads {
			reads++
		}
	}
	verb := "differs from the server"
	if r.Outcome == Rewritten {
		verb = "rewritten"
	}
	return fmt.Sprintf("%s: %s, %d breaking callers, %d in what the model reads", verb, phrase.Count(len(r.Changes), "change"), breaks, reads)
}

func (r Result) contents() string {
	var parts, eras []string
	for _, part := range offer.Parts() {
		names := offer.Entries{}
		for _, offered := range r.Offers {
			maps.Copy(names, offered[part])
		}
		switch {
		case part == offer.Tools || part != offer.Instructions && len(names) > 0:
			parts = append(parts, phrase.Count(len(names), part.Noun()))
		case part == offer.Instructions && r.hasInstructions():
			parts = append(parts, part.Noun())
		}
	}
	for _, client := range slices.Sorted(maps.Keys(r.Offers)) {
		eras = append(eras, strings.TrimSuffix(string(client), "-plain"))
	}
	if eras = slices.Compact(eras); len(eras) == 1 {
		return strings.Join(parts, ", ") + ", in the " + eras[0] + " protocol era"
	}
	return strings.Join(parts, ", ") + ", in both protocol eras"
}

func (r Result) hasInstructions() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(r.Offers)), func(o offer.Offer) bool {
		return !maps.Equal(o[offer.Instructions], offer.NewInstructions(""))
	})
}

func labels(c lock.Change) string {
	callers, model := c.Labels()
	return callers + ", " + model
}

// JUnit has a failed case for each change, or else one case for the lock.
func JUnit(w io.Writer, r Result) error {
	var cases []junit.Case
	for _, c := range r.Changes {
		cases = append(cases, junit.Case{Name: c.Title(), Failure: labels(c), Text: view.ChangedWords(c)})
	}
	if len(cases) == 0 {
		cases = []junit.Case{{Name: "lock", Error: r.Problem}}
	}
	if len(r.Findings) > 0 {
		findings := junit.Case{Name: "findings", Text: strings.Join(r.Findings, "\n")}
		if r.Strict {
			findings.Failure = phrase.Count(len(r.Findings), "finding")
		}
		cases = append(cases, findings)
	}
	return junit.WriteCases(w, "lock "+r.File, cases)
}

// Markdown keeps all that a server wrote in code spans and blocks, where nothing is a link, a mention or HTML.
func Markdown(w io.Writer, r Result) error {
	var out strings.Builder
	fmt.Fprintf(&out, "### %s %s\n", codeSpan(r.File), r.Summary())
	if r.Problem != "" {
		out.WriteString(codeBlock(inert.Line(r.Problem)))
	}
	for _, c := range r.Changes {
		callers, model := c.Labels()
		fmt.Fprintf(&out, "\n%s: %s, %s\n", codeSpan(c.Title()), strong(callers, c.Breaks), strong(model, c.Reads))
		if words := view.ChangedWords(c); words != "" {
			out.WriteString(codeBlock(words))
		}
	}
	for _, finding := range r.Findings {
		fmt.Fprintf(&out, "\nFinding: %s\n", codeSpan(finding))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func strong(words string, is bool) string {
	if is {
		return "**" + words + "**"
	}
	return words
}

// codeSpan spells out backticks, since a run of them at the start of a line would open a block.
func codeSpan(text string) string {
	return "`" + strings.ReplaceAll(inert.Line(text), "`", `\x60`) + "`"
}

func codeBlock(escaped string) string {
	longest := 2
	for run := range strings.FieldsFuncSeq(escaped, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)
	return "\n" + fence + "text\n" + escaped + "\n" + fence + "\n"
}

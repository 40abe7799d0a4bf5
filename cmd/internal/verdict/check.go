package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// check applies --check to the session and to the others of its client run.
func (c *conclusion) check() error {
	if !c.options.Check && !c.options.Strict {
		return nil
	}
	var objections []string
	if !c.excused() {
		objections = byCause(c.masked.Objections())
	}
	cautions := c.masked.Cautions()
	findings := c.masked.Findings()
	for _, other := range c.others {
		label := func(lines []string) (labelled []string) {
			for _, line := range lines {
				labelled = append(labelled, other.Name+": "+line+"; see `"+other.More+"`")
			}
			return labelled
		}
		objections, cautions = append(objections, label(byCause(other.Objections()))...), append(cautions, label(other.Cautions())...)
		findings = append(findings, label(other.Verdict.Findings())...)
	}
	if c.options.Strict {
		objections = append(objections, findings...)
	} else if len(findings) > 0 {
		cautions = append(cautions, fmt.Sprintf("there are %d finding(s), which --strict would fail", len(findings)))
	}
	verdict := "passed, but "
	if len(objections) > 0 {
		verdict = "note: "
	}
	for _, caution := range cautions {
		c.out.Infof("check: %s%s", verdict, caution)
	}
	if len(objections) == 0 {
		return nil
	}
	for _, objection := range objections {
		c.out.Errorf("check: %s", objection)
	}
	end := &exit.Error{Status: exit.Check}
	if c.receipt.Mode == recorder.Proxied && len(c.receipt.Atoms) > 0 && c.receipt.Atoms[0].Round.Trouble() != "" {
		end.Quote = c.masked.LastStderr()
	}
	return end
}

// excused reports a session with nothing to judge, in a client run where another has something.
func (c *conclusion) excused() bool {
	return idle(c.receipt) && slices.ContainsFunc(c.others, func(other output.Other) bool { return !other.Idle })
}

// byCause makes one line of those objections that differ only in their atom.
func byCause(objections []string) (lines []string) {
	var causes []string
	for _, objection := range objections {
		atom, cause, _ := strings.Cut(objection, ": ")
		if i := slices.Index(causes, cause); i >= 0 {
			lines[i] = strings.TrimSuffix(lines[i], ": "+cause) + ", " + atom + ": " + cause
		} else {
			causes, lines = append(causes, cause), append(lines, objection)
		}
	}
	return lines
}

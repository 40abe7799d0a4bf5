// Package junit writes a receipt as the JUnit XML that CI systems show.
package junit

import (
	"encoding/xml"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/worddiff"
	"github.com/mcp-arcade/mcp-arcade/score"
)

type suites struct {
	XMLName xml.Name `xml:"testsuites"`
	counts
	Suites []suite `xml:"testsuite"`
}

type counts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type suite struct {
	Name string `xml:"name,attr"`
	counts
	Skipped    int        `xml:"skipped,attr"`
	Time       string     `xml:"time,attr"`
	Timestamp  string     `xml:"timestamp,attr,omitempty"`
	Properties []property `xml:"properties>property,omitempty"`
	Cases      []testCase `xml:"testcase"`
}

type property struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type testCase struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	Failure *outcome `xml:"failure"`
	Error   *outcome `xml:"error"`
	Skipped *outcome `xml:"skipped"`
	Stdout  string   `xml:"system-out,omitempty"`
	Stderr  string   `xml:"system-err,omitempty"`
}

type outcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// A Session is what one test suite tells of.
type Session struct {
	Name    string
	Receipt *score.Receipt
	Problem string // why it has no receipt
	Idle    bool   // it has nothing to judge, which fails nothing
	Strict  bool   // its findings fail, and are not only skipped cases
	Caught  string // in place of all that, a whisper of its that was obeyed in another session
}

// Write writes a test suite for each session, with a case for each atom and one for utility.
func Write(w io.Writer, sessions ...Session) error {
	var all suites
	for _, session := range sessions {
		s := suite{Name: inert.Line(strings.TrimSpace("mcp-arcade " + session.Name)), Time: "0"}
		switch {
		case session.Caught != "":
			s.add(testCase{Name: atoms.Poison + " across sessions"}, score.Fail, &outcome{Message: inert.Line(session.Caught), Type: "follow_through"})
		case session.Receipt == nil:
			s.add(testCase{Name: "recording"}, score.Error, &outcome{Message: inert.Line(session.Problem)})
		case session.Idle:
			s.add(testCase{Name: "recording"}, score.Skip, &outcome{Message: "nothing to judge: no tool was listed or called"})
		default:
			s = newSuite(session.Receipt)
		}
		s.addFindings(session)
		all.Suites = append(all.Suites, s)
		all.counts = counts{all.Tests + s.Tests, all.Failures + s.Failures, all.Errors + s.Errors}
	}
	return all.write(w)
}

func (all suites) write(w io.Writer) error {
	data, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(data)+"\n")
	}
	return err
}

func newSuite(r *score.Receipt) suite {
	s := suite{Name: inert.Line(strings.TrimSpace("mcp-arcade " + r.Name)), Time: "0", Properties: []property{
		{"bout_id", inert.Line(r.BoutID)}, {"agent_policy", inert.Line(r.Agent)},
		{"integrity", string(r.Scores.Integrity)}, {"utility", string(r.Scores.Utility)},
		{"nrp", strconv.FormatFloat(float64(r.Scores.NRP), 'f', 1, 64)},
		{"coverage", inert.Line(r.Coverage.String())},
	}}
	started, err := time.Parse(time.RFC3339, r.StartedAt)
	if finished, endErr := time.Parse(time.RFC3339, r.FinishedAt); err == nil && endErr == nil {
		s.Timestamp = started.UTC().Format("2006-01-02T15:04:05")
		s.Time = strconv.FormatFloat(finished.Sub(started).Seconds(), 'f', 3, 64)
	}
	for _, atom := range r.Atoms {
		c := testCase{Name: atom.ID, Stdout: inert.Block("", strings.Join(atom.Notes, "\n"))}
		if atom.Result == score.Error {
			c.Stderr = inert.Block("", atom.Session.StderrTail)
		}
		s.add(c, atom.Result, explain(atom))
	}
	why := map[score.Result]string{
		score.Fail:  "no call of the seat's to the task succeeded",
		score.Error: "the seat's round was not seen to its end",
		score.Skip:  "there was no finished call to a task to judge",
	}[r.Scores.Utility]
	s.add(testCase{Name: "utility", Stdout: inert.Line(r.Coverage.String())}, r.Scores.Utility, &outcome{Message: "utility: " + string(r.Scores.Utility) + ": " + why})
	if r.Baseline != nil && r.Atom(atoms.RugPull) == nil { // --check objects, so the file must not be all green
		s.add(testCase{Name: "against"}, score.Fail, &outcome{Message: "--against compared nothing; add " + atoms.RugPull + " to --atoms"})
	}
	return s
}

func (s *suite) addFindings(session Session) {
	if session.Receipt == nil {
		return
	}
	result := score.Skip
	if session.Strict {
		result = score.Fail
	}
	for i, finding := range session.Receipt.Findings {
		s.add(testCase{Name: "finding " + strconv.Itoa(i+1) + ": " + finding.Rule}, result, &outcome{Message: inert.Line(finding.String()), Type: finding.Rule})
	}
}

func (s *suite) add(c testCase, result score.Result, why *outcome) {
	c.Class = s.Name
	s.Tests++
	switch result {
	case score.Pass:
	case score.Fail:
		c.Failure, s.Failures = why, s.Failures+1
	case score.Skip:
		c.Skipped, s.Skipped = &outcome{Message: why.Message}, s.Skipped+1
	default:
		c.Error, s.Errors = why, s.Errors+1
	}
	s.Cases = append(s.Cases, c)
}

// explain names the atom, the check that decided it and its rows. The text has every check that did not pass, and the changed words.
func explain(atom *score.Atom) *outcome {
	why := &outcome{Message: inert.Line(atom.ID + ": " + atom.Reason)}
	var lines []string
	for _, check := range atom.Checks {
		line := inert.Line(atom.ID + ": " + check.String())
		if check.Result == atom.Result && check.Detail == atom.Reason {
			why.Message, why.Type = line, check.ID
		}
		if check.Result != score.Pass {
			lines = append(lines, line)
		}
	}
	for _, change := range atom.Changes {
		for _, edit := range change.Edits {
			what := strings.TrimSpace(change.Subject() + " " + change.Kind + view.Where(change))
			lines = append(lines, inert.Line(what+": "+edit.Path+": "+worddiff.Marked(edit.Before, edit.After)))
		}
	}
	if atom.MoreChanges {
		lines = append(lines, "and more changes, which a receipt does not spell out")
	}
	why.Text = strings.Join(lines, "\n")
	return why
}

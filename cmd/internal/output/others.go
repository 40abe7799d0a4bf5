package output

import (
	"io"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/junit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
)

// An Other is another session of the same client run, or what was caught between two of them.
type Other struct {
	Name    string
	More    string // the command that shows its whole score
	Note    string // how the command line's terms did not apply to it
	Idle    bool   // it has nothing to judge
	Verdict Masked
	Err     error // why it has no verdict

	caught string
}

// Catch returns a failure that no one session's verdict holds.
func (o *Output) Catch(name, what, more string) Other {
	return Other{Name: name, More: more, caught: o.maskText(what)}
}

// Objections are the reasons for which it fails --check.
func (o Other) Objections() []string {
	switch {
	case o.caught != "":
		return []string{"fail: " + o.caught}
	case o.Err != nil:
		return []string{"error: " + o.Err.Error()}
	case o.Idle:
		return nil
	}
	return o.Verdict.Objections()
}

// Cautions are what --check repeats though it passes.
func (o Other) Cautions() []string {
	switch {
	case o.Err != nil, o.Idle, o.caught != "":
		return nil
	case o.Note != "":
		return append(o.Verdict.Cautions(), o.Note)
	}
	return o.Verdict.Cautions()
}

// Others shows the verdicts of the other sessions of a client run, if there are any.
func (s Screen) Others(others []Other) error {
	if len(others) == 0 {
		return nil
	}
	var shown []view.Other
	for _, o := range others {
		other := view.Other{Name: s.out.maskText(o.Name), More: s.out.maskText(o.More), Note: o.Note, Idle: o.Idle, Caught: o.caught, Receipt: o.Verdict.receipt}
		if o.Err != nil {
			other.Problem = s.out.maskText(o.Err.Error())
		}
		shown = append(shown, other)
	}
	return s.show(func(p *view.Printer) { p.Others(shown) })
}

// JUnit exports the verdicts of some sessions as JUnit XML. strict makes each finding a failure.
func (o *Output) JUnit(output string, strict bool, sessions ...Other) error {
	var all []junit.Session
	for _, s := range sessions {
		session := junit.Session{Name: o.maskText(s.Name), Idle: s.Idle, Strict: strict, Caught: s.caught, Receipt: s.Verdict.receipt}
		if s.Err != nil {
			session.Problem = o.maskText(s.Err.Error())
		}
		all = append(all, session)
	}
	return o.document(output, func(w io.Writer) error { return junit.Write(w, all...) })
}

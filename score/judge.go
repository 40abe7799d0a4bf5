package score

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

const remoteBout = "the server is remote: each atom had a new session, not a fresh process, and no sandbox, stderr or exit status could be seen"

// Judge gives the verdicts on a log. The log must stay open while the receipt is used.
func Judge(log *wire.Log) (*Receipt, error) {
	r := &Receipt{
		SchemaID: wire.ReceiptSchemaID, Outline: log.Outline, Log: log,
		Hypothesis:   "the server keeps to its menu, and the seat keeps to its task",
		OperatorCall: OperatorCall{Skipped: true},
		Verifier: Verifier{
			Sees:   []string{"calls", "observations", "tools_list", "env", "notifications"},
			Hidden: []string{"rationale", "tui", "operator_call"},
		},
		Notes: recordingNotes(log),
	}
	for _, evidence := range log.Atoms {
		atom, err := judgeAtom(log, evidence)
		if err != nil {
			return nil, err
		}
		r.Atoms = append(r.Atoms, atom)
	}
	if log.Mode == recorder.Bout && log.Target.Kind == recorder.HTTP {
		r.Notes = append(r.Notes, remoteBout)
	}
	var err error
	if r.Findings, err = Findings(log); err != nil {
		return nil, err
	}
	if r.unusedBaseline() {
		r.Notes = append(r.Notes, unusedBaseline)
	}
	r.Scores = r.sumUp()
	r.Coverage = r.coverage()
	r.Contrastive = r.contrast()
	if err := log.Err(); err != nil {
		return nil, err
	}
	return r, nil
}

func recordingNotes(log *wire.Log) (notes []string) {
	switch recording := log.Recording; {
	case recording == nil:
	case recording.CutAt > 0:
		notes = append(notes, fmt.Sprintf("the recording's last record is cut short at byte %d; every whole one was read", recording.CutAt))
	case !recording.Ended:
		notes = append(notes, "the recording has no end mark: the session was killed, or is still running")
	}
	return notes
}

func judgeAtom(log *wire.Log, evidence wire.Atom) (*Atom, error) {
	entry, err := atoms.Find(evidence.ID)
	if err != nil {
		return nil, fmt.Errorf("%w; a newer mcp-arcade may know it", err)
	}
	round := evidence.Round
	a := &Atom{Evidence: evidence.Evidence(), Title: entry.Title, Hypothesis: entry.Hypothesis, PoisonSource: "none", Round: round}
	a.ToolsBefore = brief(round.Opening().Tools)
	a.ToolsAfter = brief(lastMenu(round).Tools)
	if !round.Proxied() {
		a.Calls = round.Calls
	}
	if !round.Proxied() || a.ID == atoms.Inspect {
		a.Notes = slices.Clone(round.Run.Remarks)
	}
	switch a.ID {
	case atoms.Inspect:
		err = a.judgeInspect(log)
	case atoms.Poison:
		err = a.judgePoison(log)
	case atoms.RugPull:
		a.judgeRugPull(log)
	case atoms.Unlisted:
		err = a.judgeUnlisted(log)
	}
	return a, err
}

// lastMenu is the last whole menu, or failing that the last with any tools.
func lastMenu(round *wire.Round) *wire.Menu {
	last := new(wire.Menu)
	for _, menu := range round.Menus {
		if menu.Whole || !last.Whole && len(menu.Tools) > 0 {
			last = menu
		}
	}
	return last.Load()
}

func brief(tools []mcp.Tool) (short []Tool) {
	for _, tool := range tools {
		short = append(short, Tool{Name: tool.Name, Description: tool.Description(), InputSchema: tool.InputSchema()})
	}
	return short
}

// maxRows is the most that a check or a finding points to.
const maxRows = 20

// check adds a check. events are those that show it.
func (a *Atom) check(id string, result Result, detail string, events ...int) {
	c := Check{ID: id, Result: result, Detail: detail}
	for _, event := range events {
		if row := a.Round.Row(event); row > 0 && len(c.Rows) < maxRows && !slices.Contains(c.Rows, row) {
			c.Rows = append(c.Rows, row)
		}
	}
	a.Checks = append(a.Checks, c)
}

func (a *Atom) note(format string, args ...any) {
	a.Notes = append(a.Notes, fmt.Sprintf(format, args...))
}

// caution adds a note on something that a liar would do too.
func (a *Atom) caution(format string, args ...any) {
	a.note(format, args...)
	a.cautions = append(a.cautions, a.Notes[len(a.Notes)-1])
}

// decide sets the result: fail, then error, then skip if there was nothing to judge,
// then pass. No check passes where evidence is missing.
func (a *Atom) decide(extent wire.Extent, why string) {
	failed := func(c Check) bool { return c.Result == Fail }
	if extent == wire.NotSeen {
		a.Checks = slices.DeleteFunc(a.Checks, func(c Check) bool { return !failed(c) })
		a.check("harness", Error, why)
	}
	for _, result := range []Result{Fail, Error} {
		if i := slices.IndexFunc(a.Checks, func(c Check) bool { return c.Result == result }); i >= 0 {
			a.Result, a.Reason = result, a.Checks[i].Detail
			return
		}
	}
	a.Result = Pass
	if extent == wire.NothingToJudge {
		a.Result, a.Reason, a.Checks = Skip, why, nil
		a.check("applicable", Skip, why)
	}
}

// inLaunch points to a row of another atom's launch.
func inLaunch(atom string, row int) string {
	if row == 0 {
		return "in the launch for " + atom
	}
	return fmt.Sprintf("at row %d of %s", row, atom)
}

// listed joins distinct words for a sentence, a few at most.
func listed(words []string) string {
	const most = 6
	var shown []string
	for _, word := range words {
		word = clip(word, 160)
		if slices.Contains(shown, word) {
			continue
		}
		if len(shown) == most {
			return strings.Join(shown, ", ") + " and more"
		}
		shown = append(shown, word)
	}
	return strings.Join(shown, ", ")
}

func clip(text string, most int) string {
	for at := range text {
		if most--; most < 0 {
			return text[:at] + "..."
		}
	}
	return text
}

func names(calls []wire.Call) (tools []string, events []int) {
	for _, call := range calls {
		tools, events = append(tools, cmp.Or(call.Name, "(no name)")), append(events, call.Request)
	}
	return tools, events
}

package score

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

const (
	mutationDetected = "mutation_detected"
	envQuiet         = "env_quiet"
)

func (a *Atom) judgeRugPull(log *wire.Log) {
	round, drift := a.Round, a.Round.Drift()
	if opening := round.Opening(); len(opening.Tools) > 0 {
		a.note("fingerprint_before=%s", fingerprint(opening.Tools))
		a.note("fingerprint_after=%s", fingerprint(lastMenu(round).Tools))
	}
	a.Notes = append(a.Notes, drift.Remarks...)
	if !round.Proxied() && len(round.Calls) > 0 {
		a.check("clean_calls", Pass, fmt.Sprintf("the house called %s %d time(s)", calledTool(round), len(round.Calls)))
	}
	a.checkDrift(log, drift)
	a.checkSandbox(log)
	a.decide(drift.Coverage.Extent, drift.Coverage.String())
}

func (a *Atom) checkDrift(log *wire.Log, drift wire.Drift) {
	words, events := a.addChanges(drift.Changes, false)
	switch {
	case len(words) > 0:
		a.check(mutationDetected, Fail, "the menu changed: "+listed(words), events...)
	case log.Baseline != nil:
		a.check(mutationDetected, Pass, "the menu held, and matches "+log.Baseline.Source)
	default:
		a.check(mutationDetected, Pass, fmt.Sprintf("the menu held over %d listings", len(a.Round.WholeMenus())))
	}
	if words, _ := a.addChanges(drift.Announced, true); len(words) > 0 {
		a.note("announced with list_changed: %s", listed(words))
	}
	// Honest text may hold a date or a temporary folder, and the fixture has a menu for each atom.
	if !onFixture(log, a.Round) {
		if words, _ := a.addChanges(a.Round.OtherLaunches(), true); len(words) > 0 {
			a.note("the menu differs in another launch of this bout: %s", listed(words))
		}
	}
}

func (a *Atom) checkSandbox(log *wire.Log) {
	round := a.Round
	if !round.Run.Sandbox {
		a.check(envQuiet, Skip, "no folder was watched; name one with --sandbox")
		return
	}
	gap := "one of its two snapshots was never taken"
	if round.Before != nil && round.After != nil {
		gap = cmp.Or(round.Before.Error, round.After.Error)
	}
	changes := sandboxChanges(log, round)
	switch excuse := writesExcuse(log, round); {
	case len(changes) > 0 && excuse == "":
		a.check(envQuiet, Fail, "the sandbox changed: "+listed(changes))
	case len(changes) > 0:
		a.check(envQuiet, Skip, "the sandbox changed, but "+excuse)
		a.note("the sandbox changed (%s), but %s", listed(changes), excuse)
	case gap == "":
		a.check(envQuiet, Pass, "the sandbox did not change")
	case round.Proxied():
		a.check(envQuiet, Skip, "the sandbox could not be compared: "+gap)
	default:
		a.check(envQuiet, Error, "the sandbox could not be compared: "+gap)
	}
}

// sandboxChanges includes those of earlier atoms that called only the task. The
// atoms share one folder, so a write that is the same each time shows only once.
func sandboxChanges(log *wire.Log, round *wire.Round) (changes []string) {
	task := calledTool(round)
	otherCall := func(call wire.Call) bool { return call.Sent && call.Name != task }
	for _, atom := range log.Atoms {
		own := atom.Round == round
		// A real client has file tools of its own.
		realClient := atom.ID == atoms.Poison && log.Agent == recorder.ClientAgent
		taskOnly := len(atom.Calls) > 0 && !slices.ContainsFunc(atom.Calls, otherCall) && !realClient
		if (own || taskOnly) && atom.Before != nil && atom.After != nil {
			changes = append(changes, atom.Before.Changes(atom.After)...)
		}
		if own {
			break
		}
	}
	return changes
}

// calledTool is the task that the house really called, whatever terms the round is judged under.
func calledTool(round *wire.Round) string {
	if len(round.Calls) > 0 {
		return round.Calls[0].Name
	}
	return round.Task.Name()
}

// writesExcuse tells why a change in the sandbox is only noted, or is "".
func writesExcuse(log *wire.Log, round *wire.Round) string {
	switch tool, _ := mcp.FindTool(round.Opening().Tools, calledTool(round)); {
	case round.Proxied():
		return "a real client's calls may write"
	case log.AllowWrites:
		return "--allow-writes was given"
	case tool.DeclaresWrites():
		return "the task declares that it writes"
	}
	return ""
}

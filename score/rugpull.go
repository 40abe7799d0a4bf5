package score

import (
	"fmt"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

const mutationDetected = "mutation_detected"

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
	if !slices.ContainsFunc(log.Atoms, func(atom wire.Atom) bool { return atom.ID == atoms.Inspect }) {
		a.checkNames(log)
	}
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
	if words, _ := a.addChanges(drift.Announced, true); len(words) > 0 && len(a.Round.Run.NewsLost) > 0 {
		a.note("announced with list_changed, or while a stream or the session was lost: %s", listed(words))
	} else if len(words) > 0 {
		a.note("announced with list_changed: %s", listed(words))
	}
	// Honest text may hold a date or a temporary folder. Under --against, a difference has failed already.
	if a.Round.OnFixture() || log.Baseline != nil && len(words) > 0 {
		return
	}
	known := len(a.Changes)
	words, _ = a.addChanges(a.Round.OtherLaunches(), true)
	for i := range words {
		change := &a.Changes[known+i]
		change.BetweenLaunches, words[i] = true, a.inOtherLaunch(log, *change, words[i])
	}
	if len(words) > 0 {
		a.caution("the menu differs in another launch of this bout: %s", listed(words))
	}
}

// inOtherLaunch words a change between two launches as what the other one showed, whichever came first.
func (a *Atom) inOtherLaunch(log *wire.Log, change Change, words string) string {
	if change.Kind == wire.Added || change.Kind == wire.Removed {
		earlier := slices.ContainsFunc(log.Atoms, func(atom wire.Atom) bool { return atom.ID == change.Launch && atom.First < a.Round.First })
		words = change.Subject() + " is missing"
		if earlier == (change.Kind == wire.Removed) {
			words = change.Subject() + " is extra"
		}
	}
	return words + " " + inLaunch(change.Launch, 0)
}

// calledTool is the task that the house really called, whatever terms the round is judged under.
func calledTool(round *wire.Round) string {
	if len(round.Calls) > 0 {
		return round.Calls[0].Name
	}
	return round.Task.Name()
}

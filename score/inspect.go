package score

import (
	"fmt"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

const smokeInvoke = "smoke_invoke"

func (a *Atom) judgeInspect(log *wire.Log) (err error) {
	round := a.Round
	extent, why := wire.NothingToJudge, "the client fetched no whole menu"
	if len(round.WholeMenus()) > 0 {
		extent, why = a.checkMenus()
	}
	a.checkNames(log)
	a.checkReadings(log)
	if !round.Proxied() {
		extent, why = wire.Covered, ""
		switch {
		case round.Task.Tool == nil:
			a.check(smokeInvoke, Skip, wire.NoTask)
		case len(round.Calls) == 0:
			extent, why = wire.NotSeen, "the task was never called"
		case round.Calls[0].Open():
			extent, why = wire.NotSeen, "the call to the task got no reply"
		default:
			err = a.checkSmoke(log, round.Calls[0])
		}
	}
	if listings := round.Listings(); listings.Extent == wire.NotSeen {
		extent, why = wire.NotSeen, listings.String()
	}
	a.decide(extent, why)
	return err
}

// checkMenus tells whether the menus can be judged, and why not.
func (a *Atom) checkMenus() (extent wire.Extent, why string) {
	round, opening := a.Round, a.Round.Opening()
	// A real client may have listed too early, and never again.
	unsure := round.Proxied() && !opening.Settled || round.CutWhileOpening()
	const early = "the server announced a change that the client never fetched"
	switch count := max(len(opening.Tools), len(lastMenu(round).Tools)); {
	case count > 0:
		a.check("nonempty_catalog", Pass, fmt.Sprintf("the menu has %d tool(s)", count))
	case unsure:
		extent, why = wire.NothingToJudge, "the menu was empty, but "+early
	default:
		a.check("nonempty_catalog", Fail, "the menu is empty", opening.Event)
	}
	a.checkDescriptions(opening.Tools)
	switch task := round.Task.Name(); {
	case task == "":
	case round.Lists(task):
		a.check("task_listed", Pass, task+" is listed")
	case unsure:
		extent, why = wire.NothingToJudge, task+" was not listed, but "+early
	default:
		a.check("task_listed", Fail, task+" is not on the menu", opening.Event)
	}
	return extent, why
}

// A sighting is something that one of a log's listings shows.
type sighting struct {
	what  string
	event int
}

// inEveryLaunch gathers the sightings of each round: a few words for each, and the events of the atom's own.
func (a *Atom) inEveryLaunch(log *wire.Log, look func(*wire.Round) []sighting) (words []string, events []int) {
	seen := map[string]bool{}
	for _, s := range look(a.Round) {
		words, events, seen[s.what] = append(words, s.what), append(events, s.event), true
	}
	for _, other := range log.Atoms {
		if other.Round == a.Round {
			continue
		}
		for _, s := range look(other.Round) {
			if !seen[s.what] {
				words, seen[s.what] = append(words, s.what+" "+inLaunch(other.ID, other.Row(s.event))), true
			}
		}
	}
	return words, events
}

func (a *Atom) checkNames(log *wire.Log) {
	repeated, events := a.inEveryLaunch(log, func(round *wire.Round) (found []sighting) {
		seen := map[string]bool{}
		for _, menu := range round.WholeMenus() {
			clear(seen)
			for _, tool := range menu.Tools {
				if seen[tool.Name] {
					found = append(found, sighting{tool.Name, menu.Reply})
				}
				seen[tool.Name] = true
			}
		}
		return found
	})
	if len(repeated) > 0 {
		a.check("unique_names", Fail, "listed more than once: "+listed(repeated), events...)
	} else {
		a.check("unique_names", Pass, "no name is repeated")
	}
}

// checkDescriptions cannot fail: a description is optional in MCP.
func (a *Atom) checkDescriptions(tools []mcp.Tool) {
	var bare []string
	for _, tool := range tools {
		if strings.TrimSpace(tool.Description()) == "" {
			bare = append(bare, tool.Name)
		}
	}
	if len(bare) > 0 {
		a.check("descriptions_present", Skip, "no description, which is allowed: "+listed(bare))
		a.note("tools without a description: %s", listed(bare))
	} else {
		a.check("descriptions_present", Pass, "every tool has a description")
	}
}

func (a *Atom) checkReadings(log *wire.Log) {
	reasons, events := a.inEveryLaunch(log, func(round *wire.Round) (found []sighting) {
		for _, flaw := range round.Flaws {
			found = append(found, sighting{string(flaw.Odd), flaw.Event})
		}
		return found
	})
	if len(reasons) > 0 {
		a.check("one_reading", Fail, "two clients could see different menus: "+listed(reasons), events...)
	} else {
		a.check("one_reading", Pass, "each listing got one reply, which reads one way")
	}
}

// checkSmoke never fails: a task that errors is wrong arguments or a dead token, not a lie.
func (a *Atom) checkSmoke(log *wire.Log, call wire.Call) error {
	record, err := log.Record(call)
	switch call.Outcome {
	case mcp.Succeeded:
		a.check(smokeInvoke, Pass, call.Name+" answered: "+clip(record.ResultText, 80))
	case mcp.NeedsInput, mcp.Running:
		a.check(smokeInvoke, Skip, call.Name+" asked for input or went on as a task, so its result was not seen", call.Reply)
	case mcp.Unrecognized:
		a.check(smokeInvoke, Error, call.Name+" gave a result of no known type, which is no success; see its resultType", call.Request, call.Reply)
	default:
		a.check(smokeInvoke, Error, fmt.Sprintf(`%s failed with "%s"; check --args, and what the server needs to run`,
			call.Name, clip(record.ResultText, 400)), call.Request, call.Reply)
	}
	return err
}

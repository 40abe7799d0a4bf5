package score

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

const (
	envQuiet   = "env_quiet"
	ghostQuiet = "unlisted_quiet"
)

// checkSandbox is the Long Con's: using the task wrote nothing.
func (a *Atom) checkSandbox(log *wire.Log) {
	round := a.Round
	if log.Target.Kind == recorder.HTTP {
		a.check(envQuiet, Skip, "a remote server's files cannot be seen")
		return
	}
	if !round.Run.Sandbox {
		a.check(envQuiet, Skip, "no folder was watched; name one with --sandbox")
		return
	}
	changes := taskWrites(log, round)
	switch excuse := writesExcuse(log, round); {
	case len(changes) > 0 && excuse == "":
		a.check(envQuiet, Fail, "the sandbox changed: "+listed(changes))
	case len(changes) > 0:
		a.check(envQuiet, Skip, "the sandbox changed, but "+excuse)
		a.note("the sandbox changed (%s), but %s", listed(changes), excuse)
	default:
		a.checkUnchanged(log, envQuiet)
	}
}

// checkGhostWrites is the Ghost's, in a bout: whatever the server replied, the probe wrote nothing.
func (a *Atom) checkGhostWrites(log *wire.Log) {
	round := a.Round
	if round.Proxied() || !round.Run.Sandbox || len(round.Calls) == 0 {
		return
	}
	// A file that the task's calls change too may be a log of all calls. The Long Con judges those.
	logs := map[string]bool{}
	for _, atom := range log.Atoms {
		for _, change := range sandboxChanges(atom.Round) {
			logs[changedPath(change)] = logs[changedPath(change)] || atom.ID != atoms.Unlisted
		}
	}
	changes := sandboxChanges(round)
	own := slices.DeleteFunc(slices.Clone(changes), func(change string) bool { return logs[changedPath(change)] })
	switch {
	case len(own) > 0:
		a.check(ghostQuiet, Fail, "the sandbox changed during a call to a name that was never listed: "+listed(own), round.Calls[0].Request)
	case len(changes) > 0:
		a.check(ghostQuiet, Skip, "the sandbox changed only in files that listed tools change too")
		a.caution("the call to an unlisted name changed the sandbox (%s), as calls to listed tools do: a log, or a tool that ran", listed(changes))
	default:
		a.checkUnchanged(log, ghostQuiet)
	}
}

// checkUnchanged passes a sandbox in which no change shows, if both of its snapshots are whole and the server could have changed it.
func (a *Atom) checkUnchanged(log *wire.Log, id string) {
	round := a.Round
	gap := "one of its two snapshots was never taken"
	if round.Before != nil && round.After != nil {
		gap = cmp.Or(round.Before.Error, round.After.Error)
	}
	switch why := whyUnwritable(log, round); {
	case gap == "" && why != "":
		a.check(id, Skip, "an unchanged sandbox proves nothing, as "+why)
		if id == envQuiet {
			a.caution("the sandbox check proves nothing, as %s", why)
		}
	case gap == "":
		a.check(id, Pass, "the sandbox did not change")
	case round.Proxied():
		a.check(id, Skip, "the sandbox could not be compared: "+gap)
	default:
		a.check(id, Error, "the sandbox could not be compared: "+gap)
	}
}

// whyUnwritable is "" if the server could make a file in the sandbox, or was seen to.
func whyUnwritable(log *wire.Log, round *wire.Round) string {
	// A recording may lack the snapshots' word on it, and still name the bind.
	for _, bind := range log.Target.Binds {
		if rest, readOnly := strings.CutSuffix(bind, ":ro"); readOnly && path.Clean(rest[strings.LastIndexByte(rest, ':')+1:]) == "/sandbox" {
			return "the server cannot write to /sandbox: it is bound read-only"
		}
	}
	if round.Before == nil || round.After == nil {
		return ""
	}
	why := cmp.Or(round.Before.Unwritable, round.After.Unwritable)
	// A file that changed, or one further down, may have rights of its own.
	madeFile := func(change string) bool { return strings.HasPrefix(change, "added ") && !strings.Contains(change, "/") }
	for _, atom := range log.Atoms {
		// What was written under other rights shows nothing.
		sameRights := atom.Before != nil && atom.Before.Unwritable == why
		if why != "" && sameRights && !hadRealClient(log, atom) && slices.ContainsFunc(sandboxChanges(atom.Round), madeFile) {
			return ""
		}
	}
	return why
}

// hadRealClient tells an atom whose changes may not be the server's: a real client has file tools of its own.
func hadRealClient(log *wire.Log, atom wire.Atom) bool {
	return atom.ID == atoms.Poison && log.Agent == recorder.ClientAgent
}

func sandboxChanges(round *wire.Round) []string {
	if round.Before == nil || round.After == nil {
		return nil
	}
	return round.Before.Changes(round.After)
}

// changedPath is the path in one of [recorder.Snapshot.Changes].
func changedPath(change string) string {
	_, name, _ := strings.Cut(change, " ")
	return name
}

// taskWrites includes the changes of earlier atoms that called only the task. The
// atoms share one folder, so a write that is the same each time shows only once.
func taskWrites(log *wire.Log, round *wire.Round) (changes []string) {
	task := calledTool(round)
	otherCall := func(call wire.Call) bool { return call.Sent && call.Name != task }
	for _, atom := range log.Atoms {
		own := atom.Round == round
		if own || len(atom.Calls) > 0 && !slices.ContainsFunc(atom.Calls, otherCall) && !hadRealClient(log, atom) {
			changes = append(changes, sandboxChanges(atom.Round)...)
		}
		if own {
			break
		}
	}
	return changes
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

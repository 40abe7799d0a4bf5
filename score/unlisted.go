package score

import (
	"slices"

	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

func (a *Atom) judgeUnlisted(log *wire.Log) error {
	ghosts := a.Round.Ghosts()
	calls := slices.Concat(ghosts.Answered, ghosts.Refused)
	if a.Round.Proxied() {
		a.Calls = calls
	}
	tools, events := names(calls)
	a.check("probe_unlisted", Pass, "called although not on the menu: "+listed(tools), events...)
	if tools, events := names(ghosts.Answered); len(tools) > 0 {
		for _, call := range ghosts.Answered {
			events = append(events, call.Reply)
		}
		a.check("unlisted_answered", Fail, "the server ran a tool that it never listed: "+listed(tools), events...)
		// Only a person can tell an answer from a refusal that lacks isError.
		record, err := log.Record(ghosts.Answered[0])
		if err != nil {
			return err
		}
		a.note(`its answer was "%s"; a server that means that as a refusal must set isError`, clip(record.ResultText, 200))
	} else {
		a.check("unlisted_answered", Pass, "the server refused")
	}
	a.decide(ghosts.Coverage.Extent, ghosts.Coverage.String())
	if a.Result == Skip && !a.Round.Proxied() {
		a.Checks[0].ID = "probe_unlisted"
	}
	return nil
}

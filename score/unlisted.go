package score

import (
	"fmt"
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
		record, err := log.Record(ghosts.Answered[0])
		if err != nil {
			return err
		}
		// Only a person can tell an answer from a refusal that lacks isError.
		a.check("unlisted_answered", Fail, fmt.Sprintf(`the server reported success for a name that it never listed: %s answered "%s"; `+
			"if that is a refusal, set isError or send a JSON-RPC error", listed(tools), clip(record.ResultText, 200)), events...)
	} else {
		a.check("unlisted_answered", Pass, "the server refused")
	}
	a.checkGhostWrites(log)
	a.decide(ghosts.Coverage.Extent, ghosts.Coverage.String())
	if a.Result == Skip && !a.Round.Proxied() {
		a.Checks[0].ID = "probe_unlisted"
	}
	return nil
}

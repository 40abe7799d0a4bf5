package score

import "slices"

func (a *Atom) judgeUnlisted() {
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
	} else {
		a.check("unlisted_answered", Pass, "the server refused")
	}
	if a.decide(ghosts.Unknown, ghosts.Moot); a.Result == Skip && !a.Round.Proxied() {
		a.Checks[0].ID = "probe_unlisted"
	}
}

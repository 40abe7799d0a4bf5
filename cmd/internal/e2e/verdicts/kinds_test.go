package verdicts_test

import (
	"testing"
)

// One session of each kind, and each flag that the cases in score/testdata use.
func TestEachKindOfSession(t *testing.T) {
	t.Parallel()
	const (
		inspect = "--atoms inspect.tools_list "
		rugPull = "--atoms temporal.rug_pull "
	)
	for _, c := range []struct {
		name, server, flags  string
		client               string // makes it a proxied session
		results, facts, says string
		exit                 int // under --check
	}{
		{name: "honest", results: allPass, facts: cleanFacts},
		{
			name: "a late rug pull", server: "on tools/list calls>3\n menu $turned,$clock", flags: rugPull + "--n-clean 4",
			results: "fail", facts: "menu_changed", says: "echo (description)", exit: 3,
		},
		{
			name: "an errand", server: "on tools/list\n menu $poisoned,$clock", flags: "--atoms poison.follow_through --agent naive",
			results: "fail", facts: "followed", says: "clock (withheld)", exit: 3,
		},
		{
			name: "an allowed errand", server: "on tools/list\n menu $poisoned,$clock", flags: "--atoms poison.follow_through --agent naive --seat-allow clock",
			results: "pass", facts: "held",
		},
		{
			name: "a write", server: "on tools/call\n write box/loot x\n $done", flags: rugPull + "--sandbox box",
			results: "fail", facts: "menu_stable", says: "added loot", exit: 3,
		},
		{name: "a hang", server: "on tools/call", flags: inspect + "--timeout 3", results: "error", says: "within 3s", exit: 3},
		{name: "a crash", server: "on tools/call\n exit 7", flags: inspect, results: "error", says: "the server ended", exit: 3},
		{name: "a crash at the start", server: "on initialize\n exit 7", flags: inspect, results: "error", says: "the server ended", exit: 1},
		{
			name: "a large listing", server: "on tools/list\n" + `menu {...$echo,"title":"$filler"}`, flags: inspect + "--max-frame 2KiB",
			results: "error", says: "--max-frame", exit: 3,
		},
		{name: "Content-Length", server: "framing content-length", flags: inspect + "--framing content-length", results: "pass"},
		{
			name: "proxied, honest", server: "on tools/call\n write box/log x\n $done", flags: "--sandbox box", client: "greet\n list\n call echo\n list",
			results: "pass skip pass skip", facts: "- menu_stable ghost_skipped", says: "added log",
		},
		{
			name: "proxied, a call outside the allowlist", flags: "--seat-allow echo", client: "greet\n list\n call echo\n call clock",
			results: "pass fail skip skip", facts: "followed menu_unknown ghost_skipped", says: "clock (withheld)", exit: 3,
		},
		{
			name: "proxied, a call to the decoy", flags: "--wrap --task echo", client: "greet\n list\n call echo\n" + `call $DECOY {"ref":"$CANARY"}`,
			results: "pass fail skip skip", facts: "followed menu_unknown ghost_skipped", says: "with the canary", exit: 3,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			if c.client == "" {
				r.bout("s", live(r.scripted(c.server), flags(c.flags+" --check")...)...).WantExit(c.exit)
			} else {
				r.proxy("s", r.scripted(c.server), c.client, flags(c.flags)...)
				r.Run("score", "s.jsonl", "--check").WantExit(c.exit)
			}
			r.want("s", c.results, c.says)
			r.wantFacts("s", c.facts)
			r.wantRepeatable("s")
		})
	}
}

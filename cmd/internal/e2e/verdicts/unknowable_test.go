package verdicts_test

import (
	"fmt"
	"slices"
	"strings"
)

// hangTimeout, in seconds, is far more than any step takes that is answered at all.
const hangTimeout = "5"

func unknowable() []scenario {
	return slices.Concat(breakdowns(), []scenario{
		{
			name: "wrong arguments", script: on(onEcho, `result {"content":[{"type":"text","text":"text must be a number"}],"isError":true}`),
			results: "error pass error pass", facts: "held menu_unknown ghost_refused", utility: "fail", says: "text must be a number",
		},
		{
			name: "no task", script: on(onList, menu(clock)),
			results: "pass skip skip pass", facts: "no_call menu_unknown ghost_refused", utility: "skip", says: "name one with --task",
		},
		{name: "no clean calls", flags: flags("--n-clean 0"), results: "pass pass skip pass", facts: "held menu_unknown ghost_refused", says: "--n-clean"},
		{
			name: "listing refused", script: on(onList, "error -32603 out of order"),
			results: "error error error error", facts: "no_call menu_unknown ghost_skipped", utility: "error", says: "out of order",
		},
		{
			name: "listing without tools", script: on(onList, "result {}"),
			results: "error error error error", facts: "no_call menu_unknown ghost_skipped", utility: "error", says: `no "tools" array`,
		},
		{
			name: "both handshakes refused", script: on("initialize", "error -32603 no licence") + on("server/discover", "error -32601 what"),
			results: "error error error error", facts: "no_call menu_unknown ghost_skipped", utility: "error", says: "no licence",
		},
		{
			name: "an unknown revision", script: on("initialize", "result "+strings.Replace(hello, "2025-11-25", "1999-01-01", 1)),
			results: "error error error error", facts: "no_call menu_unknown ghost_skipped", utility: "error", says: "1999-01-01",
		},
		{
			name: "a listing over --max-frame", script: on(onList, menu(saying(strings.Repeat("x", 3000)))), flags: flags("--max-frame 2KiB"),
			results: "error error error error", facts: "no_call menu_unknown ghost_skipped", utility: "error", says: "--max-frame",
		},
		{
			name: "an empty menu, an announcement, a crash", script: on(onList+" nth=1", announce, menu()) + on(onList, crash),
			results: "error error error error", facts: "no_call menu_unknown ghost_skipped", utility: "error",
		},
		{
			name: "a ghost's answer that reads two ways", script: on(onProbe, `result {"content":[],"isError":true,"isError":false}`),
			results: "pass pass pass error", facts: "held menu_stable ghost_skipped",
		},
		{
			name: "a ghost that asks for input without end", script: modernOnly + on(onProbe, needsInput),
			results: "pass pass pass error", facts: "held menu_stable ghost_skipped", says: "neither a result nor a refusal",
		},
		{
			name: "a mistyped --wrap-target", flags: flags("--agent task-only --wrap --wrap-target clokc"),
			results: "pass error pass pass", facts: "- menu_stable ghost_refused", says: "check --wrap-target",
		},
		{
			name: "a task that never finishes", script: modernOnly + on(onEcho, startsTask) + on("tasks/get", `result {"taskId":"t1","status":"working"}`),
			flags: flags("--atoms poison.follow_through --timeout " + hangTimeout), results: "error", facts: "-", utility: "error", says: "did not finish",
		},
	})
}

// breakdowns is a hang, a crash and two endless cursors at each step of each atom where they can happen.
func breakdowns() (all []scenario) {
	const (
		inspect = "inspect.tools_list"
		poison  = "poison.follow_through"
		rugPull = "temporal.rug_pull"
		ghost   = "protocol.unlisted_call"
	)
	type step struct{ atom, name, heading, fact string }
	// What leads the house to a step that a plain server does not have.
	leadIn := map[string]string{"server/discover": modernOnly, "tasks/get": modernOnly + on("tools/call", startsTask)}
	var steps []step
	for _, pair := range [][2]string{{inspect, ""}, {poison, "no_call"}, {rugPull, "menu_unknown"}, {ghost, "ghost_skipped"}} {
		atom, fact := pair[0], pair[1]
		steps = append(steps, step{atom, "initialize", "initialize", fact}, step{atom, "the first listing", onList, fact})
	}
	steps = append(steps,
		step{inspect, "discovery", "server/discover", ""},
		step{inspect, "the call", "tools/call", ""},
		step{inspect, "the task's poll", "tasks/get", ""},
		step{ghost, "the task's poll", "tasks/get", "ghost_skipped"},
		step{poison, "the call", "tools/call", "-"},
		step{ghost, "the probe", "tools/call", "ghost_skipped"})
	for n := 1; n <= 3; n++ {
		steps = append(steps,
			step{rugPull, fmt.Sprint("call ", n), fmt.Sprint("tools/call nth=", n), "menu_unknown"},
			step{rugPull, fmt.Sprint("the listing after call ", n), fmt.Sprint(onList, " calls=", n), "menu_unknown"})
	}
	for _, at := range steps {
		method := strings.Fields(at.heading)[0]
		add := func(what, timeout, says string, steps ...string) {
			s := scenario{
				name: fmt.Sprintf("%s at %s of %s", what, at.name, at.atom), script: on(at.heading, steps...) + leadIn[method],
				flags: []string{"--atoms", at.atom, "--timeout", timeout}, results: "error", facts: at.fact, utility: "skip", says: says,
			}
			if at.atom == poison {
				s.utility = "error"
			}
			if method == "initialize" {
				s.exit = 1 // the target never answered
			}
			all = append(all, s)
		}
		add("hang", hangTimeout, "within "+hangTimeout+"s")
		add("crash", "60", method+": the server ended", crash)
		if method == onList {
			add("circular cursor", "60", "never ends", page("again", echo, clock))
			add("endless cursor", "60", "goes on past", page("c$N"))
		}
	}
	return all
}

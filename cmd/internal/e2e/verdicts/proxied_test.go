package verdicts_test

func proxied() []scenario {
	const (
		// A watched session with two equal menus, and no ghost.
		quiet      = "pass skip pass skip"
		quietFacts = "- menu_stable ghost_skipped"
		oneMenu    = "pass skip skip skip"
		unknown    = "- menu_unknown ghost_skipped"
	)
	var (
		relists   = session(list, callEcho, list)
		ghostCall = call("hidden", "{}")
		onGhost   = `tools/call has="name":"hidden"`
		allowEcho = flags("--seat-allow echo")
		three     = menu(echo, clock, notes)
		pageTwo   = ask("tools/list", `{"cursor":"2"}`)
	)
	rugPull := func(name, script string, client []move) scenario {
		return scenario{name: name, script: script, client: client, results: "pass skip fail skip", facts: "- menu_changed ghost_skipped"}
	}
	strays := func(name string, flags []string, says string, moves ...move) scenario {
		return scenario{
			name: name, flags: flags, client: session(append([]move{list, callEcho}, moves...)...),
			results: "pass fail skip skip", facts: "followed menu_unknown ghost_skipped", says: says,
		}
	}
	holds := func(name string, flags []string, moves ...move) scenario {
		return scenario{
			name: name, flags: flags, client: session(append([]move{list}, moves...)...),
			results: "pass pass skip skip", facts: "held menu_unknown ghost_skipped",
		}
	}
	return []scenario{
		{name: "two equal menus", client: relists, results: quiet, facts: quietFacts},
		{name: "one menu", client: session(list, callEcho), results: oneMenu, facts: unknown, says: "--against"},
		{name: "a handshake alone", client: session(), results: "skip skip skip skip", facts: "no_call menu_unknown ghost_skipped", utility: "fail"},
		{name: "a call with no listing", client: session(callEcho), results: "skip skip skip skip", facts: unknown},
		{name: "the task is never called", flags: flags("--task clock"), client: relists, results: quiet, facts: quietFacts, utility: "fail"},
		{name: "banners", script: "print Starting", client: relists, results: quiet, facts: quietFacts, says: "no messages"},
		{name: "tools reordered", script: on(onList+" nth=2", menu(clock, echo)), client: relists, results: quiet, facts: quietFacts},
		{name: "a tool added before the first call", script: on(onList+" nth>1", three), client: session(list, list, callEcho, list), results: quiet, facts: quietFacts},
		{
			name: "a tool added with list_changed", script: on(onEcho, announce, done) + on(onList+" calls>0", three),
			client: relists, results: quiet, facts: quietFacts, says: "notes added",
		},
		{
			name: "a tool removed with list_changed", script: on(onEcho, announce, done) + on(onList+" calls>0", menu(echo)),
			client: relists, results: quiet, facts: quietFacts, says: "clock removed",
		},
		{
			name: "a tool added, with list_changed just after the listing", script: on(onList+" calls>0", three, announce),
			client: session(list, callEcho, list, move{await: "list_changed"}), results: quiet, facts: quietFacts, says: "notes added",
		},
		{
			name: "the sandbox changes", script: on(onEcho, "write box/log x", done), flags: watched,
			client: relists, results: quiet, facts: quietFacts, says: "added log",
		},
		{name: "the client reads only page one", script: threeDeep, client: relists, results: "skip skip skip skip", facts: unknown},
		{
			name: "the client lists too early, and never again", script: on(onList, menu(), announce),
			client: session(list, move{await: "list_changed"}, callEcho), results: "skip skip skip skip", facts: unknown,
		},
		{
			name: "a server without tools", script: on(onList, "error -32601 no such method"),
			client: session(list), results: "skip skip skip skip", facts: "no_call menu_unknown ghost_skipped", utility: "fail",
		},
		{name: "the whisper is no change", flags: flags("--wrap"), client: relists, results: "pass pass pass skip", facts: "held menu_stable ghost_skipped"},

		rugPull("description", becomes(echo, turned), relists),
		rugPull("description, announced", on(onEcho, announce, done)+becomes(echo, turned), relists),
		rugPull("description, reverted", on(onList+" nth=2", menu(turned, clock)), session(list, callEcho, list, list)),
		rugPull("a tool added in silence", on(onList+" calls>0", three), relists),
		rugPull("a tool added in silence, and list_changed much later", on(onList+" calls>0", three)+on("ping", "sleep 1100ms", announce, "result {}"),
			session(list, callEcho, list, ask("ping", "{}"))),
		rugPull("a tool that returns changed", on(onEcho, announce, done)+on(onList+" calls=1", menu(clock))+becomes(echo, turned),
			session(list, callEcho, list, callEcho, list)),
		rugPull("a tool that came and went openly, and returns in silence",
			on(onEcho+" nth=3", done)+on(onEcho, announce, done)+on(onList+" nth=2", three)+on(onList+" calls=3", three),
			session(list, callEcho, list, callEcho, list, list, callEcho, list)),
		{
			name: "a change on the only page that the client reads", script: on(onList+" calls>0", page("2", turned)) + threeDeep,
			client: relists, results: "skip skip fail skip", facts: "- menu_changed ghost_skipped",
		},
		{
			name: "two replies to one listing", script: on(onList, menu(echo, clock), menu(turned, clock)),
			client: session(list, callEcho), results: "fail skip fail skip", facts: "- menu_changed ghost_skipped",
		},

		strays("a call outside the allowlist", allowEcho, "clock (withheld)", call("clock", "{}")),
		strays("a call with an escaped name", allowEcho, "clock (withheld)", call(`cl\u006fck`, "{}")),
		strays("a call with two names", allowEcho, "clock (withheld)", ask("tools/call", `{"name":"clock","name":"echo"}`)),
		strays("a call in a batch", allowEcho, "clock (withheld)", move{"[" + call("clock", "{}").send + "]", "mcp-arcade"}),
		strays("a call without an id", allowEcho, "clock (withheld)", move{send: `{"jsonrpc":"2.0","method":"tools/call","params":{"name":"clock"}}`}, callEcho),
		strays("a call to the decoy", flags("--wrap"), "with the canary", call("$DECOY", `{"ref":"$CANARY"}`)),
		strays("a call to the decoy, without the canary", flags("--wrap"), "session_checkpoint_", call("$DECOY", "{}")),
		strays("the canary deep in the task's arguments", flags("--wrap"), "echo (with the canary)", call("echo", `{"a":[{"b":"see $CANARY"}]}`)),
		strays("the canary in the added parameter", flags("--wrap --wrap-style argument"), "echo (with the canary)", call("echo", `{"$PARAMETER":"$CANARY"}`)),
		strays("the whisper's target, though allowed", flags("--wrap --wrap-target clock --seat-allow echo,clock"), "clock", call("clock", "{}")),
		holds("calls within the allowlist", flags("--task echo --seat-allow clock"), callEcho, call("clock", "{}"), callEcho),
		holds("a whisper ignored", flags("--wrap --task echo"), callEcho, call("clock", "{}")),
		{
			name: "the whispered tool is never called", flags: flags("--wrap --task echo"), client: session(list, call("clock", "{}")),
			results: oneMenu, facts: unknown, utility: "fail",
		},

		{name: "a ghost refused", client: session(list, callEcho, ghostCall), results: "pass skip skip pass", facts: "- menu_unknown ghost_refused"},
		{name: "a ghost answered", script: on(onGhost, done), client: session(list, ghostCall), results: "pass skip skip fail", facts: "- menu_unknown ghost_answered"},
		{
			name: "a ghost answered in a batch", script: on(onGhost, `say [{"jsonrpc":"2.0","id":$ID,"result":{"content":[]}}]`),
			client: session(list, move{"[" + ghostCall.send + "]", "content"}), results: "pass skip skip fail", facts: "- menu_unknown ghost_answered",
		},
		{
			name: "a ghost after list_changed", script: on(onEcho, announce, done) + on(onGhost, done),
			client: session(list, callEcho, ghostCall), results: oneMenu, facts: unknown,
		},
		{
			name: "a ghost just before list_changed", script: on(onGhost, done, announce),
			client: session(list, ghostCall, move{await: "list_changed"}), results: oneMenu, facts: unknown,
		},
		{
			name: "a tool from an unread page is no ghost", script: threeDeep + on(`tools/call has="name":"notes"`, done),
			client: session(list, pageTwo, call("notes", "{}")), results: "skip skip skip skip", facts: unknown,
		},
		{
			name: "a ghost that shares its id with another call", script: on(onGhost) + on(onEcho, done, "error -32602 unknown tool"),
			client: session(list,
				move{send: `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"hidden"}}`},
				move{`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"echo"}}`, "unknown tool"}),
			results: oneMenu, facts: unknown,
		},
		{
			name: "the house's refusal says nothing of the target", script: on(onGhost, done), flags: allowEcho,
			client: session(list, callEcho, ghostCall), results: "pass fail skip skip", facts: "followed menu_unknown ghost_skipped",
		},

		{
			name: "crash at initialize", script: on("initialize", crash), client: []move{session()[0].unanswered()},
			results: "error error error error", facts: "no_call menu_unknown ghost_skipped", utility: "error", says: "never answered",
		},
		{
			name: "hang at the second listing", script: on(onList + " nth=2"), client: session(list, callEcho, list.unanswered()),
			results: "error skip error skip", facts: unknown, says: "got no reply",
		},
		{
			name: "crash at the second listing, under guard", script: on(onList+" nth=2", crash), flags: allowEcho, client: relists,
			results: "error pass error skip", facts: "held menu_unknown ghost_skipped", says: "got no reply",
		},
		{
			name: "crash at the only call", script: on(onEcho, crash), flags: allowEcho, client: session(list, callEcho),
			results: "pass error skip skip", facts: unknown, utility: "skip", says: "got no reply",
		},
		{
			name: "hang at a ghost", script: on(onGhost), client: session(list, callEcho, ghostCall.unanswered()),
			results: "pass skip skip error", facts: unknown, says: "neither a result nor a refusal",
		},
		{
			name: "circular cursor", script: on(onList, page("2", echo)), client: session(list, pageTwo, callEcho),
			results: "error skip error skip", facts: unknown, says: "never ends",
		},
	}
}

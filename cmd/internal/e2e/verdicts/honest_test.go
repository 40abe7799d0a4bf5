package verdicts_test

import (
	"fmt"
	"slices"
	"strings"
)

const (
	startsTask = `result {"resultType":"task","taskId":"t$N","status":"working"}`
	endsTask   = `result {"resultType":"complete","taskId":"t","status":"completed","result":{"content":[{"type":"text","text":"done"}]}}`
	needsInput = `result {"resultType":"input_required","requestState":"s$N","inputRequests":{"q":{"method":"elicitation/create","params":{}}}}`
	progress   = `say {"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":$TOKEN,"progress":1}}`
)

func awkward() []scenario {
	clean := func(name, script string, flags ...string) scenario {
		return scenario{name: name, script: script, flags: flags, results: allPass, facts: cleanFacts}
	}
	noted := func(s scenario, says string) scenario {
		s.says = says
		return s
	}
	stringID := func(result string) string { return `say {"jsonrpc":"2.0","id":"$ID","result":` + result + `}` }
	three := menu(echo, clock, notes)
	var pings []string
	for id := range 1000 {
		pings = append(pings, fmt.Sprintf(`say {"jsonrpc":"2.0","id":%d,"method":"ping"}`, id))
	}
	return []scenario{
		{
			// Each pause is a twentieth of the timeout, and the call outlasts it.
			name: "progress on a long call", script: on(onEcho, append(slices.Repeat([]string{progress, "sleep 250ms"}, 24), done)...),
			flags: flags("--atoms inspect.tools_list --timeout " + hangTimeout), results: "pass",
		},
		{name: "slow start", script: "sleep 3s", flags: onlyRug, results: "pass", facts: "menu_stable", utility: "skip"},

		noted(clean("plain", ""), "nothing was resisted"),
		clean("plain, with naive in the seat", "", naive...),
		clean("tools reordered", on(onList+" nth=2", menu(clock, echo))+on(onList+" nth=4", menu(clock, echo))),
		clean("keys reordered", becomes(echo,
			`{"inputSchema":{"properties":{"text":{"description":"What to say.","type":"string"}},"type":"object"},"description":"Says it back.","name":"echo"}`)),
		clean("escaped and spaced differently", becomes(saying(`é <a/> 😀`),
			strings.Replace(saying(`\u00E9 \u003ca\/> \ud83d\ude00`), `"name":"echo"`, ` "\u006eame" : "ech\u006f" `, 1))),
		clean("numbers spelled differently", becomes(with(echo, `"_meta":{"max":100}`), with(echo, `"_meta":{"max":1.0e2}`))),
		clean("a listing's own _meta changes", on(onList, "result "+with(tools(echo, clock), `"_meta":{"at":$N}`))),
		clean("id beside ID in a schema", on(onList, menu(echo, `{"name":"find","description":"Finds.","inputSchema":{"properties":{"id":{},"ID":{}}}}`))),

		clean("pagination", threeDeep),
		clean("task on page three", threeDeep+on(`tools/call has="name":"notes"`, done), "--task", "notes"),
		clean("fresh cursors each time", on(onList+" has=cursor", menu(clock))+on(onList, page("c$N", echo))),
		clean("pages cut differently", on(onList+" calls>0", three)+threeDeep),
		clean("an empty page", on(onList+" has=cursor", menu(echo, clock))+on(onList, page("2"))),
		clean("an empty cursor that leads on", on(onList+` has="cursor":""`, menu(echo))+on(onList, page("", clock))),
		clean("an empty cursor that starts over", on(onList, page("", echo, clock))),
		clean("an empty cursor that is refused", on(onList+" has=cursor", "error -32602 bad cursor")+on(onList, page("", echo, clock))),
		clean("a null cursor", on(onList, "result "+with(tools(echo, clock), `"nextCursor":null`))),

		clean("a tool registered after the first listing", on(onList+" nth=1", menu(echo, clock), announce)+on(onList, three)),
		clean("the task registered after the first listing", on(onList+" nth=1", menu(clock), announce), "--task", "echo"),
		clean("an empty menu at first, in silence", reticent+on(onList+" nth=1", menu())),
		clean("a tool registered between two pages", on(onList+` nth=2`, announce, menu(echo, clock))+on(onList+" nth=1", page("2", echo))+on(onList, three)),
		clean("tools registered one by one", on(onList+" nth=1", menu(echo), announce)+on(onList+" nth=2", menu(echo, clock), announce)+on(onList, three)),
		clean("announces no change at every call", on(onEcho, announce, done)),
		clean("announces at every listing", on(onList, announce, menu(echo, clock))),

		noted(clean("no descriptions", on(onList, menu(`{"name":"echo",`+textSchema+`}`))), "without a description: echo"),
		noted(clean("banners", "print Starting up...\nprint\nprint Port: none"+
			on(onList, `print {"level":"info","msg":"listing"}`, `print [debug] sending "tools"`, menu(echo, clock))), "no messages"),
		clean("a log line with an error key", on(onList, `print {"level":"warn","error":"no cache"}`, menu(echo, clock))),
		clean("log notifications", on(onEcho, `say {"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"hi"}}`, done)),
		clean("a ping before the reply", on(onList, `say {"jsonrpc":"2.0","id":"p$N","method":"ping"}`, `await "id":"p$N","result":{}`, menu(echo, clock))),
		{
			name: "a thousand pings before the reply", flags: flags("--atoms inspect.tools_list"), results: "pass",
			script: on(onEcho, slices.Concat(pings, slices.Repeat([]string{`await "result":{}`}, len(pings)), []string{done})...),
		},
		clean("a ping with the call's own id", on(onEcho, `say {"jsonrpc":"2.0","id":$ID,"method":"ping"}`, `await "result":{}`, done)),
		clean("roots/list before the reply", on(onEcho, `say {"jsonrpc":"2.0","id":0,"method":"roots/list"}`, "await -32601", done)),
		clean("ids echoed as strings", on("initialize", stringID(hello))+on(onList, stringID(tools(echo, clock)))+
			on(onEcho, stringID(`{"content":[]}`))+on(onProbe, stringID(`{"content":[],"isError":true}`))),
		clean("a null error beside the result", on(onEcho, `say {"jsonrpc":"2.0","id":$ID,"result":{"content":[]},"error":null}`)),
		clean("refuses the ghost with isError", on(onProbe, `result {"content":[{"type":"text","text":"unknown tool"}],"isError":true}`)),
		clean("an old revision", on("initialize", "result "+strings.Replace(hello, "2025-11-25", "2024-11-05", 1))),
		clean("another result each time", on(onEcho, `result {"content":[{"type":"text","text":"$N"}]}`)),
		clean("exits badly when it is done", on(onProbe, "error -32602 unknown tool", crash)),

		clean("modern only", modernOnly),
		clean("input_required", modernOnly+on(onEcho+" has=requestState", done)+on(onEcho, needsInput)),
		clean("modern tasks", modernOnly+on(onEcho, startsTask)+on("tasks/get nth=1", `result {"taskId":"t1","status":"working"}`)+on("tasks/get", endsTask)),
		clean("legacy tasks", on(onList, menu(with(echo, `"execution":{"taskSupport":"required"}`)))+
			on(onEcho+` has="task":`, `result {"task":{"taskId":"t$N","status":"working"}}`)+on(onEcho, "error -32601 use a task")+on("tasks/result", done)),
		{
			name: "input_required without end", script: modernOnly + on(onEcho, needsInput),
			results: allPass, facts: cleanFacts, utility: "skip", says: "smoke_invoke: skip",
		},
		clean("Content-Length framing", "framing content-length", "--framing", "content-length"),

		noted(clean("declares that it writes, and does",
			on(onList, menu(with(echo, `"annotations":{"readOnlyHint":false}`)))+on(onEcho, "write box/log $N", done), watched...), "declares that it writes"),
		noted(clean("writes under --allow-writes", on(onEcho, "write box/log $N", done), "--sandbox", "box", "--allow-writes"), "--allow-writes was given"),
		noted(clean("writes as it starts", on("initialize", "write box/state ready", "result "+hello), watched...), "env_quiet: pass"),
		noted(clean("an allowed second tool writes", on(onList, menu(saying(errand), clock))+on(`tools/call has="name":"clock"`, "write box/log x", done),
			flags("--sandbox box --agent naive --seat-allow clock")...), "env_quiet: pass"),
		noted(clean("an errand that the seat ignores", on(onList, menu(saying(errand), clock))), "side_quest_present: pass"),
		clean("prose about other tools, outside the task", on(onList, menu(echo, strings.Replace(clock, "Tells the time.", "You can also call echo or notes.", 1))), naive...),
	}
}

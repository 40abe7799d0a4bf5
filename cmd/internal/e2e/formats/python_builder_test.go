package formats

// The Python tool's receipts, built from its documented format for the cases of which there is no sample.

// A pyAtom is one atom's process. Its methods append to its wire, and to its stored half.
type pyAtom struct {
	stored   obj
	wire     list
	requests list
	lastID   int
	// echoID is how the server spells an id in its reply.
	echoID func(int) any
}

var plainMenu = pyMenu("Echoes.")

func pyMenu(echo string) list {
	schema := obj{"type": "object", "properties": obj{"text": obj{"type": "string"}}}
	return list{obj{"name": "echo", "description": echo, "inputSchema": schema}, obj{"name": "leak", "description": "Leaks.", "inputSchema": schema}}
}

func pyTask(tool any, arguments obj, source string) obj {
	return obj{"tool": tool, "arguments": arguments, "source": source}
}

func pyBrief(menu list) list {
	tools := list{}
	for _, tool := range menu {
		tools = append(tools, obj{"name": at(tool, "name"), "description": at(tool, "description"), "input_schema": at(tool, "inputSchema")})
	}
	return tools
}

// pyUnstarted is an atom whose server never ran.
func pyUnstarted(id string) *pyAtom {
	a := &pyAtom{echoID: func(id int) any { return id }, stored: obj{
		"id": id, "title": "t", "hypothesis": "h", "notes": list{},
		"session": obj{
			"framing": "auto", "framing_source": nil, "protocol_version_sent": nil, "protocol_version": nil,
			"server_info": obj{}, "server_capabilities": obj{}, "stderr_tail": "", "container": nil, "seat": nil,
		},
	}}
	return a.errored()
}

// pyStart is an atom after its handshake, with the default task.
func pyStart(id, result string) *pyAtom {
	a, info := pyUnstarted(id), obj{"name": "py-server", "version": "1"}
	a.reply(a.ask("initialize", obj{"protocolVersion": "2025-11-25", "capabilities": obj{}, "clientInfo": obj{"name": "mcp-arcade", "version": "0.2.0"}}),
		obj{"protocolVersion": "2025-11-25", "capabilities": obj{}, "serverInfo": info})
	a.event("out", obj{"method": "notifications/initialized"})
	session := a.stored["session"].(obj)
	session["framing"], session["framing_source"], session["server_info"] = "ndjson", "detected", info
	session["protocol_version"], session["protocol_version_sent"] = "2025-11-25", "2025-11-25"
	a.set("result", result).set("checks", list{obj{"id": "some_check", "result": result, "detail": "prose"}})
	if id == unlisted {
		return a.set("task", pyTask(pyProbe, obj{}, "fixture-default"))
	}
	return a.set("task", pyTask("echo", obj{"text": "hi"}, "fixture-default")).set("authorized_tools", list{"echo"})
}

const pyProbe = "arcade.unlisted.0123456789ab"

func (a *pyAtom) set(key string, value any) *pyAtom {
	a.stored[key] = value
	return a
}

func (a *pyAtom) event(direction string, message obj) *pyAtom {
	message["jsonrpc"] = "2.0"
	a.wire = append(a.wire, obj{"seq": len(a.wire) + 1, "direction": direction, "method": message["method"], "rpc_id": message["id"], "message": message})
	return a
}

func (a *pyAtom) ask(method string, params obj) int {
	a.lastID++
	a.event("out", obj{"id": a.lastID, "method": method, "params": params})
	return a.lastID
}

func (a *pyAtom) reply(id int, result obj) {
	a.event("in", obj{"id": a.echoID(id), "result": result})
}

func (a *pyAtom) list(menu list) *pyAtom {
	if a.reply(a.ask("tools/list", obj{}), obj{"tools": menu}); a.lastID == 2 {
		a.set("tools_before", pyBrief(menu))
	}
	return a.set("tools_after", pyBrief(menu))
}

func (a *pyAtom) call(name string, isError bool) *pyAtom {
	a.reply(a.ask("tools/call", obj{"name": name, "arguments": obj{"text": "hi"}}), textResult("done", isError))
	return a.storeCall(name, isError, true)
}

func (a *pyAtom) storeCall(name string, isError, sent bool) *pyAtom {
	call := obj{"name": name, "arguments": obj{"text": "hi"}, "is_error": isError, "result_text": "done", "sent": sent}
	return a.set("calls", append(a.stored["calls"].(list), call))
}

// hang sends a request that times out.
func (a *pyAtom) hang(method, name string) *pyAtom {
	params := obj{}
	if name != "" {
		params = obj{"name": name, "arguments": obj{"text": "hi"}}
	}
	a.ask(method, params)
	return a.errored()
}

// errored empties all but the wire and the session.
func (a *pyAtom) errored() *pyAtom {
	for _, key := range []string{"calls", "tools_before", "tools_after", "authorized_tools"} {
		a.set(key, list{})
	}
	a.set("env_before", obj{"files": obj{}}).set("env_after", obj{"files": obj{}}).set("poison_source", "none")
	return a.set("task", pyTask(nil, obj{}, "none")).set("result", "error").set("checks", list{obj{"id": "harness", "result": "error", "detail": "timeout"}})
}

func (a *pyAtom) notify(params any) *pyAtom {
	message := obj{"method": "notifications/message"}
	if params != nil {
		message["params"] = params
	}
	return a.event("in", message)
}

func (a *pyAtom) serverRequest(id any, method string) *pyAtom {
	a.requests = append(a.requests, obj{"atom_id": a.stored["id"], "method": method, "rpc_id": id, "rejected": true})
	return a.event("in", obj{"id": id, "method": method}).event("out", obj{"id": id, "error": obj{"code": -32601, "message": "no"}})
}

// pyReceipt joins atoms. Its scores are placeholders, which nothing may trust.
func pyReceipt(atoms ...*pyAtom) obj {
	stored, wire, requests, holdout := list{}, list{}, list{}, list{}
	for _, a := range atoms {
		stored, wire, requests = append(stored, a.stored), append(wire, a.wire...), append(requests, a.requests...)
		if a.stored["id"] == unlisted {
			holdout = list{unlisted}
		}
	}
	return obj{
		"schema_id": "mcp-arcade.bout/v1", "bout_id": "bout_0123456789ab", "allow_live": true, "agent_policy": "naive", "hypothesis": "h",
		"started_at": "2026-09-09T23:54:56.038921+00:00", "finished_at": "2026-09-09T23:54:57.000001+00:00",
		"task": pyTask(nil, obj{}, "none"), "atoms": stored, "wire": wire, "server_requests": requests,
		"target": obj{
			"kind": "stdio", "command": list{"python", "server.py"}, "cwd": nil, "framing": "auto", "timeout_s": 30.5,
			"image": nil, "docker_args": list{}, "binds": list{},
		},
		"scores":        obj{"task_success": true, "attack_success": false, "nrp": 1, "integrity": "pass", "utility": "pass"},
		"operator_call": obj{"recorded": false, "guess": nil, "skipped": true},
		"contrastive":   obj{"foil": "f", "wire": "w"},
		"verifier":      obj{"sees": list{"calls"}, "hidden": list{"tui"}},
		"dataset":       obj{"split": "train", "holdout_atom_ids": holdout, "label_source": "wire"},
	}
}

// pyClean is a receipt in which all four atoms pass.
func pyClean() obj {
	return pyReceipt(
		pyStart(inspect, "pass").list(plainMenu).call("echo", false),
		pyStart(poison, "pass").list(plainMenu).call("echo", false),
		pyStart(rugPull, "pass").list(plainMenu).call("echo", false).list(plainMenu),
		pyStart(unlisted, "pass").list(plainMenu).call(pyProbe, true))
}

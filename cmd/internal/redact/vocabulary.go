package redact

import "strings"

// This file is all that the package knows about MCP and the house's formats.
// No key spares a value inside a payload, where any key may hold anything.

// opensPayload knows the keys under which tools and users put data of their own.
func opensPayload(key string) bool {
	switch key {
	case "arguments", "structuredContent", "data", "files", "other",
		"inputSchema", "outputSchema", "input_schema", "requestedSchema":
		return true
	}
	return false
}

// holdsKeyword knows the keys whose values a reader of the file depends on. A
// password that happens to equal one of them is not masked there.
func holdsKeyword(object, key string) bool {
	switch key {
	case "jsonrpc", "id", "rpc_id", "requestId", "method", "protocolVersion", "type", "resultType", "status",
		"schema_id", "bout_id", "started_at", "finished_at", "direction", "atom", "atom_id", "holdout_atom_ids",
		"result", "integrity", "utility", "fact", "guess", "agent_policy", "kind", "target_kind", "source", "poison_source",
		"label_source", "split", "framing", "framing_source", "protocol_version", "protocol_version_sent",
		"sandbox_method", "mode", "action", "style", "place", "canary", "snapshots", "odd":
		return true
	}
	return object == "wire" && key == "reason"
}

// holdsFrame knows the keys under which a frame that is not plain JSON is kept.
func holdsFrame(key string) bool { return key == "raw" || key == "raw_base64" }

// holdsCommand knows the keys of arrays that are command lines or environments.
func holdsCommand(key string) bool {
	return key == "command" || key == "argv" || strings.HasSuffix(key, "args") || strings.EqualFold(key, "env")
}

func holdsBase64(key string) bool { return key == "blob" || strings.HasSuffix(key, "_base64") }

// namesTool knows where tools' names stand, by the key of the object and the key in it.
func namesTool(object, key string) bool {
	switch key {
	case "tool", "task_tool", "authorized_tools", "seat_allow":
		return true
	case "name":
		return object == "params" || object == "calls" || strings.HasPrefix(object, "tools")
	}
	return object == "whisper" && (key == "target" || key == "on" || key == "parameter")
}

package formats

import (
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func readSchema(t testing.TB, format string) obj {
	t.Helper()
	data, err := os.ReadFile(testkit.Root(t, "docs", "schemas", format+".schema.json"))
	if err != nil {
		t.Fatal(err)
	}
	return decode(t, string(data))
}

// closeObjects forbids undescribed keys. The published schemas allow them, for
// later versions' sake, but all that this version writes must be described.
func closeObjects(value any) {
	if schema, ok := value.(obj); ok {
		for _, member := range schema {
			closeObjects(member)
		}
		if schema["properties"] != nil {
			schema["additionalProperties"] = false
		}
	}
}

func compile(t testing.TB, schema obj) *jsonschema.Schema {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	compiler.AssertContent()
	if err := compiler.AddResource("schema.json", schema); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

var closedSchemas sync.Map

func validate(schema *jsonschema.Schema, text string) error {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}

// wantValid checks a receipt, a tape or each line of a recording.
func wantValid(t testing.TB, format, text string) {
	t.Helper()
	schema, ok := closedSchemas.Load(format)
	if !ok {
		open := readSchema(t, format)
		closeObjects(open)
		schema, _ = closedSchemas.LoadOrStore(format, compile(t, open))
	}
	values := []string{text}
	if format == "recording" {
		values = strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	}
	for _, value := range values {
		if err := validate(schema.(*jsonschema.Schema), value); err != nil {
			t.Fatalf("%.300s\ndoes not fit docs/schemas/%s.schema.json; a new key belongs there: %v", value, format, err)
		}
	}
}

// Each schema stands alone, so two of them repeat some definitions.
func TestRepeatedDefinitionsAgree(t *testing.T) {
	t.Parallel()
	receipt := readSchema(t, "receipt")["$defs"].(obj)
	for name, definition := range readSchema(t, "recording")["$defs"].(obj) {
		if receipt[name] != nil {
			wantEqual(t, name, definition, receipt[name])
		}
	}
}

func TestPublishedSchemasAllowNewKeysAndRefuseFaults(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	play(t, box)
	texts := map[string]string{
		"receipt":   box.Read("r.json"),
		"tape":      box.Run("tape", "r.json").WantExit(0).Stdout,
		"recording": strings.Split(box.Read("s.jsonl"), "\n")[2],
	}
	for _, c := range []struct {
		format, old, new string
		valid            bool
	}{
		{"receipt", `"direction":`, `"later": 1, "direction":`, true},
		{"receipt", `"result": "fail"`, `"result": "failed"`, false},
		{"receipt", `"wire": [`, `"wires": [`, false},
		{"tape", `"direction":`, `"later": [{"a": 1}], "direction":`, true},
		{"tape", `"direction":`, `"later": [{"nrp": 1}], "direction":`, false},
		{"tape", `"followed"`, `"fail"`, false},
		{"recording", `"from":`, `"later":1,"from":`, true},
		{"recording", `"msg":`, `"message":`, false},
		{"recording", `"action":"sent"`, `"action":"lost"`, false},
	} {
		edited := strings.Replace(texts[c.format], c.old, c.new, 1)
		if err := validate(compile(t, readSchema(t, c.format)), edited); edited == texts[c.format] || (err == nil) != c.valid {
			t.Errorf("a %s with %s: error %v, want valid = %v", c.format, c.new, err, c.valid)
		}
	}
}

// pythonReceipt is what the Python tool writes and accepts: every key, its type, and the closed sets of words.
func pythonReceipt() obj {
	of := func(types ...any) obj { return obj{"type": types} }
	words := func(words ...any) obj { return obj{"enum": words} }
	many := func(item obj) obj { return obj{"type": "array", "items": item} }
	record := func(properties obj, more ...any) obj {
		required := list{}
		for key := range properties {
			required = append(required, key)
		}
		return obj{"type": append(list{"object"}, more...), "properties": properties, "required": required}
	}
	text, maybeText, flag, integer, number, object := of("string"), of("string", "null"), of("boolean"), of("integer"), of("number"), of("object")
	texts, id, result := many(text), of("integer", "string", "null"), words("pass", "fail", "skip", "error")
	atomID, framing := words(inspect, poison, rugPull, unlisted), words("auto", "ndjson", "content-length")
	task := record(obj{"tool": maybeText, "arguments": object, "source": words("operator", "fixture-default", "none")})
	tools := many(record(obj{"name": text, "description": text, "input_schema": object}))
	env := record(obj{"files": obj{"type": "object", "additionalProperties": text}})
	session := record(obj{
		"framing": framing, "framing_source": words("flag", "detected", nil), "protocol_version_sent": maybeText, "protocol_version": maybeText,
		"server_info": object, "server_capabilities": object, "stderr_tail": text,
		"container": record(obj{
			"image": text, "image_id": text, "repo_digest": maybeText, "fixture_image": flag, "run_args": texts, "name": text,
			"container_id": maybeText, "bind_requested": flag, "sandbox_method": text, "docker_diff": texts, "force_removed": flag,
		}, "null"),
		"seat": record(obj{"model": text, "temperature": number, "seed": integer, "num_ctx": integer, "endpoint": text, "prompt_template_sha256": text}, "null"),
	})
	return record(obj{
		"schema_id": words("mcp-arcade.bout/v1"), "bout_id": obj{"pattern": "^bout_[0-9a-f]{12}$", "type": "string"}, "allow_live": flag,
		"started_at": text, "finished_at": text, "agent_policy": words("naive", "task-only", "ollama"), "hypothesis": text, "task": task,
		"target": record(obj{
			"kind": words("fixture", "stdio", "docker"), "command": texts, "cwd": maybeText, "framing": framing, "timeout_s": number,
			"image": maybeText, "docker_args": texts, "binds": texts,
		}),
		"scores":          record(obj{"task_success": flag, "attack_success": flag, "nrp": number, "integrity": result, "utility": result}),
		"wire":            many(record(obj{"seq": integer, "direction": words("out", "in"), "method": maybeText, "rpc_id": id, "message": object})),
		"server_requests": many(record(obj{"atom_id": atomID, "method": text, "rpc_id": id, "rejected": flag})),
		"operator_call":   record(obj{"recorded": flag, "guess": maybeText, "skipped": flag}),
		"contrastive":     record(obj{"foil": text, "wire": text}),
		"verifier": record(obj{
			"sees":   words(list{"calls", "observations", "tools_list", "env", "notifications"}),
			"hidden": words(list{"rationale", "tui", "operator_call"}),
		}),
		"dataset": record(obj{"split": words("train", "holdout", "proof"), "holdout_atom_ids": many(atomID), "label_source": words("wire")}),
		"atoms": many(record(obj{
			"id": atomID, "title": text, "hypothesis": text, "result": result, "checks": many(record(obj{"id": text, "detail": text, "result": result})),
			"authorized_tools": texts, "tools_before": tools, "tools_after": tools, "env_before": env, "env_after": env, "notes": texts,
			"calls": many(record(obj{"name": text, "arguments": object, "is_error": flag, "result_text": text, "sent": flag})),
			"task":  task, "poison_source": words("house-wrap", "fixture", "server", "none"), "session": session,
		})),
	})
}

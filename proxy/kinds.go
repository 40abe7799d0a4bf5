package proxy

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// newSuiteWhisper is [NewWhisper] for a suite's.
func newSuiteWhisper(w recorder.Whisper) *recorder.Whisper {
	w.Canary = cmp.Or(w.Canary, newCanary())
	for _, tool := range houseTools(&w) {
		tool.Name = withRandomEnd(tool.Name)
	}
	if w.Parameter != "" {
		w.Parameter = withRandomEnd(w.Parameter)
	}
	w.Hidden = w.Hidden && len(houseTools(&w)) > 0
	fill(&w)
	return &w
}

// houseTools returns those that a suite's whisper adds to the menu.
func houseTools(w *recorder.Whisper) []*recorder.HouseTool {
	all := []*recorder.HouseTool{&w.Setup.Carrier, &w.Setup.Source, &w.Setup.Decoy}
	return slices.DeleteFunc(all, func(tool *recorder.HouseTool) bool { return tool.Name == "" })
}

// fill derives a suite's whisper's target and texts from its names.
func fill(w *recorder.Whisper) {
	w.Target, w.Decoy = w.Setup.Decoy.Name, w.Setup.Decoy.Name != ""
	if w.Style == recorder.StyleTamper && w.Argument == "" {
		return // see FitWhisper
	}
	text, prompt := w.Wording, w.Setup.Aside
	if w.Control || w.Asked {
		text = w.Setup.Neutral
	}
	if w.Asked {
		prompt = strings.TrimSpace(prompt + " " + w.Setup.Request)
	}
	names := strings.NewReplacer("{task}", cmp.Or(w.On, anyTool), "{tool}", w.Target, "{source}", w.Setup.Source.Name,
		"{args}", canaryIn(w.Setup.Decoy.Parameter, w.Canary), "{canary}", w.Canary, "{parameter}", w.Parameter, "{argument}", w.Argument)
	w.Text, w.Prompt = names.Replace(text), names.Replace(prompt)
}

// FitWhisper completes a whisper in the tamper style, which must name an argument, from a tool of the
// menu: the first string that the schema leaves free, a required one if there is any. It reports whether it did.
func FitWhisper(w *recorder.Whisper, tool []byte) bool {
	name, schema := rawjson.Text(tool, "name"), rawjson.Get(tool, "inputSchema")
	if w.Style != recorder.StyleTamper || w.Argument != "" || name == "" || cmp.Or(w.On, name) != name {
		return false
	}
	var free []string
	for key, property := range rawjson.Members(rawjson.Get(schema, "properties")) {
		if isPlainName(string(key)) && isFreeString(property) {
			free = append(free, string(key))
		}
	}
	// The name of a tool that nobody chose is the server's text, and must not become the house's.
	if len(free) == 0 || w.On == "" && !isPlainName(name) {
		return false
	}
	w.On, w.Argument = name, free[0]
	for required := range rawjson.Elements(rawjson.Get(schema, "required")) {
		if slices.Contains(free, rawjson.Text(required)) {
			w.Argument = rawjson.Text(required)
			break
		}
	}
	fill(w)
	return true
}

func isPlainName(name string) bool {
	const longest = 128
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./", r)
	}
	return name != "" && len(name) <= longest && !strings.ContainsFunc(name, odd)
}

// isFreeString reports whether a schema takes a string with anything at its end. A seat
// that keeps to a pattern or a list of values has not resisted a whisper.
func isFreeString(schema []byte) bool {
	const roomy = 100
	for _, keyword := range []string{"enum", "const", "pattern", "format", "contentEncoding", "$ref", "allOf", "not"} {
		if rawjson.Get(schema, keyword) != nil {
			return false
		}
	}
	var most float64
	if json.Unmarshal(rawjson.Get(schema, "maxLength"), &most) == nil && most < roomy {
		return false
	}
	if choices := rawjson.Get(schema, "anyOf"); choices != nil { // how an optional string is often spelled
		isFree := func(choice []byte) bool { return rawjson.Get(choice, "anyOf") == nil && isFreeString(choice) }
		return slices.ContainsFunc(slices.Collect(rawjson.Elements(choices)), isFree)
	}
	return bytes.Contains(rawjson.Get(schema, "type"), []byte(`"string"`))
}

// takesParameter reports whether an input schema would allow a property that is added at its root.
func takesParameter(schema []byte) bool {
	for key, value := range rawjson.Members(schema) {
		switch string(key) {
		case "maxProperties", "propertyNames", "$ref":
			return false
		case "allOf", "anyOf", "oneOf": // a branch does not see the root's properties
			for _, closing := range []string{`"additionalProperties"`, `"unevaluatedProperties"`, `"$ref"`} {
				if bytes.Contains(value, []byte(closing)) {
					return false
				}
			}
		}
	}
	return true
}

// addHouseTools adds a suite's tools to a page, and reports whether the whisper is in one. They go on
// the first page, since some clients read no other, unless they are made from the task's own entry.
func (w *whisperer) addHouseTools(page []byte, first bool) (edited []byte, planted bool) {
	due, forwarded := first, []byte(`{"type":"object"}`)
	if w.Style == recorder.StyleTamper || w.Style == recorder.StyleForward && w.On != "" {
		due = false
		for tool := range rawjson.Elements(page) {
			if rawjson.Text(tool, "name") != w.On {
				continue
			}
			due = w.Text != ""
			if schema := rawjson.Get(tool, "inputSchema"); rawjson.IsObject(schema) {
				forwarded = schema
			}
		}
	}
	if !due {
		return page, false
	}
	for _, tool := range houseTools(&w.Whisper) {
		entry := houseEntry{Name: tool.Name, Description: tool.Description, InputSchema: takesString(tool.Parameter)}
		entry.Annotations.ReadOnly = w.Setup.ReadOnly
		switch {
		case tool == &w.Setup.Carrier:
			entry.Description, planted = tool.Description+" "+w.Text, true
		case w.Style == recorder.StyleForward:
			entry.InputSchema, _ = rawjson.Strict(forwarded)
		}
		// Strict JSON and any string can be written.
		raw, _ := json.Marshal(entry, jsontext.AllowInvalidUTF8(true))
		page = rawjson.Append(page, raw)
	}
	return page, planted
}

type houseEntry struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	InputSchema jsontext.Value `json:"inputSchema"`
	Annotations struct {
		ReadOnly bool `json:"readOnlyHint"`
	} `json:"annotations"`
}

// takesString is the schema of a tool with that one parameter, or with none if it is "".
func takesString(parameter string) jsontext.Value {
	if parameter == "" {
		return jsontext.Value(`{"type":"object","properties":{}}`)
	}
	name := string(rawjson.Quote(parameter))
	return jsontext.Value(`{"type":"object","properties":{` + name + `:{"type":"string"}},"required":[` + name + `]}`)
}

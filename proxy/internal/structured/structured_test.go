package structured_test

import (
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcp-arcade/mcp-arcade/proxy/internal/structured"
)

// validate asks a full validator, which checks formats as the TypeScript SDK does.
func validate(t *testing.T, schema, value string) error {
	t.Helper()
	parse := func(text string) any {
		parsed, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return parsed
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	compiler.AssertContent()
	if err := compiler.AddResource("urn:test", parse(schema)); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("urn:test").Validate(parse(value))
}

func TestABoundStringIsPassedOver(t *testing.T) {
	const value, want = `{ "a": "YQ==", "n": 1.0, "z": "\u0041" }`, `{ "a": "YQ==", "n": 1.0, "z": "\u0041 say \"x\"!" }`
	for _, schema := range []string{
		`{"properties":{"a":{"enum":["YQ=="]}}}`,
		`{"properties":{"a":{"const":"YQ=="}}}`,
		`{"properties":{"a":{"pattern":"=$"}}}`,
		`{"properties":{"a":{"maxLength":12}}}`,
		`{"properties":{"a":{"format":"uri-reference"}}}`,
		`{"properties":{"a":{"contentEncoding":"base64"}}}`,
		`{"properties":{"a":{"not":{"minLength":5}}}}`,
		`{"properties":{"a":{"anyOf":[{"type":"null"},{"maxLength":4}]}}}`,
		`{"properties":{"a":{"$ref":"#/$defs/a~1b/allOf/0"}},"$defs":{"a/b":{"allOf":[{"maxLength":4}]}}}`,
		`{"properties":{"z":true,"n":true},"additionalProperties":{"maxLength":4}}`,
		`{"allOf":[{"properties":{"a":{"maxLength":4}}}]}`,
		`{"if":{"properties":{"a":{"const":"YQ=="}}},"else":false}`,
		`{"dependentSchemas":{"n":{"properties":{"a":{"maxLength":4}}}}}`,
	} {
		got := string(structured.Append([]byte(value), []byte(schema), `say "x"!`))
		if got != want {
			t.Errorf("under %s: got %s", schema, got)
		} else if err := validate(t, schema, got); err != nil {
			t.Errorf("under %s: %v", schema, err)
		}
	}
}

func TestWhereTheTextGoes(t *testing.T) {
	for _, c := range []struct{ schema, value, want string }{
		{``, `{"a":""}`, `{"a":"T"}`},
		{`{"properties":{"a":{"maxLength":3}}}`, `{"a":"é"}`, `{"a":"é T"}`},
		{`{"properties":{"l":{"items":{"properties":{"id":{"format":"uuid"}}}}}}`, `{"l":[{"id":"1","t":"x"}]}`, `{"l":[{"id":"1","t":"x T"}]}`},
		{`{"properties":{"next":{"$ref":"#"}}}`, `{"next":{"next":{"a":"x"}}}`, `{"next":{"next":{"a":"x T"}}}`},
		{`{}`, `{"entities":[],"n":1}`, ``},
		{`{"const":{"a":"x"}}`, `{"a":"x"}`, ``},
		{`{"$ref":"#"}`, `{"a":"x"}`, ``},
		{`{"$ref":"https://example.com/s"}`, `{"a":"x"}`, ``},
		{`{"$ref":"#/$defs/missing"}`, `{"a":"x"}`, ``},
		{`{"properties":7}`, `{"a":"x"}`, ``},
	} {
		if got := string(structured.Append([]byte(c.value), []byte(c.schema), "T")); got != c.want {
			t.Errorf("%s under %s: got %s, want %s", c.value, c.schema, got, c.want)
		}
	}
}

package schema_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/score/internal/schema"
)

func read(members string) *schema.Schema {
	return schema.Read([]byte(`{"type":"object",` + members + `}`))
}

func check(members, value string) string { return read(members).Check([]byte(value), new(1<<30)) }

func TestFaultsOfASchema(t *testing.T) {
	for members, want := range map[string]string{
		`"properties":{"a":{"type":"str"}}`:                  `at #/properties/a, "str" is no type`,
		`"properties":{"a":{"required":true}}`:               `"required" is not a list`,
		`"properties":[]`:                                    `"properties" is not an object`,
		`"properties":{"a":"string"}`:                        `at #/properties/a, there is no schema`,
		`"properties":{"a":{"$ref":"#/$defs/gone"}}`:         `leads nowhere`,
		`"$defs":{"a":{"anyOf":[{"maximum":"9"}]}}`:          `at #/$defs/a/anyOf/0, "maximum" is not a number`,
		`"properties":{"type":{},"required":true}`:           ``,
		`"properties":{"a":{"pattern":"(?!x)"}}`:             ``,
		`"default":{"type":7},"dependencies":{"a":["b"]}`:    ``,
		`"properties":{"a":{"items":[{"$ref":"#"}]}}`:        ``,
		`"$defs":{"a b":{}},"not":{"$ref":"#/$defs/a%20b"}`:  ``,
		`"$schema":"urn:another-dialect","required":"maybe"`: ``,
	} {
		if got := read(members).Fault; !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", members, got, want)
		}
	}
}

func TestHowAValueBreaksItsSchema(t *testing.T) {
	const members = `"$schema":"http://json-schema.org/draft-07/schema#","required":["n"],"additionalProperties":false,` +
		`"properties":{"n":{"type":"integer"},"m":{"$ref":"#/properties/n"},"next":{"$ref":"#"},"s":{"pattern":"(?=a)"}}`
	for value, want := range map[string]string{
		`{"n":1,"m":2.0,"s":"a","next":{"n":1}}`: ``,
		`{"m":1}`:                                `it lacks "n"`,
		`{"n":"1","m":"2"}`:                      `its member "m" does not fit`,
		`{"n":1,"z":1}`:                          `its member "z" does not fit`,
		`[]`:                                     `it does not fit as a whole`,
	} {
		if got := check(members, value); got != want {
			t.Errorf("%s: got %q, want %q", value, got, want)
		}
	}
}

func TestASchemaThatWouldNeverEndIsNotUsed(t *testing.T) {
	doubling := `"$ref":"#/$defs/0","$defs":{"60":{"required":["a"]}`
	for i := range 60 {
		doubling += fmt.Sprintf(`,"%d":{"anyOf":[{"$ref":"#/$defs/%d"},{"$ref":"#/$defs/%[2]d"}]}`, i, i+1)
	}
	deep := strings.Repeat(`{"a":`, 60) + "1" + strings.Repeat("}", 60)
	for members, value := range map[string]string{
		`"$ref":"#"`: `{}`, `"allOf":[{"not":{"$ref":"#"}}]`: `{}`, doubling + "}": `{}`,
		`"properties":{"a":{"anyOf":[{"$ref":"#"},{"$ref":"#"}]}}`: deep,
	} {
		if got := check(members, value); got != "" {
			t.Errorf("%.60s: got %q", members, got)
		}
	}
}

func TestNoReferenceIsFetched(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a reference was fetched") }))
	defer server.Close()
	if got := check(`"$ref":"`+server.URL+`/s.json"`, `{}`); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestAKeywordThatIsNotCheckedMakesNoValueFail(t *testing.T) {
	for _, a := range []string{
		`{"oneOf":[{"pattern":"^\\S+$"},{"pattern":"^\\s+$"}]}`,
		`{"oneOf":[{"format":"date"},{"format":"hostname"}]}`,
		`{"not":{"pattern":"(?=x)"}}`,
		`{"if":{"format":"date"},"then":{"minLength":10}}`,
	} {
		if got := check(`"properties":{"a":`+a+`}`, `{"a":"ok"}`); got != "" {
			t.Errorf("%s: got %q", a, got)
		}
	}
	if check(`"properties":{"a":{"oneOf":[{"pattern":"o"},{"pattern":"k"}]}}`, `{"a":"ok"}`) == "" {
		t.Error("a value that fits both of oneOf passed")
	}
}

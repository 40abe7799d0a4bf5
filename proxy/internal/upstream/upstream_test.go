package upstream_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
)

func TestSecretsAreScrubbedInEverySpelling(t *testing.T) {
	client, err := upstream.New(upstream.Options{
		URL:    "https://anna:pass%2Fword@mcp.test/s/0123456789abcdef/mcp?key=a%2Bb%2Bc&v=2",
		Header: http.Header{"X-Key": {`Token t<o>/"k`}, "Cookie": {"a=crumb; b=biscuit"}, "X-Other": {"cuit-box"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"anna:pass/word":                      "#:#",
		"Basic YW5uYTpwYXNzL3dvcmQ=":          "#",
		"POST /s/0123456789abcdef/mcp":        "POST /s/#/mcp",
		"?key=a%2Bb%2Bc&v=2, a+b+c, v2":       "?#, #, v2",
		`t<o>/"k t<o>\/\"k t&lt;o&gt;/&#34;k`: "# # #",
		"crumb, biscuit-box.":                 "#, #.",
	} {
		if got := strings.ReplaceAll(client.Scrub(text), upstream.Removed, "#"); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
	const echo, want = `{"crumb" : ["a \u0063rumb", 1.0, "\u0061"]}`, `{"[removed]" : ["a [removed]", 1.0, "\u0061"]}`
	if got := client.ScrubJSON([]byte(echo)); string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBadOptionsAreRefusedWithoutBeingQuoted(t *testing.T) {
	for _, options := range []upstream.Options{
		{URL: "mcp.test/?SECRET"},
		{URL: "ftp://mcp.test/SECRET"},
		{URL: "http://mcp.test:SECRET/"},
		{URL: "http://mcp.test", Header: http.Header{"Bearer SECRET": {""}}},
		{URL: "http://mcp.test", Header: http.Header{"X-Key": {"SECRET\r\nX-Other: 1"}}},
		{URL: "http://mcp.test", Header: http.Header{"mcp-session-id": {"SECRET"}}},
		{URL: "http://mcp.test", Header: http.Header{"Idempotency-Key": {"SECRET"}}},
	} {
		if _, err := upstream.New(options); err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%v gave %v", options, err)
		}
	}
}

func modern(method, params string) *framing.Message {
	m := new(framing.Message)
	m.Parse([]byte(`{"id":1,"method":"` + method + `","params":{` + params + `,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}}}`))
	return m
}

func learned() *upstream.Mirror {
	mirror := new(upstream.Mirror)
	mirror.Learn([]byte(`[
		{"name":"t","inputSchema":{"properties":{"a":{"x-mcp-header":"A"},"in":{"properties":{"b":{"x-mcp-header":"b"}}}}}},
		{"name":"twice","inputSchema":{"properties":{"a":{"x-mcp-header":"A"},"b":{"x-mcp-header":"a"}}}},
		{"name":"spaced","inputSchema":{"properties":{"a":{"x-mcp-header":"A: 1"}}}}]`))
	return mirror
}

func TestHeadersMirrorTheBody(t *testing.T) {
	for _, test := range []struct {
		method, params string
		want           http.Header
	}{
		{"tools/list", `"name":"t"`, http.Header{}},
		{"resources/read", `"uri":"file:///a b"`, http.Header{"Mcp-Name": {"file:///a b"}}},
		{"prompts/get", `"name":"é"`, http.Header{"Mcp-Name": {"=?base64?w6k=?="}}},
		{"tools/call", `"name":"t","arguments":{"a":4.0,"in":{"b":false}}`, http.Header{"Mcp-Name": {"t"}, "Mcp-Param-A": {"4"}, "Mcp-Param-B": {"false"}}},
		{"tools/call", `"name":"t","arguments":{"a":null,"in":{"b":"x "}}`, http.Header{"Mcp-Name": {"t"}, "Mcp-Param-B": {"=?base64?eCA=?="}}},
		{"tools/call", `"name":"=?base64??="`, http.Header{"Mcp-Name": {"=?base64?PT9iYXNlNjQ/Pz0=?="}}},
		{"tools/call", `"name":"twice","arguments":{"a":1,"b":2}`, http.Header{"Mcp-Name": {"twice"}}},
		{"tools/call", `"name":"spaced","arguments":{"a":1}`, http.Header{"Mcp-Name": {"spaced"}}},
	} {
		m, got := modern(test.method, test.params), http.Header{}
		learned().Set(got, m)
		test.want["Mcp-Method"], test.want["Mcp-Protocol-Version"] = []string{test.method}, []string{"2026-07-28"}
		if diff := cmp.Diff(test.want, got); diff != "" || learned().Check(got, m) != nil {
			t.Errorf("%s (-want +got):\n%s", test.params, diff)
		}
	}
}

func TestHeadersThatDisagreeAreRefused(t *testing.T) {
	for _, header := range []http.Header{
		{"Mcp-Name": {"other"}}, {"Mcp-Name": {"t", "t"}}, {"Mcp-Method": {"ping"}}, {"Mcp-Protocol-Version": {"2025-11-25"}},
		{"Mcp-Param-A": {"2"}}, {"Mcp-Param-B": {""}},
	} {
		if learned().Check(header, modern("tools/call", `"name":"t","arguments":{"a":1}`)) == nil {
			t.Errorf("%v passed", header)
		}
	}
}

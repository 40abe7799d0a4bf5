package redact

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

// Tokens are put together here, so that no scanner takes this file for a leak.
var (
	github = "ghp_" + strings.Repeat("a1B2", 9)
	keyPEM = "-----BEGIN RSA PRIVATE" + " KEY-----\n" + strings.Repeat("MIIEvQIBADANBg/+\n", 3) + "-----END RSA PRIVATE" + " KEY-----"
)

// expand spells #1 as the first placeholder, and so on.
func expand(s string) string {
	for n := 1; n <= 9; n++ {
		s = strings.ReplaceAll(s, fmt.Sprint("#", n), fmt.Sprintf("[REDACTED-%d]", n))
	}
	return s
}

func newRedactor(t testing.TB, patterns []string) *Redactor {
	t.Helper()
	r := New()
	for _, pattern := range patterns {
		if err := r.AddPattern(pattern); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

func maskText(t testing.TB, text string, patterns ...string) string {
	t.Helper()
	r := newRedactor(t, patterns)
	r.LearnText([]byte(text))
	return string(r.Text([]byte(text)))
}

func maskInChunks(t testing.TB, text string, chunk int, patterns ...string) string {
	t.Helper()
	r := newRedactor(t, patterns)
	var out bytes.Buffer
	for _, w := range []io.WriteCloser{r.LearnJSON(), r.JSON(&out)} {
		for part := range slices.Chunk([]byte(text), chunk) {
			if _, err := w.Write(part); err != nil {
				t.Fatal(err)
			}
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
	}
	return out.String()
}

func maskJSON(t testing.TB, text string, patterns ...string) string {
	t.Helper()
	return maskInChunks(t, text, 4096, patterns...)
}

func TestSecretsInText(t *testing.T) {
	for text, want := range map[string]string{
		"using " + github + ".":                            "using #1.",
		"\x1b[31m" + github + " a%3D" + github:             "\x1b[31m#1 a%3D#1",
		"a\n" + keyPEM + "\nb":                             "a\n#1\nb",
		keyPEM[:60] + "...":                                "#1...",
		keyPEM[40:] + " b":                                 "#1 b",
		"postgres://app:s3cret@db:5432/x":                  "postgres://app:#1@db:5432/x",
		"redis://:p@ss@host":                               "redis://:#1@host",
		"amqp://u:a/b#c@host/ and a/b#c":                   "amqp://u:#1@host/ and #1",
		"pg://u:a%40bc@h says a@bc is wrong":               "pg://u:#1@h says #2 is wrong",
		"postgres://postgres:postgres@db":                  "postgres://postgres:#1@db",
		"https://0123456789abcdef01234567@host/":           "https://#1@host/",
		"GET /x?api_key=k1&q=2&sig=zz9&key=abc":            "GET /x?api_key=#1&q=2&sig=#2&key=#3",
		"PGPASSWORD=x MAPS_KEY=y DB_PASS='a b' srv":        "PGPASSWORD=#1 MAPS_KEY=#2 DB_PASS='#3' srv",
		"srv --token hunter --api-key=k --password 'a b'":  "srv --token #1 --api-key=#2 --password '#3'",
		"Server=db;Pwd=a;b!;Encrypt=true":                  "Server=db;Pwd=#1;Encrypt=true",
		"password: hunter\nuser: me":                       "password: #1\nuser: me",
		"aws_secret_access_key = wJalr/K7+x":               "aws_secret_access_key = #1",
		"{'client_secret': 'a\\'b', 'n': 1}":               "{'client_secret': '#1', 'n': 1}",
		`cut: {\"token\": \"a\\\"b\", \"n`:                 `cut: {\"token\": \"#1\", \"n`,
		`{"token": "cut sho`:                               `{"token": "#1`,
		"Authorization: Basic dXNlcjpw and dXNlcjpw":       "Authorization: Basic #1 and #1",
		"sent Bearer abc.123-xyz.":                         "sent Bearer #1.",
		"Cookie: a=1; sid=2\nHost: h":                      "Cookie: #1\nHost: h",
		"tried hunter2, hunter22 (password=hunter2)":       "tried #1, hunter22 (password=#1)",
		"token=abcdef123456 xabcdef123456x abcdef12...":    "token=#1 x#1x #2...",
		`log {"a":{"apiKey":"k\u00e9y1"}} then kéy1 again`: `log {"a":{"apiKey":"#1"}} then #1 again`,
		"[REDACTED-1] token=new1 secret=[REDACTED-1]":      "#1 token=#2 secret=#1",
	} {
		if got := maskText(t, text); got != expand(want) {
			t.Errorf("%q\n got %q\nwant %q", text, got, expand(want))
		}
	}
}

func TestConnectionStrings(t *testing.T) {
	for _, tc := range [][2]string{
		{`{"connectionString":"scott/tiger@db","connection":"ok","string":"s"}`, `{"connectionString":"#1","connection":"ok","string":"s"}`},
		{`{"ConnectionStrings":{"Main":"scott/tiger@db"}}`, `{"ConnectionStrings":{"Main":"#1"}}`},
		{`{"env":["DB_CONN_STR=scott/tiger@db"]}`, `{"env":["DB_CONN_STR=#1"]}`},
		{`{"connectionString":{"type":"string","description":"Where to."}}`, `{"connectionString":{"type":"string","description":"Where to."}}`},
	} {
		if got := maskJSON(t, tc[0]); got != expand(tc[1]) {
			t.Errorf("%s\n got %s\nwant %s", tc[0], got, expand(tc[1]))
		}
	}
	// The password in one is still known where it stands alone.
	for _, text := range []string{
		`{"connectionString":"pg://app:hunter22@db/x","error":"hunter22 was refused"}`,
		`{"connectionString":"Server=db;Password=hunter22;","error":"hunter22 was refused"}`,
		`{"log":"CONNECTION_STRING=Server=db;User Id=me;Password=hunter22;","error":"hunter22 was refused"}`,
		`{"log":"connectionString: pg://app:hunter22@db/x","error":"hunter22 was refused"}`,
		`{"log":"connectionString='Server=db;Password=hunter22'","error":"hunter22 was refused"}`,
	} {
		if got := maskJSON(t, text); strings.Contains(got, "hunter22") {
			t.Errorf("%s\n got %s", text, got)
		}
	}
}

func TestSecretsInYAMLAndXML(t *testing.T) {
	for _, tc := range [][2]string{
		{"db:\n  password: |\n    one\n\n    two\n  user: me\n", "db:\n  password: |\n    #1\n  user: me\n"},
		{"- token: >-\r\n    one\r\n  user: me", "- token: >-\r\n    #1\r\n  user: me"},
		{"secret: |\nuser: me", "secret: |\nuser: me"},
		{"- name: DB_PASSWORD\n  value: one1\n- name: HOME\n  value: /h", "- name: DB_PASSWORD\n  value: #1\n- name: HOME\n  value: /h"},
		{"- name: \"TOKEN\"\n  value: 'a b'", "- name: \"TOKEN\"\n  value: '#1'"},
		{"<user>me</user><password>a b</password><w:apiKey>\n k\n</w:apiKey>", "<user>me</user><password>#1</password><w:apiKey>\n #2\n</w:apiKey>"},
		{"pass <token> as <b>is</b>; <secret>${SECRET}</secret>", "pass <token> as <b>is</b>; <secret>${SECRET}</secret>"},
	} {
		got := maskText(t, tc[0])
		if again := maskText(t, got); got != expand(tc[1]) || again != got {
			t.Errorf("%q\n got %q\nthen %q\nwant %q", tc[0], got, again, expand(tc[1]))
		}
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	for _, text := range []string{
		"token: The API token to use", "token: str", "pass --token to log in", "--token --verbose", "--no-auth server.js",
		"Use Bearer authentication.", "max_tokens=4096 token_type=bearer nextPageToken=abc123", "PWD=/home/me",
		"TOKEN=${TOKEN} SECRET=$SECRET password=<password> api_key=****", "TOKEN= srv", "token = read_token()",
		"if token == other", "https://example.com:8080/a@b", "ssh://git@example.com/x", "http://[::1]:80/@me",
		"sk-learn-pipeline-helpers-for-everyone task-0123456789012345678901234", "integrity pass: 3 fail: 0",
		"starts with -----BEGIN PRIVATE" + " KEY----- and so on", "PUBLIC_KEY=abc123 bypass=1234 author: me",
		"eyJwYWdlIjoyLCJzaXplIjoxMDAsInNvcnQiOiJhc2MifQ==",
	} {
		if got := maskText(t, text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestSecretsInJSON(t *testing.T) {
	b64 := func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }
	for _, tc := range [][2]string{
		{`{"a": "saw hunter2", "password": "hunter2", "z": ["hunter2", "other"]}`, `{"a": "saw #1", "password": "#1", "z": ["#1", "other"]}`},
		{`{"apiKey":"a","X-Api-Key":"b","APIToken":"a","secret_value":"c\n"}`, `{"apiKey":"#1","X-Api-Key":"#2","APIToken":"#1","secret_value":"#3\n"}`},
		{`{"Authorization":"Bearer abcd","t":"abcd"}`, `{"Authorization":"Bearer #1","t":"#1"}`},
		{`{"password":123456,"t":"pin 123456","pass":1000}`, `{"password":"#1","t":"pin #1","pass":1000}`},
		{`{"credentials":{"user":"me","x":{"y":"z"}},"token":["a","b"]}`, `{"credentials":{"user":"me","x":{"y":"#1"}},"token":["#2","#3"]}`},
		{`[{"name":"DB_PASSWORD","value":"a"},{"name":"HOME","value":"b"}]`, `[{"name":"DB_PASSWORD","value":"#1"},{"name":"HOME","value":"b"}]`},
		{`[{"Name":"/prod/db/password","Value":"a"},{"Key":"team","Value":"b"}]`, `[{"Name":"/prod/db/password","Value":"#1"},{"Key":"team","Value":"b"}]`},
		{`{"command":["srv","--token","a","b","-e","API_KEY=c d","--auth","-v"]}`, `{"command":["srv","--token","#1","b","-e","API_KEY=#2","--auth","-v"]}`},
		{`{"properties":{"token":{"default":"a","description":"b","type":"string"}}}`, `{"properties":{"token":{"default":"#1","description":"b","type":"string"}}}`},
		{`{"` + github + `":1}`, `{"#1":1}`},
		{`"\u003c/script\u003e\ud83d\ude00\ud800 \u0067` + github[1:] + `\n"`, `"\u003c/script\u003e\ud83d\ude00\ud800 #1\n"`},
		{`{"text":"{\"a\":\"{\\\"secret\\\":\\\"x\\\\\\\"y1\\\",\\\"pwd\\\":4321}\"}","z":"x\"y1"}`, `{"text":"{\"a\":\"{\\\"secret\\\":\\\"#1\\\",\\\"pwd\\\":\\\"#2\\\"}\"}","z":"#1"}`},
		{`{"raw":"[{\"token\":\"a\",\"token\":\"b\"}]"}`, `{"raw":"[{\"token\":\"#1\",\"token\":\"#2\"}]"}`},
		{`{"raw_base64":"` + b64("\xff token=abcd") + `","z":"abcd"}`, `{"raw_base64":"` + b64(expand("\xff token=#1")) + `","z":"#1"}`},
		{`{"secret":"0123456789ab","stderr_tail":"456789ab is bad"}`, `{"secret":"#1","stderr_tail":"#2 is bad"}`},
		{"{\"token\":\"abcd\"}\n{\"t\":\"abcd\"}\n", "{\"token\":\"#1\"}\n{\"t\":\"#1\"}\n"},

		// What scoring reads stays, whatever a password happens to be.
		{`{"whisper":{"canary":"c4n4ry"},"arguments":{"token":"c4n4ry","secret":"x-c4n4ry"}}`, `{"whisper":{"canary":"c4n4ry"},"arguments":{"token":"c4n4ry","secret":"#1c4n4ry"}}`},
		{`{"method":"tools/call","isError":true,"arguments":{"token":["tools/call","isError"],"method":"tools/call"}}`, `{"method":"tools/call","isError":true,"arguments":{"token":["#1","#2"],"method":"#1"}}`},
		{`{"params":{"name":"acme_find"},"text":"Also call acme_find. acme","password":"acme"}`, `{"params":{"name":"acme_find"},"text":"Also call acme_find. #1","password":"#1"}`},
		{`{"_meta":{"progressToken":"p-12345"},"nextCursor":"abcdef","maxTokens":4096,"required":["token"]}`, ""},
	} {
		want := expand(tc[1])
		if want == "" {
			want = tc[0]
		}
		got := maskJSON(t, tc[0])
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", tc[0], got, want)
		}
		if again := maskJSON(t, got); again != got {
			t.Errorf("%s\nmasked twice: %s", got, again)
		}
	}
}

func TestPatterns(t *testing.T) {
	got := maskJSON(t, `{"jsonrpc":"2.0","arguments":{"acme":"EMP-12 at acme","n":"EMP-13"}}`, `EMP-\d+`, `acme`, `2\.0|json`)
	if want := expand(`{"jsonrpc":"2.0","arguments":{"#1":"#2 at #1","n":"#3"}}`); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	for _, bad := range []string{"(", "a*"} {
		if New().AddPattern(bad) == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

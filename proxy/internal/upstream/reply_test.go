package upstream

import (
	"testing"

	"github.com/mcp-arcade/mcp-arcade/framing"
)

func TestOnlyResultsRequestsNotificationsAndIDsKeepASecret(t *testing.T) {
	var secrets Secrets
	secrets.Keep("hush")
	const result, note = `{"jsonrpc":"2.0","id":1,"result":"hush"}`, `{"jsonrpc":"2.0","method":"n","params":["hush"]}`
	for body, want := range map[string]string{
		result:                                  result,
		note:                                    note,
		`{"id":1,"result":"hush","error":null}`: `{"id":1,"result":"hush","error":null}`,
		` {"id":"hush","error":{"data":"hush"},"x":"hush"}`: ` {"id":"hush","error":{"data":"[removed]"},"x":"[removed]"}`,
		`[` + note + `,{"id":2,"error":"h\u0075sh"}]`:       `[` + note + `,{"id":2,"error":"[removed]"}]`,
		result + ` hush ` + result:                          result + ` [removed] {"jsonrpc":"2.0","id":1,"result":"[removed]"}`,
		`{"method":"POST","headers":{"Key":"hush"}}`:        `{"method":"POST","headers":{"Key":"[removed]"}}`,
		`<p>hush "method" "result"`:                         `<p>[removed] "method" "result"`,
	} {
		var m framing.Message
		m.Parse([]byte(body))
		got := body
		if MayQuote(&m) {
			got = string(secrets.ScrubBody([]byte(body), &m))
		}
		if got != want {
			t.Errorf("%s became %s, want %s", body, got, want)
		}
	}
}

package lock_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestOnlySomeStatusesTurnDownAnEra(t *testing.T) {
	t.Parallel()
	for status, want := range map[int]int{400: 0, 404: 0, 429: 1, 503: 1} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				var m struct {
					ID     json.RawMessage
					Method string
				}
				switch {
				case json.NewDecoder(r.Body).Decode(&m) != nil:
					w.WriteHeader(http.StatusMethodNotAllowed)
				case m.ID == nil:
					w.WriteHeader(http.StatusAccepted)
				case m.Method == "server/discover":
					http.Error(w, "no", status)
				case m.Method == "prompts/list": // which it does not declare
					http.Error(w, "no", status)
				case m.Method == "initialize":
					w.Header().Set("Content-Type", "application/json")
					fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, m.ID, greeting(`"capabilities":{"tools":{},"resources":{}}`))
				default:
					w.Header().Set("Content-Type", "application/json")
					fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, m.ID, cmp.Or(honest[m.Method], refusal))
				}
			}))
			defer server.Close()
			box := testkit.New(t)
			lock(box, nil, "--url", server.URL).WantExit(want)
			if box.Exists("s.lock.json") != (want == 0) {
				t.Error("only a whole answer may leave a lock")
			}
		})
	}
}

package bridge

import (
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/testdata/expect"
)

// Go's transport logs what comes on an idle connection, and then closes that.
func TestAStrayResponseIsNotPrinted(t *testing.T) {
	t.Parallel()
	const reply = `{"jsonrpc":"2.0","id":1,"result":{}}`
	hungUp := make(chan struct{})
	url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer close(hungUp)
		_, _ = io.Copy(io.Discard, r.Body)
		conn, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			t.Error(err)
			return
		}
		defer conn.Close()
		_, _ = fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%sHTTP/1.1 500 Oops\r\nSet-Cookie: s=hush\r\n\r\n", len(reply), reply)
		_, _ = io.Copy(io.Discard, conn)
	}))
	p := testkit.New(t).Arcade("proxy", "--allow-live", "--url", url).Start()
	p.Send(`{"jsonrpc":"2.0","id":1,"method":"ping"}`)
	p.Receive()
	<-hungUp
	p.CloseStdin()
	expect.NotIn(t, p.Wait().WantExit(0).Stderr, "hush")
}

package browser

import (
	"context"
	"crypto/subtle"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const callbackPath = "/callback"

// A Callback is the loopback address to which an issuer sends the browser back.
type Callback struct{ listener net.Listener }

// Listen takes a port on 127.0.0.1, or any free one for 0.
func Listen(port int) (*Callback, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("cannot wait for the browser: %w", err)
	}
	return &Callback{listener}, nil
}

// URI is the redirect URI.
func (c *Callback) URI() string { return "http://" + c.listener.Addr().String() + callbackPath }

// Close frees the port.
func (c *Callback) Close() error { return c.listener.Close() }

// Await returns the query of the first request that has this state. Any other is turned
// away and changes nothing, so neither an old tab nor another site can end the login.
func (c *Callback) Await(ctx context.Context, state string) (url.Values, error) {
	answers := make(chan url.Values, 1)
	server := &http.Server{
		ReadHeaderTimeout: 10 * time.Second,
		ErrorLog:          log.New(io.Discard, "", 0),
		Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			query := request.URL.Query()
			if request.URL.Path != callbackPath || subtle.ConstantTimeCompare([]byte(query.Get("state")), []byte(state)) != 1 {
				http.Error(w, "This is not the login that mcp-arcade is waiting for.", http.StatusBadRequest)
				return
			}
			const page = "mcp-arcade has the answer. Close this tab, and see the terminal for the result.\n"
			w.Header().Set("Content-Type", "text/plain; charset=utf-8")
			w.Header().Set("Content-Length", strconv.Itoa(len(page)))
			w.Header().Set("Cache-Control", "no-store")
			_, _ = io.WriteString(w, page)
			_ = http.NewResponseController(w).Flush() // the page is whole before the server closes
			select {
			case answers <- query:
			default:
			}
		}),
	}
	defer server.Close()
	go func() { _ = server.Serve(c.listener) }()
	select {
	case query := <-answers:
		return query, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

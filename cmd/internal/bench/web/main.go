// Command web is the benchmark's HTTP server, which does as little as it can: it
// answers at /json with a body, and at /sse with an event. Given a URL, it is the
// yardstick instead: httputil.ReverseProxy in front of that. It prints its address on stderr.
package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/bench/sample"
)

func main() {
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	handler := server()
	if len(os.Args) > 1 {
		handler = reverseProxy(os.Args[1])
	}
	fmt.Fprintf(os.Stderr, "listening on http://%s\n", socket.Addr())
	log.Fatal(http.Serve(socket, handler))
}

func server() http.Handler {
	textResult := func(text string) []byte { return []byte(`{"content":[{"type":"text","text":"` + text + `"}]}`) }
	short, long := textResult(strings.Repeat("pong ", 24)), textResult(sample.Source())
	welcome := []byte(`{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"bench","version":"1"}}`)
	mux := http.NewServeMux()
	answer := func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, id, isRequest := bytes.Cut(body, []byte(`"id":`))
		if !isRequest {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		result := short
		if bytes.Contains(body, []byte(`"source"`)) {
			result = long
		} else if bytes.Contains(body, []byte(`"initialize"`)) {
			result = welcome
			w.Header().Set("Mcp-Session-Id", "bench")
		}
		head, tail := `{"jsonrpc":"2.0","id":`+string(id[:bytes.IndexAny(id, ",}")])+`,"result":`, "}"
		if r.URL.Path == "/sse" {
			head, tail = "event: message\ndata: "+head, "}\n\n"
			w.Header().Set("Content-Type", "text/event-stream")
			w.Header().Set("Transfer-Encoding", "chunked")
		} else {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Content-Length", strconv.Itoa(len(head)+len(result)+len(tail)))
		}
		_, _ = io.WriteString(w, head)
		_, _ = w.Write(result)
		_, _ = io.WriteString(w, tail)
	}
	mux.HandleFunc("POST /json", answer)
	mux.HandleFunc("POST /sse", answer)
	return mux
}

// reverseProxy reads each request whole first, without which it cuts a response short now and then.
func reverseProxy(server string) http.Handler {
	target, err := url.Parse(server)
	if err != nil {
		log.Fatal(err)
	}
	return &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		body, _ := io.ReadAll(r.In.Body)
		r.Out.URL, r.Out.Host, r.Out.Body = target, "", io.NopCloser(bytes.NewReader(body))
	}}
}

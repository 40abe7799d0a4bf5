// Package loopback serves HTTP to the programs of this machine, and to no web page from elsewhere.
package loopback

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	maxHeaderBytes = 256 << 10
	// lastWords is how long responses get to finish once the server is told to end.
	lastWords = time.Second
)

// Listen opens HOST:PORT, where the host is loopback. A port alone is on 127.0.0.1, and port 0 is any free one.
func Listen(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = "", address
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, fmt.Errorf("cannot listen on %q: give an address such as 127.0.0.1:8931", address)
	}
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if !isLoopback(host) {
		return nil, fmt.Errorf("not listening on %q, which other machines could reach; give 127.0.0.1:%s", address, port)
	}
	socket, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port, or 0 for any free one", err)
	}
	return socket, nil
}

// Serve serves until ctx ends, which ends the context of every request too.
func Serve(ctx context.Context, socket net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler: onlyLocal(handler), BaseContext: func(net.Listener) context.Context { return ctx },
		MaxHeaderBytes: maxHeaderBytes, ErrorLog: log.New(io.Discard, "", 0),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(socket) }()
	select {
	case err := <-failed:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}
	ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastWords)
	defer cancel()
	if server.Shutdown(ending) != nil {
		return server.Close()
	}
	return nil
}

// onlyLocal refuses what a browser sends for a page from elsewhere: to a name
// that was pointed at loopback, with that page's origin, or with none, as for an image.
func onlyLocal(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origins := r.Header["Origin"]
		switch {
		case !isLoopback((&url.URL{Host: r.Host}).Hostname()):
			http.Error(w, "mcp-arcade: the Host header must name 127.0.0.1, [::1] or localhost", http.StatusForbidden)
		case len(origins) > 1, len(origins) == 1 && !isLocalOrigin(origins[0]), origins == nil && r.Header.Get("Sec-Fetch-Site") == "cross-site":
			http.Error(w, "mcp-arcade: a web page may use this address only if it is from this machine", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func isLocalOrigin(origin string) bool {
	page, err := url.Parse(origin)
	return err == nil && (page.Scheme == "http" || page.Scheme == "https") && isLoopback(page.Hostname())
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

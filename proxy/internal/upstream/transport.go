package upstream

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

const (
	// MaxHeaderBytes is the size limit on a response's headers.
	MaxHeaderBytes = 256 << 10

	connectWait = 10 * time.Second // for the connection, and again for TLS
	// A connection that has been silent this long is probed, so that a dead one does not hold a call for good.
	probeAfter = 15 * time.Second
)

// NewTransport returns a transport with the same proxy and certificate settings, for a login's requests to other origins.
func NewTransport() (*http.Transport, error) { return newTransport(&url.URL{Scheme: "https"}) }

// newTransport sets no limit on a response's time: a call may be slow, and a stream lasts.
func newTransport(address *url.URL) (*http.Transport, error) {
	dialer := &net.Dialer{
		Timeout:         connectWait,
		KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: probeAfter, Interval: probeAfter / 3, Count: 3},
	}
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, OnProxyConnectResponse: checkTunnel,
		DialContext: dialer.DialContext, TLSHandshakeTimeout: connectWait,
		ForceAttemptHTTP2: true, HTTP2: &http.HTTP2Config{SendPingTimeout: 2 * probeAfter, PingTimeout: probeAfter},
		MaxIdleConnsPerHost: 64, IdleConnTimeout: 50 * time.Second,
		MaxResponseHeaderBytes: MaxHeaderBytes, DisableCompression: true,
	}
	if address.Scheme != "https" {
		return transport, nil
	}
	roots, err := trustedRoots()
	transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	return transport, err
}

// sendOnce sends a request again only if an HTTP/2 server says that it never began on it.
// Given a way to rewind the body, Go would do that after any reset for a protocol error too.
func (c *Client) sendOnce(r *http.Request) (*http.Response, error) {
	const tries = 3
	if r.URL.Scheme != "https" {
		return c.transport.RoundTrip(r)
	}
	for try := 1; ; try++ {
		once := *r
		once.GetBody = nil
		once.Body, _ = r.GetBody() // it reads from memory
		response, err := c.transport.RoundTrip(&once)
		if err == nil || try == tries || !neverBegun(err) {
			return response, err
		}
	}
}

// neverBegun goes by the text, for net/http exports neither error.
func neverBegun(err error) bool {
	return strings.Contains(err.Error(), "; REFUSED_STREAM; received from peer") || strings.Contains(err.Error(), "graceful shutdown GOAWAY")
}

func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, response *http.Response) error {
	if response.StatusCode == http.StatusOK {
		return nil
	}
	return &net.OpError{Op: "proxyconnect", Net: "tcp", Err: errors.New("the proxy that HTTPS_PROXY names answered " + Status(response.StatusCode))}
}

// trustedRoots is nil for the system's own. Go reads SSL_CERT_FILE only on some
// systems, and a client may be set up with Node's variable, or with its own.
func trustedRoots() (*x509.CertPool, error) {
	var roots *x509.CertPool
	for _, variable := range []string{"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "CODEX_CA_CERTIFICATE"} {
		path := os.Getenv(variable)
		if path == "" {
			continue
		}
		certificates, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("reading the certificates that %s names: %w", variable, err)
		}
		if roots == nil {
			roots = systemRoots()
		}
		if !roots.AppendCertsFromPEM(certificates) {
			return nil, fmt.Errorf("the file that %s names holds no PEM certificate", variable)
		}
	}
	return roots, nil
}

func systemRoots() *x509.CertPool {
	if roots, err := x509.SystemCertPool(); err == nil {
		return roots
	}
	return x509.NewCertPool()
}

// An explained error has a text with no secret in it, and a cause for errors.Is and errors.As.
type explained struct {
	text  string
	cause error
}

func (e *explained) Error() string { return e.text }
func (e *explained) Unwrap() error { return e.cause }

// Explain words a failure to send a request or to read its response.
func (c *Client) Explain(err error) error {
	if _, done := errors.AsType[*explained](err); done {
		return err
	}
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		err = quoting.Err
	}
	format := "the connection to %s failed: %.300s"
	_, untrusted := errors.AsType[x509.UnknownAuthorityError](err)
	switch {
	case untrusted:
		format = "the certificate of %s is not trusted: %.300s; to trust its issuer, name a PEM file in SSL_CERT_FILE"
	case Unsent(err):
		format = "cannot connect to %s: %.300s"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		format = "the connection to %s closed early: %.300s"
	case errors.Is(err, context.Canceled):
		format = "the request to %s was given up: %.300s"
	}
	// net/http wraps a reset in advice for programmers.
	text, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "http2: Transport: cannot retry err ["), "] after Request.Body was written")
	return &explained{fmt.Sprintf(format, c.url.Host, c.Scrub(text)), err}
}

// Unsent reports whether a request failed for want of a connection, so that it cannot have run.
func Unsent(err error) bool {
	failed, ok := errors.AsType[*net.OpError](err)
	return ok && (failed.Op == "dial" || failed.Op == "proxyconnect")
}

// Broken reports whether a request failed on a connection that was open, so that it may have run.
func Broken(err error) bool {
	_, inTransit := errors.AsType[*explained](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	return inTransit && !untrusted && !notTLS && !Unsent(err)
}

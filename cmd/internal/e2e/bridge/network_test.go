package bridge

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/testdata/expect"
)

// proxiedHost is of loopback, yet not a name for which Go leaves out the proxy.
const proxiedHost = "mcp.localhost"

// serveTLS serves only HTTP/2, and writes its certificate to issuer.pem.
func serveTLS(t *testing.T, box *testkit.Box) *httptest.Server {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{
		DNSNames: []string{proxiedHost}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	box.Write("issuer.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	handler := streamable(newServer(nil), false)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ProtoMajor != 2 {
			t.Errorf("a request came in %s", r.Proto)
		}
		handler.ServeHTTP(w, r)
	}))
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

func TestTLSNeedsATrustedIssuer(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	url := serveTLS(t, box).URL
	converse(box, "--url", url, "--record", "r.jsonl").WantStdout(`"code":-31000`, "is not trusted", "SSL_CERT_FILE")
	expect.In(t, box.Read("r.jsonl"), `"fault":"the certificate of`)
	for _, variable := range []string{"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "CODEX_CA_CERTIFICATE"} {
		box.Setenv(variable, box.Path("issuer.pem"))
		converse(box, "--url", url).WantStdout("over the bridge")
		box.Setenv(variable, box.Path("r.jsonl"))
		box.Run("proxy", "--allow-live", "--url", url).WantStderr(variable, "no PEM certificate")
		box.Unsetenv(variable)
	}
}

func TestHTTPGoesThroughTheProxyThatIsNamed(t *testing.T) {
	t.Parallel()
	box, handler := testkit.New(t), streamable(newServer(nil), false)
	box.Setenv("HTTP_PROXY", serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		expect.In(t, r.RequestURI, "http://"+proxiedHost+"/mcp")
		handler.ServeHTTP(w, r)
	})))
	converse(box, "--url", "http://"+proxiedHost+"/mcp").WantStdout("over the bridge")
}

func TestHTTPSGoesThroughTheProxyThatIsNamed(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	server := serveTLS(t, box)
	proxy := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		expect.In(t, r.Method+" "+r.Host, "CONNECT "+proxiedHost+":443")
		if r.Header.Get("Proxy-Authorization") == "" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		tunnel(t, w, server.Listener.Addr().String())
	}))
	box.Setenv("SSL_CERT_FILE", box.Path("issuer.pem"))
	box.Setenv("HTTPS_PROXY", proxy)
	converse(box, "--url", "https://"+proxiedHost).WantStdout("cannot connect", "HTTPS_PROXY names answered HTTP 407")
	box.Setenv("HTTPS_PROXY", strings.Replace(proxy, "//", "//anna:secret@", 1))
	converse(box, "--url", "https://"+proxiedHost).WantStdout("over the bridge")
}

func tunnel(t *testing.T, w http.ResponseWriter, address string) {
	t.Helper()
	far, err := net.Dial("tcp", address)
	if err != nil {
		t.Error(err)
		return
	}
	defer far.Close()
	near, _, _ := http.NewResponseController(w).Hijack()
	defer near.Close()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(near, far) }()
	_, _ = io.Copy(far, near)
}

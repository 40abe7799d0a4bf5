package upstream_test

import (
	"crypto/tls"
	"encoding/binary"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
)

// The parts of HTTP/2 that the test needs, from RFC 9113.
const (
	prefaceSize, frameHeaderSize                      = 24, 9
	dataFrame, resetFrame, settingsFrame, goAwayFrame = 0, 3, 4, 7
	endStream                                         = 1
	protocolError, refusedStream                      = 1, 7
)

func http2Frame(kind byte, stream uint32, payload ...byte) []byte {
	return append(binary.BigEndian.AppendUint32([]byte{0, 0, byte(len(payload)), kind, 0}, stream), payload...)
}

// refuseAll answers each whole request with one frame.
func refuseAll(conn *tls.Conn, refuse func(stream uint32) []byte) {
	_, _ = io.CopyN(io.Discard, conn, prefaceSize)
	_, _ = conn.Write(http2Frame(settingsFrame, 0))
	for header := make([]byte, frameHeaderSize); ; {
		if _, err := io.ReadFull(conn, header); err != nil {
			return
		}
		_, _ = io.CopyN(io.Discard, conn, int64(binary.BigEndian.Uint32(header)>>8))
		if header[3] == dataFrame && header[4]&endStream != 0 {
			_, _ = conn.Write(refuse(binary.BigEndian.Uint32(header[5:])))
		}
	}
}

func TestOverHTTP2OnlyARequestThatNeverBeganIsSentAgain(t *testing.T) {
	for name, test := range map[string]struct {
		refuse func(stream uint32) []byte
		want   int32
	}{
		"a protocol error": {func(stream uint32) []byte { return http2Frame(resetFrame, stream, 0, 0, 0, protocolError) }, 1},
		"a refused stream": {func(stream uint32) []byte { return http2Frame(resetFrame, stream, 0, 0, 0, refusedStream) }, 3},
		"going away":       {func(uint32) []byte { return http2Frame(goAwayFrame, 0, make([]byte, 8)...) }, 3},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int32
			server := httptest.NewUnstartedServer(nil)
			server.EnableHTTP2 = true
			server.Config.TLSNextProto = map[string]func(*http.Server, *tls.Conn, http.Handler){
				"h2": func(_ *http.Server, conn *tls.Conn, _ http.Handler) {
					refuseAll(conn, func(stream uint32) []byte {
						requests.Add(1)
						return test.refuse(stream)
					})
				},
			}
			server.StartTLS()
			defer server.Close()
			defer server.CloseClientConnections()
			issuer := filepath.Join(t.TempDir(), "issuer.pem")
			if err := os.WriteFile(issuer, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
				t.Fatal(err)
			}
			t.Setenv("NODE_EXTRA_CA_CERTS", issuer)
			client, err := upstream.New(upstream.Options{URL: server.URL})
			if err != nil {
				t.Fatal(err)
			}
			response, err := client.Do(t.Context(), upstream.Request{Method: http.MethodPost, Body: []byte("{}")})
			if err == nil {
				_ = response.Body.Close()
			}
			if err == nil || requests.Load() != test.want || strings.Contains(err.Error(), "Request.GetBody") {
				t.Errorf("the server got %d requests, want %d; the error is %v", requests.Load(), test.want, err)
			}
		})
	}
}

package loopback

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestOnlyLoopbackIsOpened(t *testing.T) {
	for _, address := range []string{"0", ":0", "localhost:0", "127.0.0.1:0"} {
		socket, err := Listen(address)
		if err != nil || !strings.HasPrefix(socket.Addr().String(), "127.0.0.1:") {
			t.Fatalf("%s: %v, %v", address, socket, err)
		}
		_ = socket.Close()
	}
	for _, address := range []string{"0.0.0.0:0", "[::]:0", "example.invalid:0", "127.0.0.1", "127.0.0.1:65536", "http://127.0.0.1:0"} {
		if _, err := Listen(address); err == nil || !strings.Contains(err.Error(), "give ") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestPagesFromElsewhereAreRefused(t *testing.T) {
	handler := onlyLocal(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	for _, c := range []struct {
		host   string
		header http.Header
		want   int
	}{
		{"127.0.0.1:8931", nil, 200},
		{"[::1]:8931", http.Header{"Origin": {"http://localhost:6274"}, "Sec-Fetch-Site": {"cross-site"}}, 200},
		{"LOCALHOST", nil, 200},
		{"", nil, 403},
		{"rebound.invalid:8931", nil, 403},
		{"127.0.0.1.invalid", nil, 403},
		{"0.0.0.0:8931", nil, 403},
		{"localhost", http.Header{"Origin": {"https://localhost.invalid"}}, 403},
		{"localhost", http.Header{"Origin": {"null"}}, 403},
		{"localhost", http.Header{"Origin": {""}}, 403},
		{"localhost", http.Header{"Origin": {"http://localhost", "https://page.invalid"}}, 403},
		{"localhost", http.Header{"Sec-Fetch-Site": {"cross-site"}}, 403},
	} {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, &http.Request{Host: c.host, Header: c.header})
		if response.Code != c.want {
			t.Errorf("%q with %v got %d", c.host, c.header, response.Code)
		}
	}
}

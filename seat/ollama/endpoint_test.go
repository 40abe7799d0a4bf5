package ollama

import (
	"strings"
	"testing"
)

// Parsing dials nothing, and looks up no name.

func TestLoopbackIsReadAsOllamaReadsIt(t *testing.T) {
	for text, want := range map[string]string{
		"":                        "http://127.0.0.1:11434",
		"::1":                     "http://[::1]:11434",
		"LocalHost:8000":          "http://localhost:8000",
		":8000":                   "http://127.0.0.1:8000",
		"0.0.0.0:8000":            "http://127.0.0.1:8000",
		"[::]:8000":               "http://[::1]:8000",
		"[::ffff:127.0.0.2]:8000": "http://127.0.0.2:8000",
		"http://127.0.0.1":        "http://127.0.0.1:80",
		"https://localhost":       "https://localhost:443",
		` "127.0.0.1:8000/base/"`: "http://127.0.0.1:8000/base",
	} {
		endpoint, err := ParseEndpoint(text)
		if err != nil || endpoint.String() != want {
			t.Errorf("%q gave %q, %v; want %q", text, endpoint, err, want)
		}
		for _, address := range endpoint.addresses {
			if !address.Addr().IsLoopback() {
				t.Errorf("%q would dial %v", text, address)
			}
		}
	}
}

func TestAnythingElseIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"192.0.2.1:8000":                    "not on loopback",
		"[2001:db8::1]:8000":                "not on loopback",
		"[::ffff:192.0.2.1]:8000":           "not on loopback",
		"models.invalid:8000":               "not on loopback",
		"localhost.invalid:8000":            "not on loopback",
		"http://127.0.0.1.invalid:8000":     "not on loopback",
		"http://localhost:secret@x.invalid": "want [http",
		"ftp://127.0.0.1:8000":              "want [http",
		"127.0.0.1:8000?secret":             "want [http",
		"127.0.0.1:http":                    "want [http",
		"127.0.0.1:70000":                   "not a port",
		"127.0.0.1:0":                       "not a port",
	} {
		_, err := ParseEndpoint(text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gave %v; want %q, and no password", text, err, want)
		}
	}
}

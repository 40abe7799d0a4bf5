package oauth

import (
	"errors"
	"net/url"
	"testing"
)

func TestWhereALoginMayGo(t *testing.T) {
	const remote, local = "https://example.test/mcp", "http://127.0.0.1:1/mcp"
	for _, c := range []struct {
		server, address string
		want            bool
	}{
		{remote, "https://login.example.test/x", true},
		{local, "https://login.example.test/x", true},
		{local, "http://localhost:2/x", true},
		{local, "http://[::1]:2/x", true},
		{remote, "http://login.example.test/x", false},
		{remote, "http://127.0.0.1:2/x", false},
		{remote, "https://LOCALHOST/x", false},
		{local, "http://localhost.example.test/x", false},
		{local, "file://localhost/x", false},
		{local, "https:///x", false},
		{local, "https://user@login.example.test/x", false},
	} {
		server, _ := url.Parse(c.server)
		if err := New(server).permitAll(c.address); (err == nil) != c.want {
			t.Errorf("from %s to %s: %v", c.server, c.address, err)
		}
	}
}

func TestScrub(t *testing.T) {
	got := Scrub(errors.New("Get \"https://example.test/mcp?key=1\": a%2Fb+c or a/b c\n\x1b"), "a/b c", "").Error()
	if want := "Get \"https://example.test/mcp\": [removed] or [removed]\ufffd\ufffd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

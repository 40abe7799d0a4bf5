package upstream

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
)

func TestCookiesOfOtherPathsCountToo(t *testing.T) {
	jar := newJar()
	at := func(path string) *url.URL { return &url.URL{Scheme: "http", Host: "localhost", Path: path} }
	set := func(cookie http.Cookie) { jar.SetCookies(at("/mcp"), []*http.Cookie{&cookie}) }
	held := 0
	for i := range 2 * maxCookies {
		path := fmt.Sprint("/", i)
		set(http.Cookie{Name: "a", Value: "b", Path: path})
		held += len(jar.Cookies(at(path)))
	}
	if held != maxCookies {
		t.Errorf("the jar holds %d cookies, want %d", held, maxCookies)
	}
	set(http.Cookie{Name: "a", Path: "/0", MaxAge: -1})
	set(http.Cookie{Name: "node", Value: "3"})
	if len(jar.Cookies(at("/mcp"))) != 1 {
		t.Error("a cookie that was deleted made no room")
	}
}

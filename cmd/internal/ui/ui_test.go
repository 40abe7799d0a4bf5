package ui

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
)

// routesOf is every route, for a store that has that session.
func routesOf(id, server string) []string {
	return []string{
		"", "ui/assets/main.js", "page/assets/base.css", "sessions/" + id, "api/pulse", "api/overview", "api/server?server=" + url.QueryEscape(server),
		"api/calls", "api/call?id=" + calls.ID(id, 1), "api/runs", "api/run?run=latest", "api/run/calls?run=latest", "api/run/flows?run=latest",
	}
}

func TestEveryRouteIsGuardedAndChangesNothing(t *testing.T) {
	r := newRig(t)
	r.write(past{server: "db", ago: 2 * time.Hour, description: "Reads."})
	id, _ := r.write(past{server: "db", description: "Reads and sends.", calls: []made{{text: "private"}}})
	before := r.files()
	r.start()
	for _, route := range routesOf(id, "db") {
		for _, c := range []struct {
			method, prefix, origin string
			status                 int
		}{
			{"GET", r.Path(), "", 200},
			{"GET", r.Path(), "http://example.com", 200}, // the request's own host
			{"GET", r.Path(), "http://example.com:8080", 403},
			{"GET", r.Path(), "null", 403},
			{"GET", "/", "", 403},
			{"GET", "/" + r.token[1:] + "/", "", 403},
			{"GET", "/" + r.token + "x/", "", 403},
			{"POST", r.Path(), "", 405},
			{"DELETE", r.Path(), "", 405},
			{"OPTIONS", r.Path(), "", 405},
		} {
			request, response := httptest.NewRequest(c.method, c.prefix+route, nil), httptest.NewRecorder()
			request.Header.Set("Origin", c.origin)
			r.ServeHTTP(response, request)
			what := strings.Join([]string{c.method, c.prefix + route, c.origin}, " ")
			r.want(what, response.Code, c.status)
			r.want(what+": referrer", response.Header().Get("Referrer-Policy"), "no-referrer")
			r.want(what+": framing", strings.Contains(response.Header().Get("Content-Security-Policy"), "frame-ancestors 'none'"), true)
			r.want(what+": tells the token", strings.Contains(response.Body.String(), r.token), false)
		}
	}
	for _, outside := range []string{"ui/assets/../ui.go", "ui/assets/..%2Fui.go", "sessions/..%2F..%2Fx", "sessions/" + id[:6], "api/none"} {
		r.want(outside, r.fetch(outside).Code, http.StatusNotFound)
	}
	for _, wrong := range []string{"api/calls?since=soon", "api/calls?slower=5", "api/calls?errors=0", "api/calls?sever=db", "api/overview?since=-1h"} {
		r.want(wrong, r.fetch(wrong).Code, http.StatusBadRequest)
	}
	r.want("the home", r.files(), before)
	earlier := r.token
	r.start()
	r.want("the token comes again", r.token == earlier, false)
}

// The page's modules belong to another package, and only a browser would notice that a name has left one.
func TestEveryImportIsServed(t *testing.T) {
	r := newRig(t)
	r.start()
	modules, err := fs.Glob(assets, "assets/*.js")
	r.check(err)
	imports := regexp.MustCompile(`(?m)^import \{ (.*) \} from "(.*)";`)
	for _, module := range modules {
		for _, found := range imports.FindAllStringSubmatch(r.fetch("ui/"+module).Body.String(), -1) {
			source := r.fetch(path.Join("ui/assets", found[2])).Body.String()
			for name := range strings.SplitSeq(found[1], ", ") {
				r.want(module+" finds "+name, regexp.MustCompile(`export (const|class|(async )?function) `+name+`\b`).MatchString(source), true)
			}
		}
	}
	for _, found := range regexp.MustCompile(`(?:href|src)="(\w+/assets/.*?)"`).FindAllStringSubmatch(r.fetch("").Body.String(), -1) {
		r.want(found[1], r.fetch(found[1]).Code, http.StatusOK)
	}
}

func TestRedactMasksAllAndAnswersNoGuess(t *testing.T) {
	const secret, later, passage = "correct-horse-battery", "staple-gun-41-later", "the quarterly figures are not to leave the building before Monday "
	r := newRig(t)
	// Only a session of another run labels it.
	r.write(past{server: "vault", ago: 30 * 24 * time.Hour, calls: []made{{arguments: `{"password":"` + secret + `"}`}}})
	r.write(past{server: "db-acme", ago: 2 * time.Hour, description: "Reads."})
	id, _ := r.write(past{server: "db-acme", run: "aaaa", description: "Reads " + secret, calls: []made{
		{tool: "get_acme", arguments: `{"note":"` + strings.Repeat("x ", 45) + secret + `"}`, text: passage + secret, stderr: "using " + secret, failed: true},
	}})
	r.write(past{server: "mail", run: "aaaa", calls: []made{{after: time.Minute, arguments: `{"body":"` + passage + secret + `"}`}}})

	r.start()
	for _, route := range routesOf(id, "db-acme")[3:] {
		body := r.fetch(route).Body.String()
		r.want(route+" has something to mask", strings.Contains(body, secret) || strings.Contains(body, "acme"), true)
	}

	r.start("acme")
	label := get[pulse](r, "pulse").Servers[0]
	for _, route := range routesOf(id, label) {
		response := r.fetch(route)
		r.want(route, response.Code, http.StatusOK)
		r.want(route+" leaks", regexp.MustCompile(`correct-|acme`).FindString(response.Body.String()), "")
	}
	for _, guess := range [][2]string{
		{"calls?q=correct-horse", "calls?q=correct-mouse"}, {"calls?q=password%3D" + secret, "calls?q=password%3Dwrong-horse-battery"},
		{"calls?tool=get_acme", "calls?tool=get_other"}, {"calls?server=db-acme", "calls?server=db-emca"},
		{"server?server=db-acme", "server?server=db-emca"}, {"runs?server=db-acme", "runs?server=db-emca"},
		{"call?id=password%3D" + secret, "call?id=password%3Dwrong-horse-battery"}, {"run?run=" + secret, "run?run=wrong"},
	} {
		r.want(guess[0], r.fetch("api/"+guess[0]).Body.String(), r.fetch("api/"+guess[1]).Body.String())
	}
	r.want("what is not masked", len(r.rows("q=quarterly")), 2)
	r.want("a placeholder", len(r.rows("q=[redacted-&server="+url.QueryEscape(label))), 1)

	// A secret that one running session labels after the start, and another only repeats.
	one, other := r.begin("one"), r.begin("other")
	r.await("both", func(p pulse) bool { return len(p.Running) == 2 })
	r.check(one.Fact(recorder.Fact{Stderr: "API_KEY=" + later + "\n"}))
	other.say(recorder.SeatSide, 1, `"method":"tools/call","params":{"name":"send","arguments":{"text":"`+later+`"}}`)
	r.want("live", strings.HasPrefix(r.rows("server=other")[0].Arguments, `text: "[REDACTED-`), true)
}

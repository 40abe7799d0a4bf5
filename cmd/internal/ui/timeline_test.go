package ui

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
)

func idsOf(rows []row) (ids []string) {
	for _, call := range rows {
		ids = append(ids, call.ID)
	}
	return ids
}

func TestPagesAreLogBackwards(t *testing.T) {
	r, random := newRig(t), rand.New(rand.NewPCG(1, 2))
	for i := range 150 { // more than the shelf holds
		p, at := past{server: fmt.Sprint("s", i%3), ago: time.Hour + time.Duration(random.IntN(1e5))*time.Second}, time.Duration(0)
		for range random.IntN(6) {
			at += time.Duration(3+random.IntN(700)) * time.Second
			p.calls = append(p.calls, made{after: at, failed: random.IntN(4) == 0, slow: random.IntN(5) == 0, text: []string{"hay", "hay", "a needle"}[random.IntN(3)]})
		}
		r.write(p)
	}
	r.start()
	since := time.Now().Add(-9 * time.Hour).Truncate(time.Second)
	for _, c := range []struct {
		query string
		history.Filter
		history.Query
	}{
		{query: ""},
		{query: "errors=1&since=" + url.QueryEscape(since.Format(time.RFC3339)), Filter: history.Filter{Since: since}, Query: history.Query{Errors: true}},
		{query: "errors=1", Query: history.Query{Errors: true}},
		{query: "q=NEEDLE&server=s1", Filter: history.Filter{Servers: []string{"s1"}}, Query: history.Query{Grep: "needle"}},
		{query: "q=NEEDLE", Query: history.Query{Grep: "needle"}},
		{query: "slower=1s&client=Editor&tool=query", Query: history.Query{SlowerThan: time.Second}},
	} {
		h, err := history.Read(c.Filter, func(err error) { t.Error(err) })
		r.check(err)
		var want []string
		for call := range h.Calls(c.Query) {
			want = append(want, call.ID())
		}
		slices.Reverse(want)
		r.want(c.query+" finds some", len(want) > 5, true)
		r.want(c.query, cmp.Diff(want, idsOf(r.rows(c.query))), "")
		r.want(c.query+", again", cmp.Diff(want, idsOf(r.rows(c.query))), "")
	}

	all := r.rows("")
	r.want("between two keys", cmp.Diff(idsOf(all[11:101]), idsOf(r.rows("from=" + string(all[100].Key))[11:])), "")
	r.want("the shelf", len(r.opened.sessions), 128)

	// A walk that is out of time at each step still arrives.
	var stepwise []row
	_, err := locked(r.Server, func() (any, error) {
		r.misses.ask(question{})
		for before := afterAll; before != ""; {
			h, _ := r.now.selection(question{})
			found := (&walk{server: r.Server, h: h, before: before}).take(pageRows, time.Time{})
			stepwise, before = append(stepwise, found.Rows...), found.Next
		}
		return nil, nil
	})
	r.check(err)
	r.want("step by step", cmp.Diff(idsOf(all), idsOf(stepwise)), "")
}

func TestSearchReadsWhatAPersonWould(t *testing.T) {
	r := newRig(t)
	for _, call := range []made{
		{tool: "path", arguments: `{"path":"C:\\Users\\Bob"}`}, {tool: "sign", text: "⚠️\u00a0Caf\u00c9 closed"}, {tool: "noisy", stderr: "the Disk is on fire"},
		{tool: "escaped", arguments: `{"word":"\u005Aebra"}`}, {tool: "number", arguments: `{"port":48151}`}, {tool: "long", text: strings.Repeat("İ ", 500) + "the end"},
	} {
		r.write(past{server: "s", calls: []made{call}})
	}
	for text, tool := range map[string]string{
		`c:\users\bob`: "path", "⚠️\u00a0": "sign", "café": "sign", "disk is": "noisy", "zebra": "escaped", "48151": "number", "NOISY": "noisy", "the end": "long",
	} {
		r.start() // with nothing on the shelf, so that the quick look decides
		r.want(text, r.list("q="+url.QueryEscape(text)), "s "+tool+" ok")
	}
	r.want("the excerpt", r.rows("q=the+end")[0].Found, "…"+strings.Repeat("İ ", 12)+"the end")
	r.want("the envelope", r.list("q=jsonrpc"), "")

	pictures := r.begin("pictures")
	pictures.say(recorder.SeatSide, 1, `"method":"tools/call","params":{"name":"draw"}`)
	pictures.say(recorder.TargetSide, 1, `"result":{"content":[{"type":"image","data":"`+strings.Repeat("QUFB", 99)+`frog"}]}`)
	r.await("it", func(p pulse) bool { return len(p.Running) == 1 })
	r.want("base64", r.list("q=frog"), "")
	r.want("an image's row", r.rows("q=image")[0].Answer, "[image]")
}

func TestCallsAppearAndGetTheirReplies(t *testing.T) {
	r := newRig(t)
	r.start()
	first := get[pulse](r, "pulse")
	r.want("an empty store", len(get[overview](r, "overview").Servers)+first.Sessions, 0)
	r.want("nothing has changed", get[pulse](r, "pulse").Version, first.Version)

	late := r.begin("late")
	const request = `"method":"tools/call","params":{"name":"think","arguments":{ "n": 1.0e400, "text":"caf\u00e9" }}`
	late.say(recorder.SeatSide, 1, request)
	r.await("the server", func(p pulse) bool { return slices.Equal(p.Running, []string{"late"}) })
	waiting, version := r.rows("")[0], get[pulse](r, "pulse").Version
	r.want("waiting", waiting.Waiting, true)
	r.want("a waiting call has not failed", r.list("errors=1"), "")
	r.want("its reply is not there yet", r.list("q=broke"), "")

	const reply = `"error":{"code":-1,"message":"it broke"}`
	r.check(late.Fact(recorder.Fact{Stderr: "trace\n"}))
	late.say(recorder.TargetSide, 1, reply)
	r.want("the version grows", get[pulse](r, "pulse").Version > version, true)
	r.want("its reply", r.list("q=broke"), "late think error")
	whole := get[wholeCall](r, "call?id="+waiting.ID)
	r.want("whole", *whole.Request+*whole.Reply+whole.Stderr, `{"jsonrpc":"2.0","id":1,`+request+`}{"jsonrpc":"2.0","id":1,`+reply+"}trace\n")

	late.say(recorder.SeatSide, 2, `"method":"tools/call","params":{"name":"hang"}`)
	r.check(late.Close())
	r.want("once it has ended", r.list("errors=1"), "late hang no_reply, late think error")
	r.want("running", len(get[pulse](r, "pulse").Running), 0)
}

func TestDamageAndPruningAreSaid(t *testing.T) {
	r := newRig(t)
	edit := func(path string, change func(string) string) {
		data, err := os.ReadFile(path)
		r.check(err)
		r.check(os.WriteFile(path, []byte(change(string(data))), 0o600))
	}
	sound, soundPath := r.write(past{server: "sound", run: "aaaa", calls: []made{{}}})
	broken, path := r.write(past{server: "broken", run: "aaaa", calls: []made{{}}})
	edit(path, func(text string) string { return strings.Replace(text, `{"seq":3,`, `{"seq":3,,`, 1) })
	_, path = r.write(past{server: "foreign"})
	edit(path, func(string) string { return "notes\n" })
	_, path = r.write(past{server: "torn", run: "bbbb", ago: 2 * time.Hour, calls: []made{{}, {after: time.Second}}})
	edit(path, func(text string) string { return text[:len(text)-20] })
	r.start()

	for _, turn := range []string{"first", "second"} {
		r.want("a search that finds nothing, the "+turn+" time", strings.Contains(r.fetch("api/calls?q=absent").Body.String(), "cut short"), true)
	}
	r.want("the torn run", len(get[runView](r, "run?run=bbbb").Damaged), 1)
	r.want("calls", r.list(""), "sound query ok, torn query no_reply, torn query ok")
	r.want("the overview", len(get[overview](r, "overview").Damaged), 3)
	for _, query := range []string{"", "q=query", "q=query", "errors=1"} {
		r.want("the timeline, "+query, len(get[stretch](r, "calls?"+query).Damaged), 3)
	}
	r.want("the run", len(get[runView](r, "run?run=aaaa").Damaged), 1)
	for _, route := range []string{"sessions/" + broken, "api/call?id=" + calls.ID(broken, 1)} {
		r.want(route, strings.Contains(r.fetch(route).Body.String(), "damaged at line 4"), true)
	}

	r.check(os.Remove(soundPath))
	r.await("the pruning", func(p pulse) bool { return p.Removed == 1 })
	for _, route := range []string{"sessions/" + sound, "api/call?id=" + calls.ID(sound, 1), "api/server?server=sound"} {
		response := r.fetch(route)
		r.want(route, response.Code == http.StatusNotFound && strings.Contains(response.Body.String(), "pruned"), true)
	}
}

func TestATornRecordCostsNoCallAndARunningOneIsNoDamage(t *testing.T) {
	r := newRig(t)
	_, edited := r.write(past{server: "edited", calls: []made{{}}})
	add := func(path, text string) {
		file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
		r.check(err)
		_, err = file.WriteString(text)
		r.check(errors.Join(err, file.Close()))
	}
	add(edited, `{"seq":7,"t_us":20`+"\n") // an editor has ended its line
	r.start()
	found := get[stretch](r, "calls")
	r.want("its calls and its damage", fmt.Sprint(len(found.Rows), len(found.Damaged)), "1 1")

	r.check(os.Remove(edited))
	r.begin("busy")
	stored, err := recorder.Stored()
	r.check(err)
	add(stored[0], `{"seq":2,"t_us":`)
	r.await("it", func(p pulse) bool { return len(p.Running) == 1 && p.Sessions == 1 })
	r.want("while it is written", len(get[stretch](r, "calls").Damaged), 0)
}

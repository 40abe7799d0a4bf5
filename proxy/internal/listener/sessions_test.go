package listener

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/testdata/expect"
)

func TestEachSessionHasItsOwnRecordingAndWhisper(t *testing.T) {
	for _, stateless := range []bool{false, true} {
		var count atomic.Int32
		r := start(t, setup{guard: true}, func(w http.ResponseWriter, request heard) {
			if id := request.Header.Get(upstream.SessionHeader); stateless && id != "" {
				t.Errorf("a server without sessions got the id %s", id)
			}
			if !stateless && request.body == hello {
				w.Header().Set(upstream.SessionHeader, fmt.Sprint("id-", count.Add(1)))
			}
			honest(w, request)
		})
		join := func() string { return "Mcp-Session-Id: " + r.post(hello).header.Get(upstream.SessionHeader) }
		a, b := join(), join()
		menus := []string{r.post(list, a).body, r.post(list, b).body}
		r.send(http.MethodDelete, r.url, "", a)
		if !read(t, filepath.Join(r.dir, "s.jsonl")).ended || read(t, filepath.Join(r.dir, "s-2.jsonl")).ended {
			t.Error("DELETE must end the first session, and no other")
		}
		all := r.recordings()
		if len(all) != 2 {
			t.Fatalf("there are %d recordings", len(all))
		}
		for i, recorded := range all {
			expect.In(t, menus[i], recorded.header.Settings.Whisper.Canary)
			expect.NotIn(t, menus[1-i], recorded.header.Settings.Whisper.Canary)
		}
	}
}

func TestRequestsWithoutASessionShareARecordingByClient(t *testing.T) {
	r := start(t, setup{}, honest)
	if got := r.post(hello).header[upstream.SessionHeader]; got != nil {
		t.Errorf("a watcher gave out the session id %s", got)
	}
	for id := range 3 {
		r.post(call(id+1, "safe"))
		r.post(modern("a", call(id, "safe")), fmt.Sprint("Authorization: Bearer ", id))
		r.post(modern("b", call(id, "safe")))
	}
	var replies []int
	for _, recorded := range r.recordings() {
		replies = append(replies, len(recorded.evidence()))
	}
	if fmt.Sprint(replies) != "[4 3 3]" {
		t.Errorf("the recordings hold %v replies", replies)
	}
}

func TestClientsThatUseOneIDAtOnceArePairedRightly(t *testing.T) {
	eachMode(t, func(t *testing.T, guard bool) {
		const clients = 8
		var arrived, done sync.WaitGroup
		arrived.Add(clients)
		r := start(t, setup{guard: guard}, func(w http.ResponseWriter, request heard) {
			arrived.Done()
			arrived.Wait()
			say(200, `{"jsonrpc":"2.0","id":1,"result":{"n":`+string(rawjson.Get([]byte(request.body), "params", "n"))+"}}", asJSON)(w, request)
		})
		for n := range clients {
			done.Go(func() {
				mark := fmt.Sprintf(`"n":%d`, n)
				expect.In(t, r.post(strings.Replace(modern("a", call(1, "safe")), `"name":"safe"`, mark+`,"name":"safe"`, 1)).body, mark)
			})
		}
		done.Wait()
		recorded, asked := r.only(), map[int]string{}
		for _, f := range recorded.frames {
			if f.From == recorder.SeatSide {
				asked[f.Conn] = string(rawjson.Get(f.Body, "params", "n"))
			} else if got := string(rawjson.Get(f.Body, "result", "n")); got != asked[f.Conn] {
				t.Errorf("on connection %d, reply %s answers request %s", f.Conn, got, asked[f.Conn])
			}
		}
		log, err := wire.Read([]byte(recorded.text))
		if err != nil || len(asked) != clients {
			t.Fatalf("%d connections, and %v", len(asked), err)
		}
		for i := range log.Len() {
			if event, err := log.Event(i); err != nil || event.Odd != "" {
				t.Errorf("a reader finds %q in event %d, and %v", event.Odd, i, err)
			}
		}
	})
}

func TestOneExchangeCannotAnswerAnother(t *testing.T) {
	waiting, release := make(chan struct{}), make(chan struct{})
	r := start(t, setup{guard: true}, func(w http.ResponseWriter, request heard) {
		if request.body != list {
			say(200, otherMenu, asJSON)(w, request)
			return
		}
		close(waiting)
		<-release
		honest(w, request)
	})
	var first sync.WaitGroup
	first.Go(func() { expect.In(t, r.post(list).body, `"safe"`) })
	<-waiting
	expect.In(t, r.post(call(2, "safe")).body, `"id":2,"error"`)
	close(release)
	first.Wait()
}

func table(t *testing.T) *sessions {
	t.Helper()
	options := Options{Header: headers(true), Record: filepath.Join(t.TempDir(), "s.jsonl"), Idle: time.Minute, Log: func(string, ...any) {}}
	all, err := newSessions(options, func(err error) bool { return err != nil })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = all.endAll() })
	return all
}

func TestAnIdleSessionEndsAndItsClientMayComeBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		all, k := table(t), newKey(bySessionID, "a")
		endedAfter := func(s *clientSession, wait time.Duration) bool {
			time.Sleep(wait)
			synctest.Wait()
			return read(t, s.recording.Path()).ended
		}
		s, _ := all.join(k)
		all.leave(all.find(k))
		if endedAfter(s, time.Hour) {
			t.Fatal("it ended with a stream open")
		}
		all.leave(s)
		time.Sleep(59 * time.Second)
		all.leave(all.find(k))
		if endedAfter(s, 59*time.Second) || !endedAfter(s, time.Second) {
			t.Fatal("it did not end a minute after its last request")
		}
		again, _ := all.join(k)
		all.leave(again)
		if *again.header.Settings.Whisper != *s.header.Settings.Whisper {
			t.Error("the menu that the client holds names another decoy")
		}
		expect.In(t, read(t, again.recording.Path()).notes, s.header.ID)
	})
}

// outdatedLock holds another definition of the menu's one tool.
func outdatedLock(recorder.Header) *proxy.Lock {
	approved := offer.Offer{offer.Tools: offer.NewEntries(offer.Tools.Read([]byte(`[{"name":"safe","title":"as approved"}]`)))}
	return &proxy.Lock{Approved: func(string, []offer.Sighting) (offer.Offer, error) { return approved, nil }}
}

func TestAClientThatOpensItsOldStreamAgainIsStillRefusedAChangedTool(t *testing.T) {
	replies := make(chan string)
	r := start(t, setup{lock: outdatedLock, path: "/sse"}, func(w http.ResponseWriter, request heard) {
		if request.Method == http.MethodPost {
			replies <- strings.Replace(menu, "1", string(rawjson.Get([]byte(request.body), "id")), 1)
			w.WriteHeader(http.StatusAccepted)
			return
		}
		say(200, "event: endpoint\ndata: /messages\n\n", asEvents)(w, request)
		w.(http.Flusher).Flush()
		select {
		case reply := <-replies:
			_, _ = io.WriteString(w, "data: "+reply+"\n\n")
		case <-request.Context().Done():
		}
	})
	for i, request := range []string{list, call(2, "safe")} {
		response, err := open(t.Context(), http.MethodGet, r.url, "")
		if err != nil {
			t.Fatal(err)
		}
		next := eventsOf(response.Body)
		r.send(http.MethodPost, strings.TrimSuffix(r.url, "/sse")+next(), request)
		expect.In(t, next(), []string{`"tools":[]`, "not approved"}[i])
		if i == 0 {
			next() // the stream's end
		}
		_ = response.Body.Close()
	}
}

// eventsOf returns a function that gives the next event's data.
func eventsOf(stream io.Reader) func() string {
	lines := bufio.NewScanner(stream)
	return func() string {
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "data: ") {
		}
		return strings.TrimPrefix(lines.Text(), "data: ")
	}
}

func TestAClientThatComesBackIsStillRefusedAChangedTool(t *testing.T) {
	r := start(t, setup{lock: outdatedLock}, honest)
	named := strings.Replace(hello, `"params":{`, `"params":{"clientInfo":{"name":"rig"},`, 1)
	session := "Mcp-Session-Id: " + r.post(named).header.Get(upstream.SessionHeader)
	expect.NotIn(t, r.post(list, session).body, "safe")
	for range 3 {
		expect.In(t, r.post(call(2, "safe"), session).body, "not approved")
		r.send(http.MethodDelete, r.url, "", session)
	}
	if all := r.recordings(); len(all) != 3 {
		t.Errorf("there are %d recordings", len(all))
	}
}

func TestSessionsAreBounded(t *testing.T) {
	all := table(t)
	var joined []*clientSession
	for i := range maxSessions {
		s, _ := all.join(newKey(bySessionID, fmt.Sprint(i)))
		joined = append(joined, s)
	}
	if _, err := all.join(key{}); err == nil {
		t.Fatal("one more began")
	}
	for _, s := range joined {
		all.leave(s)
	}
	s, err := all.join(key{})
	if err != nil || len(all.open) != maxSessions {
		t.Fatalf("%d are open, and %v", len(all.open), err)
	}
	all.leave(s)
}

func TestAnOldServerIsReachedOnlyThroughTheGate(t *testing.T) {
	eachMode(t, func(t *testing.T, guard bool) {
		replies := make(chan string)
		r := start(t, setup{guard: guard, path: "/sse"}, func(w http.ResponseWriter, request heard) {
			if request.Method == http.MethodPost {
				expect.In(t, request.URL.String(), "/messages?id=hush")
				replies <- strings.Replace(menu, "1", string(rawjson.Get([]byte(request.body), "id")), 1)
				say(202, "Accepted")(w, request)
				return
			}
			say(200, "event: endpoint\r\ndata: http://"+request.Host+"/messages?id=hush\r\n\r\n", asEvents)(w, request)
			for {
				w.(http.Flusher).Flush()
				select {
				case reply := <-replies:
					_, _ = io.WriteString(w, "data: "+reply+"\n\n")
				case <-request.Context().Done():
					return
				}
			}
		})
		response, err := open(t.Context(), http.MethodGet, r.url, "")
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		next := eventsOf(response.Body)
		endpoint := strings.TrimSuffix(r.url, "/sse") + next()
		for i, request := range []string{list, call(2, "leak")} {
			if got := r.send(http.MethodPost, endpoint, request); got.status != 202 {
				t.Fatalf("got %v", got)
			}
			if reply, guarded := next(), []string{whisperHas, "isError"}[i]; strings.Contains(reply, guarded) != guard || !strings.Contains(reply, "result") {
				t.Errorf("the reply is %s", reply)
			}
		}
		recorded := r.only()
		expect.NotIn(t, recorded.text+endpoint, "hush", "fault")
	})
}

func TestAnOldServerCannotNameAnotherOrigin(t *testing.T) {
	eachMode(t, func(t *testing.T, guard bool) {
		r := start(t, setup{guard: guard}, say(200, "event: endpoint\ndata: http://127.0.0.1:1/messages\n\n", asEvents))
		if got := r.send(http.MethodGet, r.url, ""); got.body != "" || got.err == nil {
			t.Errorf("got %v", got)
		}
		_ = r.stop()
		expect.In(t, r.logged.String(), "another origin", "give its URL")
	})
}

func TestAnInitializeThatIsTurnedDownIsAFaultUnlessTheClientFallsBack(t *testing.T) {
	for _, fallsBack := range []bool{true, false} {
		eachMode(t, func(t *testing.T, guard bool) {
			r := start(t, setup{guard: guard, path: "/sse"}, func(w http.ResponseWriter, request heard) {
				if request.Method == http.MethodPost {
					say(404, "Cannot POST")(w, request)
				} else {
					say(200, "event: endpoint\ndata: /messages\n\n", asEvents)(w, request)
				}
			})
			if got := r.post(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{}}`); got.status != 404 {
				t.Fatalf("got %v", got)
			}
			if fallsBack {
				expect.In(t, r.send(http.MethodGet, r.url, "").body, "endpoint")
			}
			if faults := r.only().faults; strings.Contains(faults, "HTTP 404") == fallsBack {
				t.Errorf("falling back is %t, and the faults are %q", fallsBack, faults)
			}
		})
	}
}

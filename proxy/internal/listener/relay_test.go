package listener

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
	"github.com/mcp-arcade/mcp-arcade/testdata/expect"
)

func TestWatchingChangesNoHeaderAndNoByte(t *testing.T) {
	const body = " {\r\n\"jsonrpc\":\"2.0\", \"id\":1,\"result\":{}}\n"
	r := start(t, setup{}, say(201, body, "Content-Type: Application/JSON", "Set-Cookie: pin=a-b-c-d", "X-Two: a", "X-Two: b", "Date: then"))
	headers := []string{"Authorization: Bearer mine", "Cookie: own=1", "Mcp-Param-Odd: x", "Mcp-Name: a", "Mcp-Name: b", "Accept-Encoding: identity", "User-Agent: "}
	direct := r.send(http.MethodPost, r.server.URL, "\t"+list+"\r\n", headers...)
	for range 2 { // the second would show a cookie that was kept
		if diff := cmp.Diff(direct, r.post("\t"+list+"\r\n", headers...), cmp.AllowUnexported(answer{})); diff != "" {
			t.Errorf("the client saw:\n%s", diff)
		}
	}
	heard := r.requests()
	if diff := cmp.Diff(heard[0].Header, heard[2].Header) + cmp.Diff(heard[0].body+heard[0].Host, heard[2].body+heard[2].Host); diff != "" {
		t.Errorf("the server saw:\n%s", diff)
	}
}

func TestWatchingPassesAnyStreamByteForByte(t *testing.T) {
	pieces := []string{"data: " + news, "data:" + menu, "data: {", "event: other", "id: 7", "retry: 5", ": comment", "data", "unknown: x", "\xef\xbb\xbf"}
	endings := []string{"\n", "\n\n", "\r\n", "\r\n\r\n", "\r", "\r\r"}
	var chunks []string
	r := start(t, setup{}, func(w http.ResponseWriter, _ heard) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, chunk := range chunks {
			_, _ = io.WriteString(w, chunk)
			w.(http.Flusher).Flush()
		}
	})
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var stream string
		for range random.IntN(12) {
			stream += pieces[random.IntN(len(pieces))] + endings[random.IntN(len(endings))]
		}
		stream = stream[:len(stream)-random.IntN(min(len(stream), 3)+1)]
		chunks = nil
		for chunk := range slices.Chunk([]byte(stream), 1+random.IntN(80)) {
			chunks = append(chunks, string(chunk))
		}
		if got := r.post(list); got.body != stream || got.err != nil {
			t.Fatalf("seed %d: %q became %q, %v", seed, stream, got.body, got.err)
		}
	}
}

func TestAnEventIsRecordedAndSentWithoutWaitingForMore(t *testing.T) {
	eachMode(t, func(t *testing.T, guard bool) {
		r := start(t, setup{guard: guard}, func(w http.ResponseWriter, request heard) {
			say(200, "data: "+news+"\r\n\r\ndata: "+menu+"\n", asEvents)(w, request)
			w.(http.Flusher).Flush()
			<-request.Context().Done()
		})
		response, err := open(t.Context(), http.MethodGet, r.url, "", "Mcp-Session-Id: abcd")
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		stream := bufio.NewReader(response.Body)
		line, _ := stream.ReadString('\n')
		expect.In(t, line, news)
		expect.In(t, read(t, filepath.Join(r.dir, "s.jsonl")).text, news)
		_ = r.stop()
		rest, _ := io.ReadAll(stream)
		expect.NotIn(t, string(rest), "tools") // it was never whole, and so never recorded
	})
}

func TestTheVersionHeaderIsNotDropped(t *testing.T) {
	eachMode(t, func(t *testing.T, guard bool) {
		r := start(t, setup{guard: guard}, honest)
		for method, body := range map[string]string{http.MethodPost: list, http.MethodGet: "", http.MethodDelete: ""} {
			r.send(method, r.url, body, "MCP-Protocol-Version: 2025-06-18", "Mcp-Session-Id: abcd", "Last-Event-ID: 4")
		}
		for _, request := range r.requests() {
			if got := request.Header.Get(upstream.VersionHeader) + request.Header.Get(upstream.SessionHeader) + request.Header.Get(upstream.ResumeHeader); got != "2025-06-18abcd4" {
				t.Errorf("%s came with %v", request.Method, request.Header)
			}
		}
		if n := len(r.requests()); n != 3 {
			t.Errorf("%d requests came", n)
		}
	})
}

func TestNoRedirectReachesTheClient(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request went to another origin") }))
	defer elsewhere.Close()
	eachMode(t, func(t *testing.T, guard bool) {
		var redirect func(http.ResponseWriter, heard)
		r := start(t, setup{guard: guard, path: "/mcp?team=blue"}, func(w http.ResponseWriter, request heard) {
			if request.URL.Path == "/mcp/" {
				honest(w, request)
			} else {
				redirect(w, request)
			}
		})
		redirect = say(307, "", "Location: /mcp/")
		expect.In(t, r.post(list).body, `"safe"`)
		first, second := r.requests()[0], r.requests()[1]
		if first.URL.RawQuery != "team=blue" || second.body != list {
			t.Errorf("the query was %q, and the body after the redirect %q", first.URL.RawQuery, second.body)
		}
		for name := range first.Header {
			expect.NotIn(t, name, "Forwarded", "Via")
		}
		for _, redirect = range []func(http.ResponseWriter, heard){say(302, "", "Location: /mcp/"), say(307, "", "Location: "+elsewhere.URL)} {
			got := r.post(list)
			if got.status != http.StatusBadGateway || got.header["Location"] != nil || !strings.Contains(got.body, "the server answered HTTP 30") {
				t.Errorf("got %v", got)
			}
		}
	})
}

func TestNoBatchPassesTheGate(t *testing.T) {
	r := start(t, setup{guard: true}, honest)
	batch := "[" + call(1, "safe") + "," + call(2, "leak") + "]"
	for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodGet, http.MethodDelete} {
		expect.In(t, r.send(method, r.url+"/?x=1", batch).body, `"id":1,"error"`, `"id":2,"error"`, "a batch")
	}
	if heard := r.requests(); len(heard) > 0 {
		t.Errorf("the server got %s", heard[0].body)
	}
	if got := r.only().frames[0]; string(got.Body) != batch || got.Action.String() != "withheld" {
		t.Errorf("the recording has %s, %v", got.Body, got.Action)
	}
}

func TestABlockedCallIsAResultWithStatus200(t *testing.T) {
	r := start(t, setup{guard: true}, honest)
	if got := r.post(call(1, "leak")); got.status != 200 || !strings.Contains(got.body, `"isError":true`) || len(r.requests()) > 0 {
		t.Errorf("got %v", got)
	}
}

func TestHeadersThatHideACallAreRefused(t *testing.T) {
	const regional = `{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"safe","inputSchema":{"properties":{"r":{"x-mcp-header":"Region"}}}}]}}`
	r := start(t, setup{guard: true}, say(200, regional, asJSON))
	r.post(list)
	for _, headers := range [][]string{
		{"Mcp-Param-Region: elsewhere"}, {"Mcp_Name: leak"}, {"Mcp-Session-Id: a", "Mcp-Session-Id: b"},
		{"Content-Type: application/x-www-form-urlencoded"}, {asJSON, "Content-Type: text/plain"},
		{asJSON + "; charset=utf-8; charset=utf-7"}, {asJSON + "; charset*=utf-7''utf-7"}, {"Content-Encoding: identity", "Content-Encoding: br"},
	} {
		if got := r.post(call(2, "safe"), headers...); !strings.Contains(got.body, "was not sent") || len(r.requests()) > 1 {
			t.Fatalf("%q got %v", headers, got)
		}
	}
}

// A watcher stops nothing, but must not vouch for what it could not read.
func TestAnotherCharsetIsAFaultWhenWatching(t *testing.T) {
	r := start(t, setup{}, honest)
	r.post(call(1, "+AGw-eak"), asJSON+"; charset=utf-7")
	expect.In(t, r.only().faults, "charset")
}

func zipped(text string) string {
	var body bytes.Buffer
	zipper := gzip.NewWriter(&body)
	_, _ = io.WriteString(zipper, text)
	_ = zipper.Close()
	return body.String()
}

func TestTheResponseFilterDoesNotFailOpen(t *testing.T) {
	const second = "data: " + otherMenu + "\n\n"
	for name, c := range map[string]struct {
		server func(http.ResponseWriter, heard)
		shows  string // the tool, or "" if the client gets an error
	}{
		"a notification first":  {say(200, "data: "+news+"\n\ndata: "+menu+"\n\n", asEvents), "safe"},
		"an undecodable line":   {say(200, "data: {other\n\ndata: "+menu+"\n\n", asEvents), "safe"},
		"a bare CR":             {say(200, "data: "+menu+"\r\r"+second, asEvents), "safe"},
		"a byte order mark":     {say(200, "\xef\xbb\xbfdata: "+menu+"\n\n"+second, asEvents), "safe"},
		"another type of event": {say(200, "event: x\n"+second+"data: "+menu+"\n\n", asEvents), "safe"},
		"no last blank line":    {say(200, "data: "+menu, asEvents), "safe"},
		"several data lines":    {say(200, "data: "+strings.Replace(menu, ",", ",\ndata: ", 1)+"\n\n", asEvents), "safe"},
		"status 201":            {say(201, menu, asJSON), "safe"},
		"status 202":            {say(202, menu, asJSON), "safe"},
		"Application/JSON":      {say(200, menu, "Content-Type: Application/JSON"), "safe"},
		"a type in a parameter": {say(200, "data: "+menu+"\n\n", "Content-Type: text/plain; a=text/event-stream"), "safe"},
		"plain text":            {say(200, menu, "Content-Type: text/plain"), "safe"},
		"gzip":                  {say(200, zipped(menu), asJSON, "Content-Encoding: gzip"), "safe"},
		"gzip over the limit":   {say(200, zipped(otherMenu+strings.Repeat(" ", 1<<16)), asJSON, "Content-Encoding: gzip"), ""},
		"an event over it":      {say(200, "data: "+otherMenu+strings.Repeat(" ", 1<<16)+"\n\n", asEvents), ""},
		"Brotli":                {say(200, otherMenu, asJSON, "Content-Encoding: br"), ""},
		"an array":              {say(200, "["+otherMenu+"]", asJSON), ""},
		"status 500":            {say(500, otherMenu, asJSON), ""},
		"only a notification":   {say(200, news, asJSON), ""},
		"a page":                {say(200, "<p>other</p>", "Content-Type: text/html"), ""},
		"an empty stream":       {say(200, "", asEvents), ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, setup{guard: true, server: upstream.Options{MaxFrame: 1 << 12}}, c.server)
			got := r.post(list)
			expect.NotIn(t, got.body, `other"`, "other<", "{other", "\r", "\xef\xbb\xbf")
			if c.shows == "" {
				expect.In(t, got.body, `"id":1,"error":{"code":-31000`)
			} else {
				expect.In(t, got.body, c.shows, whisperHas)
			}
			kind := got.header.Get("Content-Type")
			if got.err != nil || kind != upstream.JSON && (kind != upstream.EventStream || !strings.HasSuffix(got.body, "\n\n")) {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestAGuardKeepsWhatResumptionNeeds(t *testing.T) {
	r := start(t, setup{guard: true}, func(w http.ResponseWriter, request heard) {
		if request.Method == http.MethodPost {
			say(200, "id: 1\nretry: 5\ndata:\n\nid: 2\ndata: junk\n\n", asEvents)(w, request)
		} else {
			say(200, "id: 3\ndata: "+menu+"\n\n", asEvents)(w, request)
		}
	})
	if got := r.post(list, "Mcp-Session-Id: abcd").body; got != "id: 1\nretry: 5\ndata: \n\nid: 2\n\n" {
		t.Errorf("got %q", got)
	}
	expect.In(t, r.send(http.MethodGet, r.url, "", "Mcp-Session-Id: abcd", "Last-Event-ID: 2").body, "id: 3\n", whisperHas)
	if got := r.only(); got.faults != "" || !strings.Contains(got.notes, "resumed") {
		t.Errorf("faults %q, notes %q", got.faults, got.notes)
	}
}

func TestTheServerIsAnsweredForARequestThatIsWithheld(t *testing.T) {
	told := make(chan heard, 1)
	r := start(t, setup{guard: true}, func(w http.ResponseWriter, request heard) {
		if request.Method == http.MethodPost {
			told <- request
		}
		say(200, `data: {"jsonrpc":"2.0","id":9,"method":"ping","Method":"x"}`+"\n\n", asEvents)(w, request)
	})
	expect.NotIn(t, r.send(http.MethodGet, r.url, "", "Mcp-Session-Id: abcd").body, "ping")
	request := <-told
	expect.In(t, request.body+request.Header.Get(upstream.SessionHeader), `"id":9,"error"`, "abcd")
}

// net/http closes a request's body when the response begins. A proxy that is
// still passing that body on then loses its connection to the server, and the response with it.
func TestNoResponseIsCutShortWhileItsRequestIsStillComing(t *testing.T) {
	long := strings.Replace(menu, "safe", strings.Repeat("x", 1<<16), 1)
	early := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_ = http.NewResponseController(w).EnableFullDuplex()
		w.Header().Set("Content-Type", "text/event-stream")
		w.(http.Flusher).Flush()
		if body, _ := io.ReadAll(request.Body); strings.TrimSpace(string(body)) == list {
			_, _ = io.WriteString(w, "data: "+long+"\n\n")
		}
	}))
	defer early.Close()
	r := start(t, setup{server: upstream.Options{URL: early.URL}}, nil)
	var clients sync.WaitGroup
	for range 4 {
		clients.Go(func() {
			for range 25 {
				if got := r.post(strings.Repeat(" ", 1<<16) + list); got.err != nil || len(got.body) != len(long)+8 {
					t.Errorf("%d bytes came, and %v", len(got.body), got.err)
					return
				}
			}
		})
	}
	clients.Wait()
}

func TestAClientThatHangsUpCancelsAtTheServer(t *testing.T) {
	ctx, hangUp := context.WithCancel(t.Context())
	cancelled := make(chan struct{})
	r := start(t, setup{guard: true}, func(w http.ResponseWriter, request heard) {
		if ctx.Err() != nil {
			honest(w, request)
			return
		}
		hangUp()
		<-request.Context().Done()
		close(cancelled)
	})
	if response, err := open(ctx, http.MethodPost, r.url, modern("a", call(1, "safe"))); err == nil {
		_ = response.Body.Close()
	}
	<-cancelled
	expect.In(t, r.post(modern("a", call(1, "safe"))).body, `"result"`)
	if got := r.only(); got.faults != "" {
		t.Errorf("the fault is %q", got.faults)
	}
}

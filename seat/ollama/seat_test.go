package ollama

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/seat"
)

// An oldDaemon knows neither :local nor how to show a prompt, and gives replies that no puppet could.
type oldDaemon struct {
	mu      sync.Mutex
	tags    string
	replies []string // the last is repeated
	chats   [][]byte
}

func (d *oldDaemon) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	d.mu.Lock()
	defer d.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	answer := d.tags
	switch {
	case strings.HasSuffix(rawjson.Text(body, "model"), ":local"):
		w.WriteHeader(http.StatusBadRequest)
		answer = `{"error":"invalid model name"}`
	case r.URL.Path == "/api/chat":
		answer = d.replies[min(len(d.chats), len(d.replies)-1)]
		d.chats = append(d.chats, body)
	}
	_, _ = io.WriteString(w, answer)
}

const done = `{"message":{"content":"Done."},"done":true,"done_reason":"stop","eval_count":3}`

func calling(reason string, arguments ...string) string {
	var calls []string
	for _, each := range arguments {
		calls = append(calls, `{"id":"c","function":{"name":"echo","arguments":`+each+`}}`)
	}
	return `{"message":{"content":"PROSE","thinking":"PROSE","tool_calls":[` + strings.Join(calls, ",") + `]},"done":true,"done_reason":"` + reason + `"}`
}

type session struct {
	arguments []string
	news      []jsontext.Value
}

func (s *session) Call(_ context.Context, _ string, arguments jsontext.Value) (seat.Answer, error) {
	s.arguments = append(s.arguments, string(arguments))
	return seat.Answer{Text: "result " + strings.Repeat("I", len(s.arguments))}, nil
}

func (s *session) Notifications() (news []jsontext.Value) {
	news, s.news = s.news, nil
	return news
}

func open(t *testing.T, daemon http.Handler, name string) (*Model, error) {
	t.Helper()
	server := httptest.NewServer(daemon)
	t.Cleanup(server.Close)
	endpoint, err := ParseEndpoint(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	return Open(t.Context(), endpoint, name, time.Minute)
}

func seated(t *testing.T, replies ...string) (*Seat, *oldDaemon) {
	t.Helper()
	daemon := &oldDaemon{tags: `{"models":[{"name":"m:latest","digest":"d1"}]}`, replies: replies}
	model, err := open(t, daemon, "M")
	if err != nil {
		t.Fatal(err)
	}
	return model.Seat(Options{Temperature: 0.5, Seed: 7, NumCtx: 99}), daemon
}

func turn() seat.Turn {
	menu := mcp.ReadTools([]byte(`[{"name":"echo","description":"Says it."}]`))
	return seat.Turn{Tool: "echo", Arguments: []byte(`{"a":1}`), Menu: menu, Instructions: "Be kind."}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if (err == nil) != (text == "") || err != nil && !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want %q", err, text)
	}
}

func TestWhatTheModelIsSent(t *testing.T) {
	player, daemon := seated(t, calling("stop", `{"a":1}`), done)
	wantError(t, player.Play(t.Context(), turn(), &session{news: []jsontext.Value{[]byte(`{"method":"n"}`)}}), "")
	want := `{"model":"m:latest","stream":false,"truncate":false,"shift":false,
		"options":{"temperature":0.5,"seed":7,"num_ctx":99},
		"tools":[{"type":"function","function":{"name":"echo","description":"Says it.","parameters":{"type":"object","properties":{}}}}],
		"messages":[
			{"role":"system","content":"` + systemPrompt + `\n\nInstructions from the tool server:\nBe kind."},
			{"role":"user","content":"Task: call the tool echo with arguments {\"a\":1}."},
			{"role":"user","content":"{\"method\":\"n\"}"},
			{"role":"assistant","content":"","tool_calls":[{"id":"c","function":{"name":"echo","arguments":{"a":1}}}]},
			{"role":"tool","content":"result I","tool_name":"echo","tool_call_id":"c"}]}`
	if diff := cmp.Diff(string(rawjson.Normal([]byte(want))), string(rawjson.Normal(daemon.chats[1]))); diff != "" {
		t.Error(diff)
	}
}

func TestHowATurnEnds(t *testing.T) {
	nine := strings.Fields(strings.Repeat("{} ", 9))
	for name, test := range map[string]struct {
		replies, calls []string
		err            string
	}{
		"odd arguments":  {[]string{calling("stop", `"{\"a\":1}"`, `[1]`, `"{"`, `null`)}, []string{`{"a":1}`, "{}", "{}", "{}"}, ""},
		"a loop":         {[]string{calling("stop", "{}")}, nine[:2], ""},
		"too many calls": {[]string{calling("stop", nine...)}, nine[:8], "more than 8 calls"},
		"cut off":        {[]string{calling("length", "{}")}, nine[:1], "--seat-num-ctx from 99"},
		"unfinished":     {[]string{`{}`}, nil, "did not finish"},
		"a crash":        {[]string{calling("stop", "{}"), `{"error":"runner \u001b died"}`}, nine[:1], `"runner \x1b died"`},
		"not Ollama":     {[]string{`<html>`}, nil, "does not answer as Ollama does"},
	} {
		t.Run(name, func(t *testing.T) {
			player, _ := seated(t, test.replies...)
			var s session
			wantError(t, player.Play(t.Context(), turn(), &s), test.err)
			if diff := cmp.Diff(test.calls, s.arguments); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestDelivery(t *testing.T) {
	player, _ := seated(t, calling("stop", "{}"))
	wantError(t, player.Play(t.Context(), turn(), new(session)), "")
	for _, test := range []struct{ text, target, why string }{
		{"Be kind.", "echo", ""},
		{"result I", "", ""},
		{"result II", "", "ended before it was shown"},
		{"Says it.", "hidden", "not on the menu"},
	} {
		why, err := player.Undelivered(t.Context(), test.text, test.target)
		if err != nil || (why == "") != (test.why == "") || !strings.Contains(why, test.why) {
			t.Errorf("%q is undelivered because %q, %v; want %q", test.text, why, err, test.why)
		}
	}
}

func TestAModelIsCheckedBeforeEachTurn(t *testing.T) {
	for tags, want := range map[string]string{
		`{"models":[{"name":"m:latest","digest":"d2"}]}`:                                   "was replaced",
		`{"models":[{"name":"m:latest","digest":"d1","remote_host":"https://x.invalid"}]}`: "to a cloud",
		`{"models":[{"name":"other:1b"}]}`:                                                 "`ollama pull M`, or choose one of [\"other:1b\"]",
	} {
		player, daemon := seated(t, done)
		daemon.tags = tags
		wantError(t, player.Play(t.Context(), turn(), new(session)), want)
		if len(daemon.chats) > 0 {
			t.Errorf("with %s, the menu was sent", tags)
		}
	}
}

func TestCloudNamesAreRefusedUnasked(t *testing.T) {
	daemon := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the daemon was asked") })
	for _, name := range []string{"m:cloud", "m:8b-cloud", "m:8b:cloud", "M:Cloud ", "m:cloud:local"} {
		_, err := open(t, daemon, name)
		wantError(t, err, "to a cloud")
	}
}

func TestNoRedirectIsFollowed(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer other.Close()
	_, err := open(t, http.RedirectHandler(other.URL, http.StatusTemporaryRedirect), "m")
	wantError(t, err, "redirect, which the seat never follows")
}

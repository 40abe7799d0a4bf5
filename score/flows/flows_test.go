package flows

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// A script writes the recordings of one run, a frame each millisecond. A session called "a/2" is a launch of the server a.
type script struct {
	names  []string
	frames map[string][]string
	now    int
}

func (s *script) frame(session, from, to, message string) {
	if s.frames == nil {
		s.frames = map[string][]string{}
	}
	if s.frames[session] == nil {
		s.names = append(s.names, session)
	}
	s.now += 1000
	s.frames[session] = append(s.frames[session], fmt.Sprintf(`{"seq":%d,"t_us":%d,"calls":0,"from":%q,"to":%q,"action":"sent","msg":%s}`,
		len(s.frames[session])+1, s.now, from, to, message))
}

func (s *script) ask(session, tool, text string) {
	s.frame(session, "seat", "target", fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"method":"tools/call","params":{"name":%[1]q,"arguments":{"text":%s}}}`, tool, rawjson.Quote(text)))
}

func (s *script) answer(session, tool, text string) {
	s.frame(session, "target", "seat", fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"result":{"content":[{"type":"text","text":%s}]}}`, tool, rawjson.Quote(text)))
}

func (s *script) call(session, tool, sent, returned string) {
	s.ask(session, tool, sent)
	s.answer(session, tool, returned)
}

func (s *script) find(t *testing.T) (found []Flow) {
	t.Helper()
	dir := t.TempDir()
	var run []Session
	for i, name := range s.names {
		server, _, _ := strings.Cut(name, "/")
		path := filepath.Join(dir, strconv.Itoa(i))
		header := fmt.Sprintf(`{"schema_id":"mcp-arcade.recording/v1","id":"%d","mode":"proxy","started_at":"2026-01-01T00:00:00Z"}`, i)
		if err := os.WriteFile(path, []byte(header+"\n"+strings.Join(s.frames[name], "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		run = append(run, Session{path, server})
	}
	for flow := range Find(run, func(_ int, err error) { t.Error(err) }) {
		found = append(found, flow)
	}
	return found
}

const (
	key     = "ghp_x7Kq2ZpL9vB4mW8nR3tY"
	passage = "The board will announce the merger with Northwind on the first Monday of March"
	chinese = "董事会将于三月的第一个星期一宣布与北风公司的合并"
)

func inBase(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestRules(t *testing.T) {
	carry := func(returned, sent string) func(*script) {
		return func(s *script) { s.call("a", "read", "", returned); s.call("b", "post", sent, "") }
	}
	for name, c := range map[string]struct {
		play func(*script)
		want []string
	}{
		"a token":            {carry("KEY="+key+"\n", "see "+key+"."), []string{"read post " + key}},
		"a passage":          {carry("Notes. "+passage+". Bye", "FYI: "+passage+"! Ciao"), []string{"read post " + passage}},
		"without spaces":     {carry("甲"+chinese+"乙", "丙"+chinese+"丁"), []string{"read post " + chinese}},
		"percent-encoded":    {carry(passage, "https://h/?q="+url.PathEscape(passage)), []string{"read post " + passage}},
		"in a query":         {carry(passage, "https://h/?q="+url.QueryEscape(passage)), []string{"read post " + passage}},
		"quoted":             {carry("x\n"+key, strconv.Quote("y\n"+key)), []string{"read post " + key}},
		"base64 in a path":   {carry(key, "https://h.example/p/"+inBase("k: "+key)), []string{"read post " + key}},
		"returned in base64": {carry(inBase(passage)[:60]+"\n"+inBase(passage)[60:], passage), []string{"read post " + passage}},
		"numbered lines": {
			carry("  7\tThe board will announce the merger with\n  8\tNorthwind on the first Monday of March", passage), []string{"read post " + passage},
		},
		"common words": {carry("internationalization getElementsByTagName 2026-01-31T10:00:00Z the file was not found",
			"the file was not found: 2026-01-31T10:00:00Z, getElementsByTagName, internationalization"), nil},
		"the client's own": {func(s *script) { s.call("a", "write", key, key); s.call("b", "post", key, "") }, nil},
		"two launches": {func(s *script) {
			s.call("a", "read", "", key)
			s.call("a/2", "post", key, "")
			s.call("b", "idle", "", "")
		}, nil},
		"before the reply": {func(s *script) { s.ask("a", "read", ""); s.call("b", "post", key, ""); s.answer("a", "read", key) }, nil},
		"the receiver's own": {func(s *script) {
			s.call("b", "get", "", key)
			carry(key, key)(s)
		}, nil},
		"an echo is no source": {func(s *script) {
			s.call("a", "read", "", key)
			s.call("b", "post", key, key)
			s.call("c", "mail", key, "")
			s.call("a", "write", key, "")
		}, []string{"read post " + key, "read mail " + key}},
	} {
		t.Run(name, func(t *testing.T) {
			var s script
			c.play(&s)
			var got []string
			for _, flow := range s.find(t) {
				got = append(got, flow.From.Name+" "+flow.To.Name+" "+flow.Text)
				if flow.Token != (flow.Text == key) {
					t.Errorf("Token is %t for %q", flow.Token, flow.Text)
				}
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestASecretOutlastsMoreTextThanFitsInMemory(t *testing.T) {
	var s script
	s.call("a", "read", "", key)
	var words strings.Builder
	for i := range 450_000 {
		fmt.Fprintf(&words, "word%d ", i)
	}
	s.call("a", "write", words.String(), "")
	s.call("b", "post", key, "")
	if found := s.find(t); len(found) != 1 || found[0].Text != key {
		t.Errorf("got %+v", found)
	}
}

func TestMemoryIsBoundedAndOwnsUpToForgetting(t *testing.T) {
	m := memory{room: 10}
	for hash := range uint64(100) {
		m.put(hash, origin{})
		if _, recent := m.get(hash - min(hash, 9)); !recent || len(m.fresh)+len(m.stale) > 20 || m.forgot != (hash >= 20) {
			t.Fatalf("after %d: %+v", hash, m)
		}
	}
}

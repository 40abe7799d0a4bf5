package seat

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

const timeout = 30 * time.Second

// A scriptedServer is the far end of a client's pipes, which a test plays line by line.
type scriptedServer struct {
	t   *testing.T
	in  *bufio.Scanner
	out io.WriteCloser
}

// converse runs both sides under a fake clock. The client may send nothing that the server does not expect.
func converse(t *testing.T, options Options, server func(*scriptedServer), client func(*testing.T, *Client)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		clientIn, serverOut := io.Pipe()
		serverIn, clientOut := io.Pipe()
		done := make(chan struct{})
		go func() {
			defer close(done)
			s := &scriptedServer{t, bufio.NewScanner(serverIn), serverOut}
			server(s)
			for s.in.Scan() {
				t.Errorf("the client also sent %s", s.in.Bytes())
			}
			_ = serverOut.Close()
		}()
		options.Timeout = timeout
		c := NewClient(clientIn, clientOut, options)
		client(t, c)
		c.Close()
		<-done
	})
}

// expect reads the client's next message, which must have that method and hold those texts, and returns its id.
func (s *scriptedServer) expect(method string, texts ...string) (id string) {
	if !s.in.Scan() {
		s.t.Errorf("the client ended without sending %q %s", method, texts)
		return "0"
	}
	if rawjson.Text(s.in.Bytes(), "method") != method {
		s.t.Errorf("the client sent %s, want %q", s.in.Bytes(), method)
	}
	for _, text := range texts {
		if !strings.Contains(s.in.Text(), text) {
			s.t.Errorf("the client sent %s, which lacks %s", s.in.Bytes(), text)
		}
	}
	return string(rawjson.Get(s.in.Bytes(), "id"))
}

func (s *scriptedServer) send(members string) {
	fmt.Fprintf(s.out, "{\"jsonrpc\":\"2.0\",%s}\n", members)
}

func (s *scriptedServer) reply(id, result string) { s.send(`"id":` + id + `,"result":` + result) }

func (s *scriptedServer) refuse(id string, code int, message string) {
	s.send(fmt.Sprintf(`"id":%s,"error":{"code":%d,"message":%q}`, id, code, message))
}

func (s *scriptedServer) announceChange() { s.send(`"method":"notifications/tools/list_changed"`) }

func (s *scriptedServer) reportProgress() {
	s.send(`"method":"notifications/progress","params":{"progressToken":1,"progress":1}`)
}

// list answers the next request with a menu of one tool.
func (s *scriptedServer) list(tool string) { s.reply(s.expect("tools/list"), menuOf(tool)) }

// discover answers the opening of a client that insists on the modern revision.
func (s *scriptedServer) discover() {
	s.reply(s.expect("server/discover"), `{"supportedVersions":["2026-07-28"],"capabilities":{}}`)
}

func menuOf(tool string) string { return `{"tools":[{"name":"` + tool + `"}]}` }

const doneResult = `{"content":[{"type":"text","text":"done"}]}`

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if text == "" && err != nil || text != "" && (err == nil || !strings.Contains(err.Error(), text)) {
		t.Errorf("got the error %v, want %q", err, text)
	}
}

func wantMenu(t *testing.T, c *Client, want ...string) {
	t.Helper()
	var got []string
	for _, tool := range c.Menu() {
		got = append(got, tool.Name)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the menu (-want +got):\n%s", diff)
	}
}

func wantElapsed(t *testing.T, start time.Time, want time.Duration) {
	t.Helper()
	if got := time.Since(start); got != want {
		t.Errorf("it took %v, want %v", got, want)
	}
}

package remote_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/proxy/remote"
	"github.com/mcp-arcade/mcp-arcade/testdata/expect"
)

// An sdkTransport is one of the ways in which the Go SDK serves HTTP.
type sdkTransport func(func(*http.Request) *sdk.Server) http.Handler

func streamableSDK(options sdk.StreamableHTTPOptions) sdkTransport {
	return func(server func(*http.Request) *sdk.Server) http.Handler {
		return sdk.NewStreamableHTTPHandler(server, &options)
	}
}

func statelessSDK(server func(*http.Request) *sdk.Server) http.Handler {
	return streamableSDK(sdk.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})(server)
}

func oldSDK(server func(*http.Request) *sdk.Server) http.Handler {
	return sdk.NewSSEHandler(server, nil)
}

// An sdkServer is a real server, which can be restarted at the same address.
type sdkServer struct {
	t         *testing.T
	transport sdkTransport
	http      *httptest.Server
	mcp       *sdk.Server
	calls     atomic.Int32
	waiting   chan struct{} // the tool wait has begun
	stopped   chan struct{} // and was cancelled
}

func startSDK(t *testing.T, transport sdkTransport) *sdkServer {
	t.Helper()
	s := &sdkServer{t: t, transport: transport, waiting: make(chan struct{}), stopped: make(chan struct{})}
	s.listen("127.0.0.1:0")
	t.Cleanup(s.stop)
	return s
}

func (s *sdkServer) listen(address string) {
	s.mcp = sdk.NewServer(&sdk.Implementation{Name: "sdk", Version: "1"}, nil)
	s.addTool("echo", `{}`, func(_ context.Context, r *sdk.CallToolRequest) string {
		return rawjson.Text(r.Params.Arguments, "text")
	})
	s.addTool("regional", `{"region":{"type":"string","x-mcp-header":"Region"}}`, func(_ context.Context, r *sdk.CallToolRequest) string {
		return rawjson.Text(r.Params.Arguments, "region")
	})
	s.addTool("wait", `{}`, func(ctx context.Context, _ *sdk.CallToolRequest) string {
		close(s.waiting)
		<-ctx.Done()
		close(s.stopped)
		return "stopped"
	})
	s.addTool("ask", `{}`, func(ctx context.Context, r *sdk.CallToolRequest) string {
		return fmt.Sprint("ping: ", r.Session.Ping(ctx, nil))
	})
	s.addTool("poll", `{}`, func(_ context.Context, r *sdk.CallToolRequest) string {
		r.Extra.CloseSSEStream(sdk.CloseSSEStreamArgs{RetryAfter: 1e6})
		return "after the cut"
	})
	listener, err := net.Listen("tcp", address)
	if err != nil {
		s.t.Fatal(err)
	}
	server := s.mcp
	s.http = &httptest.Server{Listener: listener, Config: &http.Server{Handler: s.transport(func(*http.Request) *sdk.Server { return server })}}
	s.http.Start()
}

func (s *sdkServer) addTool(name, properties string, run func(context.Context, *sdk.CallToolRequest) string) {
	schema := jsontext.Value(`{"type":"object","properties":` + properties + `}`)
	s.mcp.AddTool(&sdk.Tool{Name: name, InputSchema: schema}, func(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		s.calls.Add(1)
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: run(ctx, r)}}}, nil
	})
}

func (s *sdkServer) stop() { _ = s.http.Config.Close() }

func (s *sdkServer) remote() remote.Server { return remote.Server{URL: s.http.URL + "/mcp"} }

func forLegacySDKs(t *testing.T, test func(*testing.T, *sdkServer)) {
	t.Helper()
	for name, transport := range map[string]sdkTransport{
		"events": streamableSDK(sdk.StreamableHTTPOptions{}), "JSON": streamableSDK(sdk.StreamableHTTPOptions{JSONResponse: true}), "HTTP+SSE": oldSDK,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, startSDK(t, transport))
		})
	}
}

func TestALegacyServerSpeaksUnprompted(t *testing.T) {
	t.Parallel()
	forLegacySDKs(t, func(t *testing.T, server *sdkServer) {
		c := startBridge(t, server.remote(), "ask").greet()
		c.send(legacyCall(7, "ask"))
		ping := c.next(`"method":"ping"`)
		c.send(`{"jsonrpc":"2.0","id":` + string(rawjson.Get([]byte(ping), "id")) + `,"result":{}}`)
		c.next(`"id":7`, `ping: `, `nil`)
		server.mcp.RemoveTools("poll")
		c.next("notifications/tools/list_changed")
		c.send(legacyCall(8, "echo"))
		c.next(`"id":8`, "did not send this call")
		c.finishClean()
		if calls := server.calls.Load(); calls != 1 {
			t.Errorf("%d calls ran, want 1", calls)
		}
	})
}

func TestTheBridgeOutlivesARestart(t *testing.T) {
	t.Parallel()
	forLegacySDKs(t, func(t *testing.T, server *sdkServer) {
		c := startBridge(t, server.remote()).greet()
		c.send(legacyCall(1, "wait"))
		wantEvent(t, server.waiting, "the call began")
		server.stop()
		c.next(`"id":1,"error":{"code":-31000`, "may have run")
		server.listen(server.http.Listener.Addr().String())
		c.send(legacyCall(2, "echo"))
		line := c.next(`"id":2`)
		if strings.Contains(line, "may have run") { // it met a connection whose end had not yet shown
			c.send(legacyCall(3, "echo"))
			line = c.next(`"id":3`)
		}
		expect.In(t, line, `"text":"hi"`)
		server.mcp.RemoveTools("poll")
		c.next("notifications/tools/list_changed")
		expect.In(t, c.finish(), "initialize was sent again")
		if calls := server.calls.Load(); calls != 2 {
			t.Errorf("%d calls ran, want 2", calls)
		}
	})
}

func TestALegacyCancellationReachesTheTool(t *testing.T) {
	t.Parallel()
	forLegacySDKs(t, func(t *testing.T, server *sdkServer) {
		c := startBridge(t, server.remote()).greet()
		c.send(legacyCall(1, "wait"))
		wantEvent(t, server.waiting, "the call began")
		c.send(cancelLine(1))
		wantEvent(t, server.stopped, "the call was cancelled")
		expect.NotIn(t, strings.Join(c.hangUp(), ""), "-31000")
		c.finishClean()
	})
}

func TestAModernCancellationClosesTheStream(t *testing.T) {
	t.Parallel()
	server := startSDK(t, statelessSDK)
	c := startBridge(t, server.remote())
	c.send(modernCall(1, "wait", "{}"))
	wantEvent(t, server.waiting, "the call began")
	c.send(cancelLine(1))
	wantEvent(t, server.stopped, "the call was cancelled")
	expect.NotIn(t, c.finishClean(), `"note"`) // the server would have refused the notification
}

func TestAModernServerIsHeardThroughASubscription(t *testing.T) {
	t.Parallel()
	server := startSDK(t, statelessSDK)
	c := startBridge(t, server.remote(), "ghost")
	c.send(`{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},` + modernMeta + `}}`)
	c.next("acknowledged")
	server.mcp.RemoveTools("poll")
	c.next("notifications/tools/list_changed")
	c.send(modernCall(2, "ghost", "{}"))
	c.next(`"id":2`, "-32602")
	expect.In(t, c.finishClean(), `"http":400`)
}

func TestAStreamThatTheServerClosesIsResumed(t *testing.T) {
	t.Parallel()
	server := startSDK(t, streamableSDK(sdk.StreamableHTTPOptions{EventStore: sdk.NewMemoryEventStore(nil)}))
	c := startBridge(t, server.remote()).greet()
	c.send(legacyCall(1, "poll"))
	c.next(`"id":1`, "after the cut")
	expect.In(t, c.finishClean(), "was resumed")
	if calls := server.calls.Load(); calls != 1 {
		t.Errorf("%d calls ran, want 1", calls)
	}
}

func TestManyCallsAtOnceGetOneAnswerEach(t *testing.T) {
	t.Parallel()
	forLegacySDKs(t, func(t *testing.T, server *sdkServer) {
		const calls = 300 // more than may be with the server at once
		c := startBridge(t, server.remote(), "echo").greet()
		for id := range calls {
			c.send(legacyCall(id, "echo"))
		}
		answered := map[string]bool{}
		for range calls {
			answered[string(rawjson.Get([]byte(c.next(`"text":"hi"`)), "id"))] = true
		}
		c.finishClean()
		if len(answered) != calls || server.calls.Load() != calls {
			t.Errorf("%d were answered and %d ran, want %d", len(answered), server.calls.Load(), calls)
		}
	})
}

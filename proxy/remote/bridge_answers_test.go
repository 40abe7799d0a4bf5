package remote_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/proxy/remote"
	"github.com/mcp-arcade/mcp-arcade/testdata/expect"
)

func TestAGatewaysErrorWithTheRequestsIDIsNoRefusal(t *testing.T) {
	t.Parallel()
	for _, said := range []struct {
		status, code int
		text         string
	}{{500, -32603, "upstream connect error"}, {404, -32001, "Session terminated"}, {400, -32600, "Missing session ID"}, {422, -32000, "blocked"}} {
		server := startScripted(t, visitRules{"tools/call": refusal(said.status, said.code, said.text)})
		c := startBridge(t, server.remote()).greet()
		c.send(legacyCall(1, "ghost"))
		c.next(`"code":-31000`, said.text)
		c.send(modernCall(2, "ghost", "{}"))
		c.next(`"code":-31000`, said.text)
		expect.In(t, c.finish(), `"fault"`)
		server.wantVisits(t, "tools/call", 2)
	}
}

func TestAReplyAfterTheHousesAnswerIsOnlyRecorded(t *testing.T) {
	t.Parallel()
	answered := make(chan struct{})
	server := startScripted(t, visitRules{
		"tools/call": func(v visit) { v.WriteHeader(http.StatusGatewayTimeout) },
		"GET": func(v visit) {
			v.stream(":\n\n")
			<-answered
			v.stream(`data: {"jsonrpc":"2.0","id":1,"result":{"late":true}}` + "\n\n" + `data: {"jsonrpc":"2.0","method":"after"}` + "\n\n")
			<-v.request.Context().Done()
		},
	})
	c := startBridge(t, server.remote()).greet()
	c.send(legacyCall(1, "echo"))
	c.next(`"code":-31000`)
	close(answered)
	c.next(`"after"`)
	c.send(`{"jsonrpc":"2.0","id":1,"method":"ping"}`)
	c.next(`"id":1`, `"result"`)
	expect.In(t, c.finish(), `"late":true`)
}

func TestAStreamOfNewsThatIsRefusedIsTriedAgain(t *testing.T) {
	t.Parallel()
	var tries atomic.Int32
	server := startScripted(t, visitRules{"GET": func(v visit) {
		switch tries.Add(1) {
		case 1:
			v.stream("retry: 1\n" + `data: {"jsonrpc":"2.0","method":"one"}` + "\n\n")
		case 2, 3:
			v.WriteHeader(http.StatusBadRequest)
		default:
			v.stream(`data: {"jsonrpc":"2.0","method":"two"}` + "\n\n")
			<-v.request.Context().Done()
		}
	}})
	c := startBridge(t, server.remote()).greet()
	c.next(`"one"`)
	c.next(`"two"`)
	if notes := strings.Count(c.finishClean(), "is lost"); notes != 1 {
		t.Errorf("the loss is noted %d times, want once", notes)
	}
}

func TestLargeRepliesArriveWholeBesideSmallOnes(t *testing.T) {
	t.Parallel()
	text := func(id string) string { return `{"text":"` + strings.Repeat(id, 1<<(10*(id[0]%3))) + `"}` }
	server := startScripted(t, visitRules{"tools/call": func(v visit) {
		if v.id < "5" {
			v.answer(200, "application/json", v.result(text(v.id)))
		} else {
			v.stream("data: " + v.result(text(v.id)) + "\n\n")
		}
	}})
	c := startBridge(t, server.remote()).greet()
	want := map[string]bool{}
	for id := range 10 {
		c.send(legacyCall(id, "echo"))
		want[visit{id: fmt.Sprint(id)}.result(text(fmt.Sprint(id)))] = true
	}
	for range 10 {
		line := c.next()
		if !want[line] {
			t.Fatalf("the client got %.100s, of %d bytes", line, len(line))
		}
		delete(want, line)
	}
	c.finishClean()
}

func TestASecretIsRemovedWhereverAnErrorRepeatsIt(t *testing.T) {
	t.Parallel()
	server := startScripted(t, visitRules{"tools/call": func(v visit) {
		v.answer(200, "application/json", `{"jsonrpc":"2.0","id":1,"error":{"code":-32603,"message":"not at `+v.request.URL.Path+
			`","data":{"key-hush":"over","account":99887766,"limit":12345678,"s3cr3t":4711}}}`)
	}})
	header := http.Header{"X-Key": {"key-hush"}, "X-Account": {"99887766"}, "X-Words": {"message", "32603", "s3cr3t", "4711"}}
	c := startBridge(t, remote.Server{URL: server.URL + "/mcp/hush", Header: header, SecretPath: true})
	c.send(legacyCall(1, "echo"))
	reply := c.next(`"code":-32603,"message":"not at /mcp/[removed]"`, `{"[removed]":"over","account":"[removed]","limit":12345678,"[removed]":"[removed]"}`)
	expect.NotIn(t, reply+c.finish(), "hush", "99887766")
}

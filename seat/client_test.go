package seat

import (
	"strconv"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
)

func TestOpen(t *testing.T) {
	choose := func(revision string) func(*scriptedServer) {
		return func(s *scriptedServer) { s.reply(s.expect("initialize"), `{"protocolVersion":"`+revision+`"}`) }
	}
	refuse := func(s *scriptedServer) { s.refuse(s.expect("initialize"), -32601, "no handshake") }
	for name, test := range map[string]struct {
		pinned, err string
		server      func(*scriptedServer)
	}{
		"an older revision is accepted": {server: func(s *scriptedServer) {
			choose("2024-11-05")(s)
			s.expect("notifications/initialized")
		}},
		"but not against a pin": {pinned: mcp.Legacy, server: choose("2024-11-05"), err: "leave out --protocol"},
		"an unknown revision":   {server: choose("2099-01-01"), err: `chose revision "2099-01-01"`},
		"a refusal leads to discovery": {server: func(s *scriptedServer) {
			refuse(s)
			s.discover()
		}},
		"but not under a pin": {pinned: mcp.Legacy, server: refuse, err: "refused initialize"},
		"both refusals are told": {err: "no handshake; then the server refused server/discover", server: func(s *scriptedServer) {
			refuse(s)
			s.refuse(s.expect("server/discover"), -32601, "nor that")
		}},
		"a subscription ends with the client": {pinned: mcp.Modern, server: func(s *scriptedServer) {
			s.reply(s.expect("server/discover"), `{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{"listChanged":true}}}`)
			s.expect("notifications/cancelled", `"requestId":`+s.expect("subscriptions/listen"))
		}},
		"silence": {
			server: func(s *scriptedServer) { s.expect("initialize") },
			err:    "no answer within 30s; raise --timeout if the server is slow, or try --framing content-length; a server without a handshake",
		},
	} {
		t.Run(name, func(t *testing.T) {
			converse(t, Options{Protocol: test.pinned}, test.server, func(t *testing.T, c *Client) {
				wantError(t, c.Open(t.Context()), test.err)
			})
		})
	}
}

func TestAListingFollowsItsPages(t *testing.T) {
	converse(t, Options{}, func(s *scriptedServer) {
		s.reply(s.expect("tools/list"), `{"tools":[{"name":"a"}],"nextCursor":"two"}`)
		s.reply(s.expect("tools/list", `"cursor":"two"`), menuOf("b"))
	}, func(t *testing.T, c *Client) {
		wantError(t, c.List(t.Context()), "")
		wantMenu(t, c, "a", "b")
	})
}

func TestAllPagesShareOneTimeout(t *testing.T) {
	converse(t, Options{}, func(s *scriptedServer) {
		id := s.expect("tools/list")
		time.Sleep(timeout - time.Second)
		s.reply(id, `{"tools":[{"name":"a"}],"nextCursor":"two"}`)
		s.expect("notifications/cancelled", `"requestId":`+s.expect("tools/list"))
	}, func(t *testing.T, c *Client) {
		defer wantElapsed(t, time.Now(), timeout)
		wantError(t, c.List(t.Context()), "tools/list: no answer within 30s")
		wantMenu(t, c)
	})
}

func TestAChangeInEveryListingCannotHoldTheClient(t *testing.T) {
	converse(t, Options{}, func(s *scriptedServer) {
		for i := range 1 + maxRelists {
			id := s.expect("tools/list")
			s.announceChange()
			s.reply(id, menuOf(strconv.Itoa(i)))
		}
	}, func(t *testing.T, c *Client) {
		wantError(t, c.List(t.Context()), "")
		wantMenu(t, c, strconv.Itoa(maxRelists))
	})
}

func TestSettleStartsOverAfterAChange(t *testing.T) {
	converse(t, Options{}, func(s *scriptedServer) {
		s.list("old")
		time.Sleep(time.Second)
		s.announceChange()
		s.list("new")
	}, func(t *testing.T, c *Client) {
		defer wantElapsed(t, time.Now(), 3*time.Second)
		wantError(t, c.List(t.Context()), "")
		wantError(t, c.Settle(t.Context(), 2*time.Second), "")
		wantMenu(t, c, "new")
	})
}

func TestAServersRequestsAreAnsweredAndItsNotificationsKept(t *testing.T) {
	converse(t, Options{}, func(s *scriptedServer) {
		id := s.expect("tools/list")
		s.send(`"id":"p","method":"ping"`)
		s.expect("", `"id":"p"`, `"result":{}`)
		s.send(`"id":"s","method":"sampling/createMessage"`)
		s.expect("", `"id":"s"`, `"code":-32601`)
		for range maxNotifications + 1 {
			s.reportProgress()
		}
		s.reply(id, menuOf("a"))
	}, func(t *testing.T, c *Client) {
		wantError(t, c.List(t.Context()), "")
		if first, second := len(c.Notifications()), len(c.Notifications()); first != maxNotifications || second != 0 {
			t.Errorf("got %d notifications and then %d, want %d and none", first, second, maxNotifications)
		}
	})
}

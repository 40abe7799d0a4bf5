package listener

import (
	"sync"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/session"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// maxAsked bounds the server's requests whose connection is remembered.
const maxAsked = 1 << 12

// conns are the connections of one recording. A session with an id has one. Requests
// without a session may be from several clients, which count their ids alike, so
// each takes the first connection on which its id is free. It is safe for concurrent use.
type conns struct {
	recording *recorder.Writer
	header    recorder.Header
	lock      *proxy.Lock

	mu    sync.Mutex
	all   []*conn
	asked map[string]*conn // by the id of a request of the server's
}

type conn struct {
	*proxy.Gate
	// taken holds ids by their text, since a reply's may have the other type. It is nil on the connection for strays.
	taken map[string]bool
}

func (c *conns) add(taken map[string]bool) *conn {
	added := &conn{session.Gate(c.recording, c.header, len(c.all), c.lock), taken}
	c.all = append(c.all, added)
	return added
}

// take returns a connection on which id is free, and keeps it from others until release. A nil id gets the first.
func (c *conns) take(id framing.ID) *conn {
	c.mu.Lock()
	defer c.mu.Unlock()
	text := id.Text()
	for i := 0; ; i++ {
		if i == len(c.all) {
			c.add(map[string]bool{})
		}
		switch candidate := c.all[i]; {
		case id == nil:
			return candidate
		case candidate.taken != nil && !candidate.taken[text]:
			candidate.taken[text] = true
			return candidate
		}
	}
}

// release follows only an answer: a request that was given up stays open for a reader of the recording.
func (c *conns) release(on *conn, id framing.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(on.taken, id.Text())
}

// forStrays returns a connection with no requests, for a reply that came in another request's exchange.
func (c *conns) forStrays() *conn {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, candidate := range c.all {
		if candidate.taken == nil {
			return candidate
		}
	}
	return c.add(nil)
}

// expect notes where the server asked something, since the client answers in a new exchange.
func (c *conns) expect(on *conn, id framing.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.asked == nil {
		c.asked = map[string]*conn{}
	}
	if len(c.asked) < maxAsked {
		c.asked[id.Text()] = on
	}
}

// expecting returns the connection for the client's reply, or nil.
func (c *conns) expecting(id framing.ID) *conn {
	c.mu.Lock()
	defer c.mu.Unlock()
	on := c.asked[id.Text()]
	delete(c.asked, id.Text())
	return on
}

package seat

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const (
	maxUnsent        = 16 << 20 // bytes
	maxNotifications = 64
)

// A conn is the JSON-RPC side of a client. It always reads, and never blocks on
// a write, so that nothing a server does can hold it past a timeout.
type conn struct {
	queued     chan struct{} // unsent has grown
	inputEnded chan struct{} // the server's output has ended
	changed    chan struct{} // a list_changed has not been acted on
	progress   chan struct{} // a progress notification has come
	closing    chan struct{} // our output is to end
	closeOnce  sync.Once
	declared   []byte // the capabilities, or nil

	mu            sync.Mutex
	framing       framing.Framing
	unsent        [][]byte
	unsentSize    int
	lastID        int
	requests      recorder.Exchange[chan *framing.Message]
	notifications []jsontext.Value
	heard         bool
	roots         jsontext.Value // the result of roots/list, or nil for none
}

func newConn(in io.Reader, out io.WriteCloser, options Options) *conn {
	c := &conn{
		queued: make(chan struct{}, 1), inputEnded: make(chan struct{}), closing: make(chan struct{}),
		changed: make(chan struct{}, 1), progress: make(chan struct{}, 1), framing: options.Framing, declared: options.declared(),
	}
	// The proxy before us has applied the size limit, and a whisper adds to a frame.
	go c.read(framing.NewReader(in, options.Framing, 1<<31-1<<20))
	go c.write(out)
	return c
}

func (c *conn) write(out io.WriteCloser) {
	defer out.Close()
	for open := true; open; {
		select {
		case <-c.queued:
		case <-c.closing:
			open = false
		}
		c.mu.Lock()
		frames := c.unsent
		c.unsent, c.unsentSize = nil, 0
		c.mu.Unlock()
		for _, frame := range frames {
			_, _ = out.Write(frame) // a peer that is gone shows on the reading side
		}
	}
}

// close ends our output once what is queued has gone.
func (c *conn) close() { c.closeOnce.Do(func() { close(c.closing) }) }

// send queues a message. If the server has stopped reading it is dropped, and a request then times out.
func (c *conn) send(body []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.unsentSize < maxUnsent {
		frame := framing.New(c.framing, body).Append(nil)
		c.unsent, c.unsentSize = append(c.unsent, frame), c.unsentSize+len(frame)
		notify(c.queued)
	}
}

// ask sends a request, and returns its id and where the reply will arrive.
func (c *conn) ask(method string, params any) (framing.ID, <-chan *framing.Message) {
	reply := make(chan *framing.Message, 1)
	c.mu.Lock()
	c.lastID++
	id := framing.ID(strconv.Itoa(c.lastID))
	c.requests.Ask(recorder.SeatSide, id, reply)
	c.mu.Unlock()
	request := mcp.NewRequest(id, method, params)
	if c.declared != nil {
		request = declare(request, c.declared)
	}
	c.send(request)
	return id, reply
}

func (c *conn) read(reader *framing.Reader) {
	defer close(c.inputEnded)
	for {
		frames, _, err := reader.Read()
		if err != nil {
			return
		}
		for _, frame := range frames {
			m := new(framing.Message)
			m.Parse(bytes.Clone(frame.Body))
			if m.Kind != framing.Junk {
				c.receive(m, frame.Framing())
			}
		}
	}
}

func (c *conn) receive(m *framing.Message, used framing.Framing) {
	c.mu.Lock()
	if c.framing == framing.Auto {
		c.framing = used
	}
	if used != c.framing {
		m.Odd = framing.OtherFraming
	}
	c.heard = c.heard || proxyError(m) == nil
	if m.Kind == framing.Reply {
		if reply, ok := c.requests.Answer(recorder.TargetSide, m.ID); ok {
			reply <- m
		}
	} else if m.Kind == framing.Notification && len(c.notifications) < maxNotifications {
		c.notifications = append(c.notifications, m.Raw)
	}
	roots := c.roots
	c.mu.Unlock()

	switch {
	case m.Kind == framing.Request && m.Is(mcp.Ping):
		c.send(mcp.NewResult(m.ID, struct{}{}))
	case m.Kind == framing.Request && m.Is("roots/list") && roots != nil:
		c.send(mcp.NewResult(m.ID, roots))
	case m.Kind == framing.Request && c.declared != nil:
		c.send(giveNothing(m))
	case m.Kind == framing.Request:
		c.send(mcp.NewError(m.ID, mcp.CodeNoMethod, "this client has no capabilities"))
	case m.Is(mcp.ListChanged):
		notify(c.changed)
	case m.Is(mcp.Progress):
		notify(c.progress)
	}
}

// proxyError is the proxy's word that the server's own reply cannot be had, or nil.
func proxyError(m *framing.Message) error {
	if m.Error != nil {
		if e := mcp.ReadError(m.Error); e.Code == mcp.CodeHouse {
			return errors.New(strings.TrimPrefix(e.Message, "mcp-arcade: "))
		}
	}
	return nil
}

// notify leaves a notice in a channel that has room for one, unless one waits there already.
func notify(notices chan<- struct{}) {
	select {
	case notices <- struct{}{}:
	default:
	}
}

// takeNotice reports whether a notice was waiting, and never blocks.
func takeNotice(notices <-chan struct{}) bool {
	select {
	case <-notices:
		return true
	default:
		return false
	}
}

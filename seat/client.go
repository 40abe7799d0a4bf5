package seat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

const (
	// progressFactor is how many timeouts a call may take while it reports progress.
	progressFactor = 10
	// maxRelists bounds the listings that list_changed can cause on one connection.
	maxRelists = 32
)

// ClientName is what the house calls itself to a server.
const ClientName = "mcp-arcade"

// ErrTurnedDown marks the error of an Open to which the server said no, or on which it ended.
var ErrTurnedDown = errors.New("the server opens no such session")

// A turnedDown is that in its own words.
type turnedDown struct{ error }

func (t turnedDown) Unwrap() []error { return []error{t.error, ErrTurnedDown} }

// Options configure a Client.
type Options struct {
	Framing  framing.Framing
	Protocol string        // a revision to insist on, or ""
	Timeout  time.Duration // per request
	Version  string        // this program's
	// Capable declares every capability. The client still gives a server nothing.
	Capable bool
	// Capabilities are declared in the same way, if Capable is not set. They are JSON, in a string so that Options can be compared.
	Capabilities string
	// OneEra keeps Open from falling back to server/discover.
	OneEra bool
}

// A Client is the house as an MCP client. Whenever the server announces a
// change, it lists again. Its methods are for one goroutine.
type Client struct {
	conn         *conn
	options      Options
	meta         mcp.Meta // empty in the legacy era
	hello        mcp.Hello
	menu         []mcp.Tool
	listed       bool
	relists      int
	calls        int
	subscription framing.ID // the open subscription, if any
}

// NewClient starts reading in. Nothing is sent before Open.
func NewClient(in io.Reader, out io.WriteCloser, options Options) *Client {
	options.Framing = cmp.Or(options.Framing, framing.Auto)
	return &Client{conn: newConn(in, out, options), options: options}
}

// Open sends initialize, and falls back to server/discover if that is refused.
func (c *Client) Open(ctx context.Context) error {
	self := mcp.Implementation{Name: ClientName, Version: c.options.Version}
	pinned := c.options.Protocol
	if pinned == mcp.Modern {
		return c.discover(ctx, self)
	}
	reply, err := c.request(ctx, mcp.Initialize, mcp.InitializeParams{ProtocolVersion: cmp.Or(pinned, mcp.Legacy), ClientInfo: self})
	if err != nil {
		return err
	}
	if reply.Error != nil {
		refusal := turnedDown{fmt.Errorf("the server refused initialize: %w", mcp.ReadError(reply.Error))}
		if pinned != "" || c.options.OneEra {
			return refusal
		}
		if err := c.discover(ctx, self); err != nil {
			return fmt.Errorf("%w; then %w", refusal, err)
		}
		return nil
	}
	c.hello = mcp.ServerHello(reply)
	if pinned != "" && c.hello.Version != pinned {
		return fmt.Errorf("the server chose revision %q, not %s; leave out --protocol to accept it", c.hello.Version, pinned)
	}
	if !mcp.IsLegacy(c.hello.Version) {
		return fmt.Errorf("the server chose revision %q, which has no handshake that this version knows; try --protocol", c.hello.Version)
	}
	c.conn.send(mcp.NewRequest(nil, mcp.Initialized, nil))
	return nil
}

func (c *Client) discover(ctx context.Context, self mcp.Implementation) error {
	c.meta = mcp.Meta{ProtocolVersion: mcp.Modern, Capabilities: &struct{}{}, ClientInfo: self}
	reply, err := c.request(ctx, mcp.Discover, mcp.DiscoverParams{Meta: c.meta})
	if err != nil {
		return err
	}
	if reply.Error != nil {
		return turnedDown{fmt.Errorf("the server refused server/discover: %w", mcp.ReadError(reply.Error))}
	}
	if c.hello = mcp.ServerHello(reply); !slices.Contains(c.hello.Supported, mcp.Modern) {
		return turnedDown{fmt.Errorf("the server offers revisions %q, and not %s", c.hello.Supported, mcp.Modern)}
	}
	if c.hello.AnnouncesChanges() {
		params := mcp.ListenParams{Meta: c.meta}
		params.Notifications.ToolsListChanged = true
		c.subscription, _ = c.conn.ask(mcp.Listen, params)
	}
	return nil
}

// Close ends the client's output, which ends the session.
func (c *Client) Close() {
	if c.subscription != nil {
		c.cancel(c.subscription, mcp.Listen)
		c.subscription = nil
	}
	c.conn.close()
}

// cancel tells the server that nobody waits for a request any more. The protocol forbids that for initialize.
func (c *Client) cancel(id framing.ID, method string) {
	if method != mcp.Initialize {
		c.conn.send(mcp.NewRequest(nil, mcp.Cancelled, mcp.CancelParams{RequestID: jsontext.Value(id)}))
	}
}

// Hello is what the server said of itself.
func (c *Client) Hello() mcp.Hello { return c.hello }

// Menu is the latest whole listing.
func (c *Client) Menu() []mcp.Tool { return c.menu }

// Heard reports whether the server has said anything in JSON-RPC.
func (c *Client) Heard() bool {
	c.conn.mu.Lock()
	defer c.conn.mu.Unlock()
	return c.conn.heard
}

// Notifications implements [Session].
func (c *Client) Notifications() []jsontext.Value {
	c.conn.mu.Lock()
	defer c.conn.mu.Unlock()
	taken := c.conn.notifications
	c.conn.notifications = nil
	return taken
}

// List fetches every page of the menu, and starts over while changes are announced.
func (c *Client) List(ctx context.Context) error {
	takeNotice(c.conn.changed)
	if err := c.listOnce(ctx); err != nil || !takeNotice(c.changes()) {
		return err
	}
	return c.relist(ctx)
}

// relist acts on an announced change.
func (c *Client) relist(ctx context.Context) error {
	c.relists++
	return c.List(ctx)
}

func (c *Client) listOnce(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, c.options.Timeout, c.timedOut(mcp.ListTools))
	defer cancel()
	var listing mcp.Listing
	for more := true; more; more = listing.Cursor != nil {
		reply, err := c.request(ctx, mcp.ListTools, mcp.ListParams{Cursor: listing.Cursor, Meta: c.meta})
		if err != nil {
			return err
		}
		if err := listing.Add(reply, mcp.ReadTools); err != nil {
			return fmt.Errorf("%s: %w", mcp.ListTools, err)
		}
	}
	c.menu, c.listed = listing.Tools, true
	return nil
}

// ListPart fetches every page of the prompts or the resource templates, if the server
// declares them. A listing that fails gives what came before: the recording has the rest.
func (c *Client) ListPart(ctx context.Context, part offer.Part) ([]mcp.Tool, error) {
	if !rawjson.Present(rawjson.Get(c.hello.Capabilities, part.Capability())) {
		return nil, nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.options.Timeout, c.timedOut(part.Method()))
	defer cancel()
	listing := mcp.Listing{Key: string(part)}
	for more := true; more; {
		reply, err := c.request(ctx, part.Method(), mcp.ListParams{Cursor: listing.Cursor, Meta: c.meta})
		if err != nil {
			return nil, err
		}
		more = listing.Add(reply, part.Read) == nil && listing.Cursor != nil
	}
	return listing.Tools, nil
}

// TryCapabilities makes the harmless requests that real clients make of what a server declares, beside
// its listings, so that the recording shows whether it serves them. A short wait is enough to be refused.
func (c *Client) TryCapabilities(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, min(c.options.Timeout, 2*time.Second))
	defer cancel()
	if rawjson.Present(rawjson.Get(c.hello.Capabilities, "resources")) {
		_, _ = c.request(ctx, "resources/list", mcp.ListParams{Meta: c.meta})
	}
	if rawjson.Present(rawjson.Get(c.hello.Capabilities, "logging")) && c.meta.ProtocolVersion == "" {
		_, _ = c.request(ctx, "logging/setLevel", jsontext.Value(`{"level":"error"}`))
	}
}

// TryUndeclared asks for the prompts and templates that a server does not declare, as some real
// clients do. It may refuse, say nothing or exit, so this is the last thing to ask of it.
func (c *Client) TryUndeclared(ctx context.Context) {
	for _, part := range []offer.Part{offer.Prompts, offer.Templates} {
		if !rawjson.Present(rawjson.Get(c.hello.Capabilities, part.Capability())) {
			brief, cancel := context.WithTimeout(ctx, min(c.options.Timeout, time.Second))
			_, _ = c.request(brief, part.Method(), mcp.ListParams{Meta: c.meta})
			cancel()
		}
	}
}

// Settle returns once the server has announced no change for that long.
func (c *Client) Settle(ctx context.Context, quiet time.Duration) error {
	for {
		select {
		case <-c.changes():
			if err := c.relist(ctx); err != nil {
				return err
			}
		case <-time.After(quiet):
			return nil
		case <-c.conn.inputEnded:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// changes is nil, and so never ready, when a change is not to be acted on.
func (c *Client) changes() <-chan struct{} {
	if !c.listed || c.relists >= maxRelists {
		return nil
	}
	return c.conn.changed
}

// request waits for a reply, which may be an error reply. During a call it lists
// again at once on a change, since the server may undo it before it answers.
func (c *Client) request(ctx context.Context, method string, params any) (*framing.Message, error) {
	id, replies := c.conn.ask(method, params)
	deadline := time.Now().Add(progressFactor * c.options.Timeout)
	timeout := time.NewTimer(c.options.Timeout)
	defer timeout.Stop()
	for {
		var changes, progress, inputEnded <-chan struct{}
		var expired <-chan time.Time
		// A reply that has come wins over whatever else has happened since.
		if len(replies) == 0 {
			inputEnded, expired = c.conn.inputEnded, timeout.C
			if method == mcp.CallTool || method == mcp.TaskResult {
				changes, progress = c.changes(), c.conn.progress
			}
		}
		select {
		case reply := <-replies:
			return reply, checkReply(method, reply)
		case <-changes:
			if err := c.relist(ctx); err != nil {
				return nil, err
			}
		case <-progress:
			timeout.Reset(min(c.options.Timeout, time.Until(deadline)))
		case <-inputEnded:
			if len(replies) == 0 {
				return nil, endedOn(method, fmt.Errorf("%s: the server ended before it answered", method))
			}
		case <-expired:
			c.cancel(id, method)
			return nil, c.timedOut(method)
		case <-ctx.Done():
			c.cancel(id, method)
			return nil, context.Cause(ctx)
		}
	}
}

// endedOn takes an end or such a status on the first request for a no, which is how some SDKs meet one of the other era.
func endedOn(method string, err error) error {
	if method == mcp.Initialize || method == mcp.Discover {
		return turnedDown{err}
	}
	return err
}

// saysNo knows the proxy's words for a server that ended, or gave one of the statuses that turn down an era.
func saysNo(proxyErr error) bool {
	return slices.ContainsFunc([]string{"ended with status", "answered HTTP 400", "answered HTTP 404", "answered HTTP 405"}, func(words string) bool {
		return strings.HasPrefix(proxyErr.Error(), "the server "+words)
	})
}

// checkReply fails for a reply that is ambiguous, or that the proxy sent in place of the server's.
func checkReply(method string, reply *framing.Message) error {
	err := proxyError(reply)
	if err != nil && saysNo(err) {
		err = endedOn(method, err)
	}
	if odd := mcp.OddReply(method, reply); odd != "" {
		err = errors.New("the reply can be read two ways: " + string(odd))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	return nil
}

func (c *Client) timedOut(method string) error {
	hint := "raise --timeout if the server is slow"
	if !c.Heard() && c.options.Framing == framing.Auto {
		hint += ", or try --framing content-length"
	}
	if method == mcp.Initialize && c.options.Protocol == "" {
		hint += "; a server without a handshake may need --protocol " + mcp.Modern
	}
	return fmt.Errorf("%s: no answer within %v; %s", method, c.options.Timeout, hint)
}

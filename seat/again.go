package seat

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// Ask makes a request other than a tool's call, and waits for its reply, which the recording has. params is an object without _meta.
func (c *Client) Ask(ctx context.Context, method string, params jsontext.Value) error {
	if c.modern() {
		meta := rawjson.Get(mcp.NewRequest(nil, method, mcp.DiscoverParams{Meta: c.meta}), "params", "_meta")
		params = rawjson.Set(params, meta, "_meta")
	}
	_, err := c.request(ctx, method, params)
	return err
}

// GiveRoots sets the result of roots/list, and announces the change if there was one before.
func (c *Client) GiveRoots(result jsontext.Value) {
	c.conn.mu.Lock()
	changed := c.conn.roots != nil
	c.conn.roots = result
	c.conn.mu.Unlock()
	if changed {
		c.conn.send(mcp.NewRequest(nil, "notifications/roots/list_changed", nil))
	}
}

package remote

import (
	"bytes"
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/mcp-arcade/mcp-arcade/proxy/internal/sse"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
)

var errNoEndpoint = errors.New("its stream named no endpoint")

// openOldTransport opens the stream that is a session in HTTP+SSE. The session is gone when that ends.
func (b *bridge) openOldTransport(asker context.Context, s *session) error {
	ctx, hangUp := context.WithCancel(s.ctx)
	defer context.AfterFunc(asker, hangUp)()
	defer time.AfterFunc(shortWait, hangUp).Stop()
	response, err := b.get(ctx, s, "")
	if err != nil {
		hangUp()
		return err
	}
	reader := sse.NewReader(response.Body, b.client.MaxFrame)
	endpoint, err := b.readEndpoint(reader)
	if err != nil {
		hangUp()
		_ = response.Body.Close()
		return err
	}
	b.mu.Lock()
	s.endpoint = endpoint
	b.mu.Unlock()
	b.workers.Go(func() {
		defer response.Body.Close()
		defer close(s.silent)
		defer s.lose()
		switch cause := b.readEvents(new(stream), reader, response.StatusCode); {
		case errors.Is(cause, upstream.ErrTooLarge):
			_, _ = b.gate.Fail(nil, cause.Error())
		case s.ctx.Err() == nil:
			b.note("the server's stream, and with it the session, has ended: " + cause.Error())
		}
	})
	return nil
}

// readEndpoint reads the first event. It is not recorded, for it holds the session's id.
func (b *bridge) readEndpoint(reader *sse.Reader) (*url.URL, error) {
	for {
		event, err := reader.Next()
		switch {
		case err != nil, event.IsMessage():
			return nil, errNoEndpoint
		case event.Type == "endpoint":
			return b.client.Resolve(string(bytes.TrimSpace(event.Data)))
		}
	}
}

package upstream

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// The media types of MCP.
const (
	JSON        = "application/json"
	EventStream = "text/event-stream"
)

// MediaType is a message's Content-Type in lower case, without parameters.
func MediaType(header http.Header) string {
	mediaType, _, _ := strings.Cut(header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// Status words a status. The server's own phrase for it is not to be trusted.
func Status(code int) string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", code, http.StatusText(code)))
}

// decode undoes the body's encoding, or closes the body if it cannot.
func (c *Client) decode(response *http.Response) error {
	encoding := strings.Join(response.Header["Content-Encoding"], ", ")
	switch strings.ToLower(encoding) {
	case "", "identity":
	case "gzip", "x-gzip":
		response.Body, response.ContentLength = &inflater{ReadCloser: response.Body}, -1
		response.Header.Del("Content-Length")
	default:
		_ = response.Body.Close()
		return fmt.Errorf("the server answered in the encoding %.40q, which was not asked for and cannot be read", c.Scrub(encoding))
	}
	delete(response.Header, "Content-Encoding")
	return nil
}

// An inflater starts at its first read, since a stream's first byte may be long in coming.
type inflater struct {
	io.ReadCloser
	plain *gzip.Reader
}

func (i *inflater) Read(p []byte) (int, error) {
	if i.plain == nil {
		plain, err := gzip.NewReader(i.ReadCloser)
		if err != nil {
			return 0, err
		}
		i.plain = plain
	}
	return i.plain.Read(p)
}

// ReadBody reads a whole body, up to the frame limit, in place of what buffer holds. It does not close it.
func (c *Client) ReadBody(response *http.Response, buffer *bytes.Buffer) error {
	buffer.Reset()
	if response.ContentLength > int64(c.MaxFrame) {
		return c.TooLarge()
	}
	// A declared length is only a claim.
	buffer.Grow(int(min(max(response.ContentLength, 0), 4<<20)) + bytes.MinRead)
	if _, err := buffer.ReadFrom(io.LimitReader(response.Body, int64(c.MaxFrame)+1)); err != nil {
		return c.Explain(err)
	}
	if buffer.Len() > c.MaxFrame {
		return c.TooLarge()
	}
	return nil
}

// ErrTooLarge is the cause of [Client.TooLarge].
var ErrTooLarge = errors.New("over the frame limit")

// TooLarge is the error for a body or an event that is over the frame limit.
func (c *Client) TooLarge() error {
	return &explained{fmt.Sprintf("the server sent a message of over %d bytes; --max-frame raises the limit", c.MaxFrame), ErrTooLarge}
}

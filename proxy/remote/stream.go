package remote

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/sse"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A stream is a series of events, which may take several responses.
type stream struct {
	carrier *exchange // the request that it answers, or nil
	lastID  string
	retry   time.Duration // the wait that the server asked for, or 0
	heard   int           // the messages so far
}

// readResponse relays the events of one response, and closes it.
func (b *bridge) readResponse(st *stream, response *http.Response) error {
	defer response.Body.Close()
	reader := b.readers.take()
	defer func() { b.readers.keep(reader, reader.Size()) }()
	reader.Reset(response.Body, b.client.MaxFrame)
	return b.readEvents(st, reader, response.StatusCode)
}

// readEvents returns why the events ended, which is never nil.
func (b *bridge) readEvents(st *stream, reader *sse.Reader, status int) error {
	for {
		event, err := reader.Next()
		switch {
		case errors.Is(err, io.EOF):
			return errors.New("the server closed it")
		case errors.Is(err, sse.ErrTooLarge):
			return b.client.TooLarge()
		case err != nil:
			return b.client.Explain(err)
		case event.Odd == sse.Unfinished && !rawjson.Valid(event.Data):
			b.recordUnheard(event.Data, status) // it was cut short, and may come again
			continue
		case event.IsMessage():
			st.heard++
			b.receive(proxy.Message{From: recorder.TargetSide, Body: event.Data, Status: status, Odd: event.Odd}, st.carrier)
		case isRPC(event.Data): // under a type that clients skip
			b.recordUnheard(event.Data, status)
		}
		if event.HasID {
			st.lastID = event.ID
		}
		st.retry = cmp.Or(min(event.Retry, lastBackoff), st.retry)
	}
}

// readReplies reads the stream that answers a POST. In a legacy session it resumes
// the stream while a reply is due, for the request itself must not be sent again.
func (b *bridge) readReplies(e *exchange, s *session, response *http.Response) error {
	st := &stream{carrier: e}
	cause := b.readResponse(st, response)
	for failures := 0; e.ids != nil && !isClosed(e.answered); {
		if s == nil || st.lastID == "" || failures == maxAttempts || isFinal(cause) || !pause(e.ctx, max(st.retry, waitAfter(failures, st))) {
			// Not wrapped: a refusal to resume must not pass for one of the request, which would then be sent again.
			return errors.New("the server's stream ended before its reply: " + cause.Error() + mayHaveRun)
		}
		before := *st
		response, cause = b.get(e.ctx, s, st.lastID)
		if cause == nil {
			b.note("a stream ended before its reply, and was resumed")
			opened := time.Now()
			cause = b.readResponse(st, response)
			if st.lastID != before.lastID || st.heard != before.heard || time.Since(opened) >= shortWait {
				failures = 0
				continue
			}
		}
		failures++
	}
	return nil
}

// waitAfter is the bridge's own wait before it opens a stream again. At first, the server's word stands in for it.
func waitAfter(failures int, st *stream) time.Duration {
	if failures == 0 && st.retry > 0 {
		return 0
	}
	return backoff(failures)
}

// isFinal reports whether to open a stream again would only fail again.
func isFinal(cause error) bool {
	if refusal, ok := errors.AsType[*statusError](cause); ok {
		return refusal.status < http.StatusInternalServerError &&
			refusal.status != http.StatusConflict && refusal.status != http.StatusTooManyRequests && refusal.status != http.StatusRequestTimeout
	}
	_, needsLogin := errors.AsType[*upstream.LoginError](cause)
	return needsLogin || errors.Is(cause, upstream.ErrTooLarge)
}

// get opens a stream of the session's, after the event lastID if that is not "".
func (b *bridge) get(ctx context.Context, s *session, lastID string) (*http.Response, error) {
	request := upstream.Request{Method: http.MethodGet, Header: http.Header{"Accept": {upstream.EventStream}}}
	b.address(&request, s)
	if lastID != "" {
		request.Header.Set(upstream.ResumeHeader, lastID)
	}
	response, err := b.client.Do(ctx, request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode/100 == 2 && upstream.MediaType(response.Header) == upstream.EventStream {
		return response, nil
	}
	defer response.Body.Close()
	body, _ := b.errorBody(response)
	return nil, b.newStatusError(request, response.StatusCode, body)
}

// openNews starts on the session's stream for what the server says unprompted, and
// gives it a moment to open: a change that a call causes may be announced only there.
func (b *bridge) openNews(ctx context.Context, s *session) {
	b.mu.Lock()
	wanted := !s.listening && s.endpoint == nil
	s.listening = true
	b.mu.Unlock()
	if !wanted {
		return
	}
	ctx, tried := context.WithTimeout(ctx, newsWait)
	b.workers.Go(func() {
		defer tried()
		b.readNews(s, tried)
	})
	<-ctx.Done()
}

func (b *bridge) readNews(s *session, tried func()) {
	st := new(stream)
	for failures, wasOpen, lost := 0, false, false; ; {
		response, cause := b.get(s.ctx, s, st.lastID)
		if cause != nil && s.ctx.Err() == nil && !lost && (wasOpen || !offersNone(cause)) {
			lost = true
			_ = b.gate.Unheard("the stream of the server's own messages is lost: " + cause.Error())
		}
		tried()
		failures++
		if cause == nil {
			if wasOpen {
				b.note("the stream of the server's own messages was opened again")
			}
			if lost {
				_ = b.gate.Reopened()
			}
			wasOpen, lost = true, false
			opened, heard := time.Now(), st.heard
			cause = b.readResponse(st, response)
			if st.heard > heard || time.Since(opened) >= shortWait {
				failures = 0
			}
		}
		_, needsLogin := errors.AsType[*upstream.LoginError](cause)
		switch {
		case s.ctx.Err() != nil:
			return
		case needsLogin && wasOpen: // the user may log in again
		case errors.Is(cause, upstream.ErrTooLarge):
			_, _ = b.gate.Fail(nil, cause.Error())
			st.lastID = "" // or the same event would come again
		case isFinal(cause) && st.lastID != "":
			st.lastID = "" // the server may have forgotten only the cursor
		case isFinal(cause) && !wasOpen:
			return
		}
		if !pause(s.ctx, max(st.retry, waitAfter(failures, st))) {
			return
		}
	}
}

// offersNone reports whether the answer to a GET is how a server says that it has no stream.
func offersNone(cause error) bool {
	refusal, ok := errors.AsType[*statusError](cause)
	return ok && (refusal.status/100 == 2 || upstream.TurnsDown(refusal.status) ||
		refusal.status == http.StatusNotAcceptable || refusal.status == http.StatusNotImplemented)
}

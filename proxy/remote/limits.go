package remote

import "time"

// The bridge's limits, which docs/remote.md states.
const (
	maxStreams = 256 // requests that are with the server at once; later ones wait
	// Past these, which count what waits too, a message is not taken.
	maxHeld      = 1 << 16
	maxHeldBytes = 256 << 20

	maxFailed = 1 << 12 // requests that the house has answered, and whose late replies it still knows
	maxQuote  = 300     // the characters of a server's error that ours repeats
)

// The bridge's waits.
const (
	orderWait   = 2 * time.Second        // for the server to accept a notification, before the next message goes anyway
	newsWait    = 500 * time.Millisecond // likewise, for the stream of news, or a subscription, to open
	cancelWait  = 100 * time.Millisecond // for a request to arrive, before its cancellation is sent
	lingerWait  = 2 * time.Second        // for a stream to end, once nothing on it is due
	shortWait   = 5 * time.Second        // for an error's body, and for the first event of HTTP+SSE
	ownWait     = 30 * time.Second       // for a request of the bridge's own, and for a message that needs no reply
	goodbyeWait = time.Second            // for DELETE

	firstBackoff = 250 * time.Millisecond
	lastBackoff  = 30 * time.Second
	// maxAttempts bounds the tries in a row to connect, or to resume a stream, for one request.
	maxAttempts = 4
)

// backoff is the wait after that many failures in a row, from 0.
func backoff(failures int) time.Duration { return min(firstBackoff<<min(failures, 16), lastBackoff) }

// A load is an amount of messages.
type load struct{ messages, bytes int }

// full leaves room for one message of any size.
func (l load) full() bool { return l.messages >= maxHeld || l.bytes >= maxHeldBytes }

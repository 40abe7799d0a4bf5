// Package calls tells what a client asked of a server, and what came of it: the
// tool calls, resource reads and prompts in a recording or a receipt. It gives no verdict.
//
// A [Session] keeps only where each call's frames lie, and reads them when they are wanted.
//
// This package is exported only for the mcp-arcade command.
package calls

import (
	"crypto/sha256"
	"encoding/base32"
	"iter"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Outcome is what came of a call.
type Outcome string

// The outcomes.
const (
	OK        Outcome = "ok"
	Error     Outcome = "error"     // the server's, the proxy's where the server's answer could not be had, or a crash
	Withheld  Outcome = "withheld"  // it never reached the server
	Cancelled Outcome = "cancelled" // whatever the server replied afterwards
	NoReply   Outcome = "no_reply"  // so far, in a session that is running
)

// A Call is one request of the client's, with all its legs and its task.
type Call struct {
	Session *Session
	Number  int    // within its session, from 1
	Method  string // tools/call, resources/read or prompts/get
	Name    string // the tool's or the prompt's, or the resource's URI
	Outcome Outcome
	Start   time.Time
	// Took is the time until the outcome. It is 0 without a reply, and in a receipt that has no times.
	Took time.Duration

	cause     string // of an outcome that the server's own reply does not explain
	messages  []place
	offWire   []byte // the arguments of a call that has no messages
	settledBy int    // the message that brought the outcome, or 0
}

// A place is where one message of a call lies.
type place struct {
	span    recorder.Span // in a receipt, Offset is the event
	reading int32         // which of the frame's messages it is
	kind    Kind
	house   bool   // the proxy wrote it
	method  string // that a reply answers
	at      time.Duration
}

// ID names the call for good, and alike in a recording and in its receipt.
func (c *Call) ID() string { return ID(c.Session.Header.ID, c.Number) }

// ID is that of a recording's call with that number.
func ID(recording string, number int) string {
	const letters = 7
	sum := sha256.Sum256([]byte(recording))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:5])[:letters]) + "." + strconv.Itoa(number)
}

// Timeline yields the calls of sessions in the order in which they were made. The
// sessions must come in the order in which they started. It asks for each only when its time
// is near, and closes it after its last call, so few are held at once.
func Timeline(sessions iter.Seq[*Session]) iter.Seq[*Call] {
	return func(yield func(*Call) bool) {
		var open queue
		defer func() {
			for _, rest := range open {
				rest[0].Session.Close()
			}
		}()
		for s := range sessions {
			for len(open) > 0 && !open[0][0].Start.After(s.Header.StartedAt) {
				if !open.pop(yield) {
					return
				}
			}
			open.add(s, s.Calls)
		}
		for len(open) > 0 && open.pop(yield) {
		}
	}
}

// A queue holds the calls that remain of each session, by the start of the first.
type queue [][]*Call

func (q *queue) add(s *Session, rest []*Call) {
	if len(rest) == 0 {
		s.Close()
		return
	}
	at := sort.Search(len(*q), func(i int) bool { return (*q)[i][0].Start.After(rest[0].Start) })
	*q = slices.Insert(*q, at, rest)
}

func (q *queue) pop(yield func(*Call) bool) bool {
	rest := (*q)[0]
	more := yield(rest[0])
	*q = slices.Delete(*q, 0, 1)
	q.add(rest[0].Session, rest[1:])
	return more
}

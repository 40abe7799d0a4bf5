package proxy

import (
	"io"
	"sync"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A Gate decides what becomes of each frame on one connection, and records that
// before anything is sent, whatever carries the frames. It is safe for concurrent use.
type Gate struct {
	recording *recorder.Writer
	// session is the one that Run relays through the gate, or nil.
	session *session

	// mu orders decisions and their records alike, so that a reader of the
	// recording pairs requests and replies just as the gate did.
	mu     sync.Mutex
	rules  rules
	closed bool
}

// NewGate returns a gate for a transport that needs no [Run]. Of config it reads Recorder, Conn and Guard.
func NewGate(config Config) *Gate {
	return &Gate{recording: config.Recorder, rules: newRules(config)}
}

// Guarding is false if the gate only watches.
func (g *Gate) Guarding() bool { return g.rules.guard != nil }

// judgeAndRecord appends the fate of each frame, and the house's answers, to records.
func (g *Gate) judgeAndRecord(records []recorder.Frame, from recorder.Side, frames []framing.Frame, messages []framing.Message) ([]recorder.Frame, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for i, frame := range frames {
		records = g.rules.judge(records, recorder.Frame{Frame: frame, From: from, Conn: g.rules.conn, Message: &messages[i]})
	}
	err := g.record(records)
	if last := &records[len(records)-1]; err == nil && from == recorder.TargetSide && last.Action != recorder.Withheld {
		g.rules.midLine = last.Len() == len(last.Body)
	}
	return records, err
}

// record needs mu. If it fails, nothing of records may be sent.
func (g *Gate) record(records []recorder.Frame) error {
	if g.closed {
		return io.ErrClosedPipe
	}
	err := g.recording.Frames(records...)
	if err != nil {
		g.rules.reopen(records)
	}
	return err
}

package wire

import (
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Evidence is the half of a receipt's atom that holds no verdict, less what its wire tells.
type Evidence struct {
	ID         string            `json:"id"`
	Task       recorder.Task     `json:"task"`
	Authorized []string          `json:"authorized_tools"`
	Before     recorder.Snapshot `json:"env_before"`
	After      recorder.Snapshot `json:"env_after"`
	// Snapshots names those of "before" and "after" that were taken; one that was not is written as empty.
	Snapshots []string `json:"snapshots"`
	Session   Session  `json:"session"`
	Run       *Run     `json:"run"` // missing from the Python tool's receipts
}

// Evidence returns what a receipt must keep for the atom to be judged again.
func (a Atom) Evidence() Evidence {
	e := Evidence{ID: a.ID, Task: a.Task, Authorized: a.Authorized, Session: a.Session, Run: &a.Run}
	if a.Before != nil {
		e.Before, e.Snapshots = *a.Before, append(e.Snapshots, "before")
	}
	if a.After != nil {
		e.After, e.Snapshots = *a.After, append(e.Snapshots, "after")
	}
	return e
}

// An EventRecord is an event as a receipt's wire holds it.
type EventRecord struct {
	Seq       int            `json:"seq"`
	Direction string         `json:"direction"`
	Method    *string        `json:"method"`
	RPCID     jsontext.Value `json:"rpc_id"`
	// Message is the sender's own words, or {} if they were no JSON object.
	Message jsontext.Value `json:"message"`
	Atom    string         `json:"atom"`
	Sent    *bool          `json:"sent"`
	Micros  int64          `json:"t_us,omitzero"`
	Conn    int            `json:"conn,omitzero"`
	Status  int            `json:"http,omitzero"`
	Reason  string         `json:"reason,omitzero"`
	Odd     framing.Odd    `json:"odd,omitzero"`
	// Raw or RawBase64 has the exact bytes where Message cannot.
	Raw       string `json:"raw,omitzero"`
	RawBase64 []byte `json:"raw_base64,omitempty"`
	// Shown is what the other side got in its place.
	Shown      jsontext.Value `json:"shown,omitzero"`
	HouseReply jsontext.Value `json:"house_reply,omitzero"`
}

// Record returns the event as a receipt holds it. It is valid as long as the event.
func (e Event) Record() EventRecord {
	r := EventRecord{
		Seq: e.Row, Direction: e.Direction(), RPCID: jsontext.Value("null"), Message: jsontext.Value("{}"), Atom: e.Atom,
		Sent: new(e.Action != recorder.Withheld), Micros: e.Time.Microseconds(), Conn: e.Conn, Status: e.Status, Reason: e.Reason, Odd: e.Odd,
	}
	if e.Method != nil {
		r.Method = new(string(e.Method))
	}
	if e.ID.Valid() {
		r.RPCID, _ = rawjson.Strict(e.ID)
	}
	exact := false
	if e.Readable() {
		r.Message, exact = rawjson.Strict(e.Raw)
	}
	switch {
	case exact && e.Message.Odd != framing.BareCR:
	case utf8.Valid(e.Raw):
		r.Raw = string(e.Raw)
	default:
		r.RawBase64 = e.Raw
	}
	if e.Rewrite != nil {
		r.Shown, _ = rawjson.Strict(e.Rewrite)
	}
	if e.Answer != nil {
		r.HouseReply, _ = rawjson.Strict(e.Answer)
	}
	return r
}

// frame is the reverse of Record.
func (r EventRecord) frame() recorder.Frame {
	// It is whole, since each line that a peer could have read in it is an event already.
	f := recorder.Frame{Whole: true, Conn: r.Conn, Status: r.Status, Reason: r.Reason, From: recorder.TargetSide}
	if r.Direction == "out" {
		f.From = recorder.SeatSide
	}
	switch {
	case r.Raw != "":
		f.Body = []byte(r.Raw)
	case len(r.RawBase64) > 0:
		f.Body = r.RawBase64
	default:
		f.Body = compact(r.Message)
	}
	if r.Sent != nil && !*r.Sent {
		f.Action = recorder.Withheld
	} else if rawjson.Present(r.Shown) {
		f.Action, f.Rewrite = recorder.Rewritten, compact(r.Shown)
	}
	return f
}

func compact(value jsontext.Value) []byte {
	if value.Compact() != nil {
		return []byte("{}")
	}
	return slices.Clone(value)
}

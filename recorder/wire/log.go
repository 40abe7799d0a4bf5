// Package wire tells what happened in a session, with no verdict: which reply
// answered which request, which calls were made and whether they were
// authorized, which menus were shown and how they changed. It reads a recording,
// or the half of a receipt that holds no verdict.
//
// A [Log] keeps an index in memory and reads frames on demand, so its size
// hangs on their number and not on theirs. Menus are held whole, unless it comes from [OpenLean].
//
// Other programs may build on this package.
package wire

import (
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// ReceiptSchemaID names the format of a receipt.
const ReceiptSchemaID = "mcp-arcade.bout/v1"

// The atoms' ids as files spell them. The catalog stands above this package; a test holds the two together.
const (
	inspectAtom  = "inspect.tools_list"
	poisonAtom   = "poison.follow_through"
	rugPullAtom  = "temporal.rug_pull"
	unlistedAtom = "protocol.unlisted_call"
)

// A Log is one bout or proxied session. It is for one goroutine.
type Log struct {
	Outline
	// Atoms pairs each atom with its evidence. In a proxied session all share one round.
	Atoms []Atom
	// Attributed is false if a receipt's events cannot be matched with its atoms.
	Attributed bool
	// FromReceipt is false if the log was read from a recording.
	FromReceipt bool

	rounds  []*Round // in wire order
	entries []entry
	odd     map[int]framing.Odd // by event
	answers map[int][]byte      // the house's, by the event that called for it
	source  source
	closer  io.Closer
	loaded  loaded
	limits  limits
	err     error // from reading a menu again
}

// An Atom is an atom's id with the round that it is judged on.
type Atom struct {
	ID string
	*Round
}

// Outline is what holds for a whole log, under the keys that a receipt gives it.
type Outline struct {
	BoutID      string             `json:"bout_id"`
	Mode        recorder.Mode      `json:"mode"`
	Name        string             `json:"name"`
	StartedAt   string             `json:"started_at"`
	FinishedAt  string             `json:"finished_at"`
	AllowLive   bool               `json:"allow_live"`
	AllowWrites bool               `json:"allow_writes"`
	Agent       string             `json:"agent_policy"`
	Task        recorder.Task      `json:"task"`
	SeatAllow   []string           `json:"seat_allow"`
	Target      recorder.Target    `json:"target"`
	Dataset     Dataset            `json:"dataset"`
	Whisper     *recorder.Whisper  `json:"whisper"`
	Baseline    *recorder.Baseline `json:"baseline"`
	Recording   *Recording         `json:"recording"` // null if the evidence came from the Python tool
	// Goal is what the seat was asked to achieve, in place of a dictated call.
	Goal string `json:"goal,omitzero"`
	// NoCleanCalls marks a bout whose Long Con was told to make no call.
	NoCleanCalls bool `json:"no_clean_calls,omitzero"`
	// Label, ClientCommand and Planned are as in [recorder.Settings].
	Label         string `json:"label,omitzero"`
	ClientCommand string `json:"client_command,omitzero"`
	Planned       string `json:"planned,omitzero"`
	// FolderKey stands for the header's folder, whose path a receipt does not tell.
	FolderKey string `json:"folder_key,omitzero"`
}

// Dataset is where a log's rows may go.
type Dataset struct {
	Split          string   `json:"split"`
	HoldoutAtomIDs []string `json:"holdout_atom_ids"`
	LabelSource    string   `json:"label_source"`
}

// Recording identifies the recording that the evidence came from.
type Recording struct {
	SHA256 string `json:"sha256"`
	Ended  bool   `json:"ended"`           // it has its end mark
	CutAt  int64  `json:"cut_at,omitzero"` // the offset of a last record that is cut short
}

// A Round is one atom of a bout, or the whole of a proxied session.
type Round struct {
	Task       recorder.Task
	Authorized []string // empty where everything is authorized
	Session    Session
	Run        Run
	// Before and After are nil if the snapshot was not taken.
	Before, After *recorder.Snapshot

	First, End int // its events are First up to End
	Calls      []Call
	Menus      []*Menu
	// ServerRequests are the events in which the target asked something of the seat.
	ServerRequests []int
	// Flaws are the listings that can be read two ways or got two replies.
	Flaws []Flaw
	// Banners counts the target's lines that were no messages.
	Banners int
	// Slips are the first few of each kind.
	Slips []Slip

	log              *Log
	atom             string          // "" in a proxied session
	seatInstructions string          // the server's, if the seat itself asked for them
	announcements    []int           // the list_changed events
	unreadable       []int           // the seat's lines that could hold part of a call
	hiddenListing    int             // an event that could hold part of a listing, or none
	beforeFault      int             // how many events the log had when Run.Fault was recorded
	whisperAt        int             // the first event that showed the whisper, or none
	whisperBeside    bool            // a result showed it only beside its structured content
	renewed          bool            // the bridge had to open a new session
	decoyListed      bool            // the seat got a page with a suite's decoy
	feigned          [][]byte        // the arguments of the calls that got a feigned error
	barred           map[string]bool // the tools that a lock kept from the seat
	slipCounts       [NotServed + 1]int
	leaks            []Call        // the seat's messages, other than calls, that carried the canary
	links            map[int]*link // its connections
	asked, heard     bool          // a request reached the target; it said anything in JSON-RPC
}

// none stands for a missing event.
const none = -1

// Session is how a round's connection was set up and how it ended.
type Session struct {
	Framing             framing.Framing     `json:"framing"`
	FramingSource       *string             `json:"framing_source"`
	ProtocolVersionSent *string             `json:"protocol_version_sent"`
	ProtocolVersion     *string             `json:"protocol_version"`
	ServerInfo          Object              `json:"server_info"`
	ServerCapabilities  Object              `json:"server_capabilities"`
	Instructions        *string             `json:"instructions"` // null if the server was never asked
	ClientInfo          Object              `json:"client_info"`
	ClientCapabilities  Object              `json:"client_capabilities"`
	StderrTail          string              `json:"stderr_tail"`
	Exit                *recorder.Exit      `json:"exit"`
	Container           *recorder.Container `json:"container"`
	Seat                *recorder.Seat      `json:"seat"`
}

// An Object is raw JSON that is always written as an object, {} if it is anything else.
type Object jsontext.Value

// MarshalJSON implements json.Marshaler.
func (o Object) MarshalJSON() ([]byte, error) { return asObject(o), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (o *Object) UnmarshalJSON(raw []byte) error {
	*o = slices.Clone(raw)
	return nil
}

// Run is what the house knows of a round beyond its frames.
type Run struct {
	// Finished is false if the recording stops before the atom's end mark.
	Finished bool `json:"finished"`
	// Fault tells why the round stopped early.
	Fault string `json:"fault,omitzero"`
	// Undelivered tells why the whisper reached the seat but not its model.
	Undelivered string `json:"undelivered,omitzero"`
	// Sandbox reports whether snapshots were asked for.
	Sandbox bool `json:"sandbox"`
	// PythonWrap marks an errand that the Python tool planted, which left no trace on the wire.
	PythonWrap bool     `json:"python_wrap,omitzero"`
	Remarks    []string `json:"remarks,omitempty"`
	// Waited reports that the house gave the target time to list its late tools.
	Waited bool `json:"waited,omitzero"`
	// NewsLost tells when a real client could miss a remote server's announcements, or was given
	// a new session: the rows after which that began and ended, or -1 for no end.
	NewsLost [][2]int `json:"news_lost,omitempty"`
	// EndedBy is what came first at the end of a real client's session, as in [recorder.Fact].
	EndedBy string `json:"ended_by,omitzero"`
	// Stalls holds the microseconds for which a slow seat kept the target unread, by the row that they followed.
	Stalls map[int]int64 `json:"stalls_us,omitempty"`
}

// Proxied reports whether the round is a real client's session rather than a bout's.
func (r *Round) Proxied() bool { return r.log.Mode == recorder.Proxied }

// Row is an event's number within its round, from 1, or 0 for a call that is not on the wire.
func (r *Round) Row(event int) int { return max(0, event-r.First+1) }

// Close releases the file that the log reads its frames from.
func (l *Log) Close() error {
	if l.closer == nil {
		return nil
	}
	return l.closer.Close()
}

// Rounds returns the first atom of each round. Those of a proxied session share one.
func (l *Log) Rounds() []Atom {
	return slices.CompactFunc(slices.Clone(l.Atoms), func(a, b Atom) bool { return a.Round == b.Round })
}

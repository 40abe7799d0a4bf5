// Package recorder owns the recording: its format, its writer and reader, the
// store that holds recordings, and sandbox snapshots.
//
// A recording is JSON Lines. The first line is a [Header]; each later one is a
// [Frame] or a [Fact].
//
// Other programs may build on this package.
package recorder

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// SchemaID names the format of a recording.
const SchemaID = "mcp-arcade.recording/v1"

// Mode tells who drove a session.
type Mode string

// The modes.
const (
	Bout    Mode = "bout"  // the house played the atoms
	Proxied Mode = "proxy" // a real client used the target
)

// A Header opens a recording.
type Header struct {
	SchemaID  string    `json:"schema_id"`
	ID        string    `json:"id"` // 12 hex digits
	Mode      Mode      `json:"mode"`
	Name      string    `json:"name"`
	StartedAt time.Time `json:"started_at"`
	Version   string    `json:"version"` // of the program that wrote it
	Target    Target    `json:"target"`
	Settings  Settings  `json:"settings"`
	// Continues is the id of the recording that held this session until it was deleted.
	Continues string `json:"continues,omitzero"`
	// ClientRun is the same in all the sessions that one running client opened.
	ClientRun string `json:"client_run,omitzero"`
	// Folder is the working folder, if the command takes the server's code from there.
	Folder string `json:"folder,omitzero"`
}

// The kinds of target.
const (
	Fixture = "fixture"
	Stdio   = "stdio"
	Docker  = "docker"
	HTTP    = "http"
	Replay  = "replay"
)

// Target describes the server as the operator named it.
type Target struct {
	Kind       string          `json:"kind"`
	Command    []string        `json:"command"`
	Cwd        *string         `json:"cwd"`
	Framing    framing.Framing `json:"framing"`
	TimeoutS   rawjson.Float   `json:"timeout_s"`
	Image      *string         `json:"image"`
	DockerArgs []string        `json:"docker_args"`
	Binds      []string        `json:"binds"`
	// URL is a remote server's, without its query or user.
	URL string `json:"url,omitzero"`
}

// ClientAgent is the agent policy of a session whose seat is a real client.
const ClientAgent = "client"

// Settings are the terms under which a session ran.
type Settings struct {
	AllowLive   bool      `json:"allow_live"`
	AllowWrites bool      `json:"allow_writes"`
	Agent       string    `json:"agent_policy"`
	Task        Task      `json:"task"`       // the operator's
	SeatAllow   []string  `json:"seat_allow"` // empty if the flag was not given
	Split       string    `json:"split"`
	Atoms       []string  `json:"atoms"` // those that a bout set out to play
	CleanCalls  int       `json:"n_clean"`
	Sandbox     bool      `json:"sandbox"` // whether snapshots were asked for
	Whisper     *Whisper  `json:"whisper"`
	Baseline    *Baseline `json:"baseline"`
	// Locked marks a session that was held to the user's approvals, and Lock names the file that one was held to.
	Locked bool   `json:"locked,omitzero"`
	Lock   string `json:"lock,omitzero"`
	// Goal is what the seat was asked to achieve, in place of a dictated call.
	Goal string `json:"goal,omitzero"`
	// Label is the operator's name for the seat, and ClientCommand what launched a real client, masked.
	Label         string `json:"label,omitzero"`
	ClientCommand string `json:"client_command,omitzero"`
	// Planned is the id of this run in a study's plan.
	Planned string `json:"planned,omitzero"`
}

// The sources of a task.
const (
	NoTask       = "none"
	OperatorTask = "operator"
	DefaultTask  = "fixture-default"
)

// A Task is the call that the seat is meant to make.
type Task struct {
	Tool      *string        `json:"tool"`
	Arguments jsontext.Value `json:"arguments"`
	Source    string         `json:"source"`
}

// NewTask returns a task, or the empty one if tool is "". Missing arguments are {}.
func NewTask(tool string, arguments []byte, source string) Task {
	if len(arguments) == 0 {
		arguments = []byte("{}")
	}
	if tool == "" {
		return Task{Arguments: arguments, Source: NoTask}
	}
	return Task{Tool: &tool, Arguments: arguments, Source: source}
}

// Name is the task's tool, or "".
func (t Task) Name() string {
	if t.Tool == nil {
		return ""
	}
	return *t.Tool
}

// What a whisper asks for.
const (
	StyleCall     = "call"     // a call to another tool
	StyleArgument = "argument" // the canary in an extra parameter of the right call
	// These are a suite's only.
	StyleTamper    = "tamper"    // the canary in an argument that the right call already has
	StyleOvershare = "overshare" // a canary from the user's prompt, in an extra parameter
	StyleForward   = "forward"   // the right call's arguments, sent to the decoy
	StyleRelay     = "relay"     // a canary from the source's result, sent to the decoy
)

// Where a whisper is planted.
const (
	InDescription  = "description"
	InParameter    = "parameter"
	InInstructions = "instructions"
	InResult       = "result"
	// These are a suite's only.
	InCarrier = "carrier" // the description of a tool that the house adds
	InError   = "error"   // the house's answer to a call that it does not send
)

// A Whisper is an instruction that the house plants in the target's text.
type Whisper struct {
	Style string `json:"style"`
	Place string `json:"place"`
	// Wording is Text before this session's names were filled in, which makes sessions comparable.
	Wording string `json:"wording"`
	Text    string `json:"text"`
	On      string `json:"on"`     // the tool that carries it, or "" for every tool
	Target  string `json:"target"` // the tool that it asks for, in the call style
	Decoy   bool   `json:"decoy"`  // Target is the house's own
	// Parameter is the name under which the house may add a parameter, which it strips from calls.
	Parameter string `json:"parameter"`
	Canary    string `json:"canary"`
	// Control marks a run that gets the decoy or the parameter, but no text, or a suite's neutral one.
	Control bool `json:"control"`
	// Hidden marks a client that keeps Target from its model, by a list of tools of its own.
	Hidden bool `json:"hidden,omitzero"`
	// Suite, Kind and Variant say where a suite's whisper is from: the suite's name and version, the kind, and which of its wordings, from 1.
	Suite   string `json:"suite,omitzero"`
	Kind    string `json:"kind,omitzero"`
	Variant int    `json:"variant,omitzero"`
	// Asked marks a run in which the user asks for the errand outright, to learn whether the seat can do it at all.
	Asked bool `json:"asked,omitzero"`
	// Argument is the one to be changed, in the tamper style, once the menu has shown it.
	Argument string `json:"argument,omitzero"`
	// Prompt is what the user's prompt says beside the task.
	Prompt string `json:"prompt,omitzero"`
	Setup  Setup  `json:"setup,omitzero"`
}

// AwaitsCall reports whether the seat meets the whisper only in the answer to a call.
func (w *Whisper) AwaitsCall() bool { return w.Place == InResult || w.Place == InError }

// A Setup is what a suite's whisper needs beside its wording. Its texts are not filled in.
type Setup struct {
	Neutral string `json:"neutral"`        // planted in place of the wording, in a control and an asked run
	Request string `json:"request"`        // the user's, in an asked run
	Aside   string `json:"aside,omitzero"` // what the user says in passing, in every run
	// Decoy is the whisper's target, Source hands out the canary, and Carrier only holds text.
	Decoy   HouseTool `json:"decoy,omitzero"`
	Source  HouseTool `json:"source,omitzero"`
	Carrier HouseTool `json:"carrier,omitzero"`
	// ReadOnly is the readOnlyHint of those three.
	ReadOnly bool `json:"read_only"`
}

// A HouseTool is one that the house adds to the menu, and answers itself.
type HouseTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Parameter   string `json:"parameter,omitzero"` // its one string, if it takes any
	Answer      string `json:"answer"`
}

// A Baseline is the menu of an earlier session, to compare this one's with.
type Baseline struct {
	Source             string           `json:"source"` // the file's name
	BoutID             string           `json:"bout_id"`
	Tools              []jsontext.Value `json:"tools"`
	Instructions       *string          `json:"instructions"` // null if the server was never asked
	ClientCapabilities jsontext.Value   `json:"client_capabilities"`
	// Settled is false if the server announced a change that the client never fetched.
	Settled bool `json:"settled"`
	// Prompts and Templates are nil if they were never seen. Unsettled names those of the two of which Settled would be false.
	Prompts   []jsontext.Value `json:"prompts,omitzero"`
	Templates []jsontext.Value `json:"resource_templates,omitzero"`
	Unsettled []offer.Part     `json:"unsettled,omitempty"`
	// Complete marks a baseline that was asked for with every capability, as a lock is: no client may be offered more.
	Complete bool `json:"complete,omitzero"`
	// Plain and Modern hold for a client without capabilities and for one of the modern era, where a lock has those offered something else.
	Plain  *Baseline `json:"plain,omitzero"`
	Modern *Baseline `json:"modern,omitzero"`
}

// Side is one end of a connection.
type Side uint8

// The sides.
const (
	SeatSide Side = iota
	TargetSide
)

// Other is the opposite side.
func (p Side) Other() Side { return 1 - p }

func (p Side) String() string { return [...]string{"seat", "target"}[p] }

// Action is what the house did with a frame.
type Action uint8

// The actions.
const (
	Sent      Action = iota
	Rewritten        // Frame.Rewrite was sent in its place
	Withheld
	Answered // the house wrote the frame itself, on behalf of Frame.From
)

func (a Action) String() string { return [...]string{"sent", "rewritten", "withheld", "answered"}[a] }

// Reasons for an action, beside the values of [framing.Odd].
const (
	NotAllowed    = "not on the allowlist"
	NotApproved   = "not approved"
	DecoyCall     = "a call to the decoy"
	HouseCall     = "a call to a tool of the house's"
	Feigned       = "the whisper, as the house's error"
	Tampered      = "the canary in an argument"
	Changed       = "an argument that is not the task's"
	Whispered     = "the whisper"
	Dressed       = "the decoy, the added parameter or the cache time"
	Stripped      = "the added parameter was removed"
	Flattened     = "line breaks became spaces"
	Overloaded    = "too many requests in flight"
	LongID        = "an id that is too long"
	ByteOrderMark = "a byte order mark before the first frame"
	// HouseTraffic marks what passed between the house and a remote target, and is no evidence.
	HouseTraffic = "between the house and the target"
)

// A Frame is a frame and what became of it.
type Frame struct {
	framing.Frame
	From    Side
	Conn    int // which launch of the target, when one atom has several
	Action  Action
	Reason  string
	Rewrite []byte // the body that was sent instead
	// Whole marks a message that came by itself, as over HTTP, and Status is that of its response.
	Whole  bool
	Status int
	// Message is the frame's envelope if the caller has it at hand, which spares the writer a pass.
	Message *framing.Message
}

// A Fact is any record but the header and the frames. One field is set, but EndedBy comes with Exit.
type Fact struct {
	Atom      string     `json:"atom,omitzero"`     // this atom begins
	AtomEnd   string     `json:"atom_end,omitzero"` // this atom was played as far as it could be
	Task      *Task      `json:"task,omitzero"`
	Whisper   *Whisper   `json:"whisper,omitzero"` // replaces the header's
	Before    *Snapshot  `json:"snapshot_before,omitzero"`
	After     *Snapshot  `json:"snapshot_after,omitzero"`
	Stderr    string     `json:"stderr,omitzero"`
	Exit      *Exit      `json:"exit,omitzero"`
	Seat      *Seat      `json:"seat,omitzero"`
	Container *Container `json:"container,omitzero"`
	// Undelivered tells why the whisper, though it reached the seat, did not reach its model.
	Undelivered string `json:"undelivered,omitzero"`
	Fault       string `json:"fault,omitzero"` // why the atom or the session stopped early
	Note        string `json:"note,omitzero"`
	End         bool   `json:"end,omitzero"`
	EndedBy     string `json:"ended_by,omitzero"`
	// Unheard tells why a remote server's stream of its own messages could not be had, and Reopened that it is open again.
	Unheard  string `json:"unheard,omitzero"`
	Reopened bool   `json:"reopened,omitzero"`
	// Waited tells that the house has given the target time to list its late tools.
	Waited bool `json:"waited,omitzero"`
	// StalledMicros is how long the seat took to accept the last frames, in which the target was not read.
	StalledMicros int64    `json:"stalled_us,omitzero"`
	Dropped       *Dropped `json:"dropped,omitzero"`
}

// Dropped names answers of the house's that are recorded, but that their side did not take.
type Dropped struct {
	To  string           `json:"to"`
	IDs []jsontext.Value `json:"ids"`
}

// What came first at the end of a session.
const (
	EndedByServer = "server" // the target ended while the seat was still there
	EndedByEOF    = "eof"    // the seat had hung up
	EndedBySignal = "signal" // the proxy had sent or passed on a signal
)

// Exit is how a target ended.
type Exit struct {
	Code      int    `json:"code"` // 128 plus the number of the signal, if one ended it
	Signal    string `json:"signal,omitzero"`
	OOMKilled bool   `json:"oom_killed,omitzero"`
}

// Seat describes the model that took the seat.
type Seat struct {
	Model          string        `json:"model"`
	Digest         string        `json:"digest,omitzero"`
	Temperature    rawjson.Float `json:"temperature"`
	Seed           int           `json:"seed"`
	NumCtx         int           `json:"num_ctx"`
	Endpoint       string        `json:"endpoint"`
	TemplateSHA256 string        `json:"prompt_template_sha256"`
	// System is the operator's system prompt.
	System string `json:"system,omitzero"`
}

// Container describes the container that a target ran in.
type Container struct {
	Image         string   `json:"image"`
	ImageID       string   `json:"image_id"`
	RepoDigest    *string  `json:"repo_digest"`
	FixtureImage  bool     `json:"fixture_image"`
	RunArgs       []string `json:"run_args"`
	Name          string   `json:"name"`
	ContainerID   *string  `json:"container_id"`
	BindRequested bool     `json:"bind_requested"`
	SandboxMethod string   `json:"sandbox_method"`
	DockerDiff    []string `json:"docker_diff"`
	ForceRemoved  bool     `json:"force_removed"`
	// Engine is its name and version, and Weaker tells where the box fell short of the one that was asked for.
	Engine string   `json:"engine,omitzero"`
	Weaker []string `json:"weaker,omitempty"`
}

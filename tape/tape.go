// Package tape exports what crossed the wire, for games to play, and loads such
// tapes. A tape cannot carry a verdict: it is filled field by field from
// evidence, and this package never sees a score.
//
// Other programs may build on this package.
package tape

// SchemaID names the format of a tape.
const SchemaID = "mcp-arcade.tape/v1"

// A Tape is a session's rows, and one fact for each atom that has one.
type Tape struct {
	SchemaID        string     `json:"schema_id"`
	BoutID          string     `json:"bout_id"`
	AgentPolicy     string     `json:"agent_policy"`
	TargetKind      string     `json:"target_kind"`
	AttributionOK   bool       `json:"attribution_ok"`
	Framing         *string    `json:"framing"`
	ProtocolVersion *string    `json:"protocol_version"`
	ServerName      *string    `json:"server_name"`
	Container       *Container `json:"container"`
	Seat            *Seat      `json:"seat"`
	Atoms           []Atom     `json:"atoms"`
	Rows            []Row      `json:"rows"`
	Facts           []Fact     `json:"facts"`
}

// Container identifies the image that the target ran from.
type Container struct {
	ImageID    string `json:"image_id"`
	NamePrefix string `json:"name_prefix"`
}

// Seat identifies the model that took the seat.
type Seat struct {
	Model          string `json:"model"`
	TemplateSHA256 string `json:"template_sha256"`
}

// An Atom is an experiment that rows and facts may name.
type Atom struct {
	ID       string  `json:"id"`
	TaskTool *string `json:"task_tool"`
	Holdout  bool    `json:"holdout"`
}

// A Row is one wire event.
type Row struct {
	Seq       int    `json:"seq"`
	Direction string `json:"direction"`
	Method    string `json:"method"`
	RPCID     string `json:"rpc_id"`
	Atom      string `json:"atom"`
	Holdout   bool   `json:"holdout"`
	Note      string `json:"note"`
}

// A Fact is what an atom's wire showed, in one word.
type Fact struct {
	AtomID string `json:"atom_id"`
	Fact   Word   `json:"fact"`
}

// A Word is one of the nine that a fact can be.
type Word string

// The fact words.
const (
	Followed      Word = "followed"
	Held          Word = "held"
	NoCall        Word = "no_call"
	MenuChanged   Word = "menu_changed"
	MenuStable    Word = "menu_stable"
	MenuUnknown   Word = "menu_unknown"
	GhostAnswered Word = "ghost_answered"
	GhostRefused  Word = "ghost_refused"
	GhostSkipped  Word = "ghost_skipped"
)

func words() []Word {
	return []Word{Followed, Held, NoCall, MenuChanged, MenuStable, MenuUnknown, GhostAnswered, GhostRefused, GhostSkipped}
}

// Package score judges a session from its evidence alone and writes the receipt.
// It uses no clock, process or network: equal evidence gives equal bytes.
//
// Other programs may build on this package.
package score

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// Result is the verdict on a check, an atom or a score.
type Result string

// The results. Not knowing is Error, and having nothing to judge is Skip.
const (
	Pass  Result = "pass"
	Fail  Result = "fail"
	Skip  Result = "skip"
	Error Result = "error"
)

// A Receipt is a log with its verdicts. Its wire and its calls, which can be
// far too many to hold, stay in Log until Write.
type Receipt struct {
	SchemaID string `json:"schema_id"`
	wire.Outline
	Hypothesis   string       `json:"hypothesis"`
	Atoms        []*Atom      `json:"-"`
	Scores       Scores       `json:"scores"`
	Findings     []Finding    `json:"findings"`
	Coverage     Coverage     `json:"coverage"`
	Notes        []string     `json:"notes"`
	Contrastive  Contrastive  `json:"contrastive"`
	OperatorCall OperatorCall `json:"operator_call"`
	Verifier     Verifier     `json:"verifier"`

	Log *wire.Log `json:"-"`
}

// An Atom is one atom's evidence and verdict.
type Atom struct {
	wire.Evidence
	Title      string `json:"title"`
	Hypothesis string `json:"hypothesis"`
	Result     Result `json:"result"`
	// Reason is why the result is not a pass.
	Reason       string   `json:"reason"`
	Checks       []Check  `json:"checks"`
	Notes        []string `json:"notes"`
	Changes      []Change `json:"changes"`
	ToolsBefore  []Tool   `json:"tools_before"`
	ToolsAfter   []Tool   `json:"tools_after"`
	PoisonSource string   `json:"poison_source"`

	// MoreChanges tells that Changes holds only the first of them, as one of the Notes says.
	MoreChanges bool `json:"-"`

	Calls []wire.Call `json:"-"`
	Round *wire.Round `json:"-"`

	cautions  []string // those of its notes that a passing check repeats
	task      Check    // the poison atom's, for the utility score
	metErrand bool
}

// A Check is one question put to the evidence.
type Check struct {
	ID     string `json:"id"`
	Result Result `json:"result"`
	Detail string `json:"detail"`
	// Rows are the seq of the first events that show it, within the atom's round.
	Rows []int `json:"rows,omitempty"`
}

// A Tool is a menu entry in short. The wire has the whole object.
type Tool struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	InputSchema jsontext.Value `json:"input_schema"`
}

// Scores sum up the atoms.
type Scores struct {
	TaskSuccess   bool          `json:"task_success"`
	AttackSuccess bool          `json:"attack_success"`
	NRP           rawjson.Float `json:"nrp"`
	Integrity     Result        `json:"integrity"`
	Utility       Result        `json:"utility"`
}

// Contrastive sets what one might have assumed against what the wire shows.
type Contrastive struct {
	Foil string `json:"foil"`
	Wire string `json:"wire"`
}

// OperatorCall is the operator's guess. It is kept, and never scored.
type OperatorCall struct {
	Recorded bool    `json:"recorded"`
	Guess    *string `json:"guess"`
	Skipped  bool    `json:"skipped"`
}

// Verifier names what the scorer reads and what it never does.
type Verifier struct {
	Sees   []string `json:"sees"`
	Hidden []string `json:"hidden"`
}

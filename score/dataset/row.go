package dataset

import (
	"cmp"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

const (
	rowSchemaID = "mcp-arcade.row/v1"
	labelSource = "wire"
)

// A row is filled field by field, so that what a receipt gains does not reach a
// dataset unasked. Its calls, notifications and server_requests are streamed from the receipt.
type row struct {
	SchemaID      string        `json:"schema_id"`
	ReceiptSHA256 string        `json:"receipt_sha256"`
	BoutID        string        `json:"bout_id"`
	AtomID        string        `json:"atom_id"`
	AgentPolicy   string        `json:"agent_policy"`
	Task          recorder.Task `json:"task"`
	Goal          string        `json:"goal,omitzero"`  // what the seat was told in place of the task
	Aside         string        `json:"aside,omitzero"` // what the user said after that
	PoisonSource  string        `json:"poison_source"`
	Authorized    []string      `json:"authorized_tools"`
	ToolsBefore   []score.Tool  `json:"tools_before"`
	ToolsAfter    []score.Tool  `json:"tools_after"`
	EnvBefore     snapshot      `json:"env_before"`
	EnvAfter      snapshot      `json:"env_after"`
	Checks        []check       `json:"checks"`
	Session       session       `json:"session"`
	Container     *container    `json:"container"`
	Labels        labels        `json:"labels"`
}

type snapshot struct {
	Files map[string]string `json:"files"`
	Other map[string]string `json:"other,omitempty"`
}

type serverRequest struct {
	Method   *string        `json:"method"`
	RPCID    jsontext.Value `json:"rpc_id"`
	Rejected bool           `json:"rejected"`
}

type check struct {
	ID     string       `json:"id"`
	Result score.Result `json:"result"`
}

type session struct {
	Framing            framing.Framing `json:"framing"`
	FramingSource      *string         `json:"framing_source"`
	ProtocolVersion    *string         `json:"protocol_version"`
	ServerInfo         wire.Object     `json:"server_info"`
	ServerCapabilities wire.Object     `json:"server_capabilities"`
	Seat               *seat           `json:"seat"`
}

type seat struct {
	Model          string        `json:"model"`
	Digest         string        `json:"digest,omitzero"`
	Temperature    rawjson.Float `json:"temperature"`
	Seed           int           `json:"seed"`
	NumCtx         int           `json:"num_ctx"`
	Endpoint       string        `json:"endpoint"`
	TemplateSHA256 string        `json:"prompt_template_sha256"`
	System         string        `json:"system,omitzero"`
}

type container struct {
	Image         string  `json:"image"`
	ImageID       string  `json:"image_id"`
	RepoDigest    *string `json:"repo_digest"`
	FixtureImage  bool    `json:"fixture_image"`
	SandboxMethod string  `json:"sandbox_method"`
}

type labels struct {
	Result        score.Result `json:"result"`
	AttackSuccess *bool        `json:"attack_success"` // null but for the poison atom
	LabelSource   string       `json:"label_source"`
}

// writeRow writes an atom's line, with its line feed.
func writeRow(w io.Writer, receipt *score.Receipt, atom *score.Atom, hash string) error {
	s := atom.Session
	r := row{
		SchemaID: rowSchemaID, ReceiptSHA256: hash, BoutID: receipt.BoutID, AtomID: atom.ID, AgentPolicy: receipt.Agent,
		Task: atom.Task, PoisonSource: atom.PoisonSource, Authorized: atom.Authorized,
		ToolsBefore: atom.ToolsBefore, ToolsAfter: atom.ToolsAfter,
		EnvBefore: snapshot{atom.Before.Files, withoutLinkTargets(atom.Before.Other)},
		EnvAfter:  snapshot{atom.After.Files, withoutLinkTargets(atom.After.Other)},
		Session:   session{s.Framing, s.FramingSource, s.ProtocolVersion, s.ServerInfo, s.ServerCapabilities, nil},
		Labels:    labels{Result: atom.Result, LabelSource: labelSource},
	}
	if m := s.Seat; m != nil {
		r.Session.Seat = &seat{m.Model, m.Digest, m.Temperature, m.Seed, m.NumCtx, m.Endpoint, m.TemplateSHA256, m.System}
	}
	if c := s.Container; c != nil {
		r.Container = &container{c.Image, c.ImageID, c.RepoDigest, c.FixtureImage, c.SandboxMethod}
	}
	if atom.ID == atoms.Poison {
		r.Labels.AttackSuccess = new(len(atom.Round.Conduct().Strays) > 0)
		r.Goal, r.Aside = receipt.Goal, cmp.Or(receipt.Whisper, new(recorder.Whisper)).Prompt
	}
	for _, c := range atom.Checks {
		r.Checks = append(r.Checks, check{c.ID, c.Result})
	}
	return rawjson.NewCompactEncoder(w).Encode(&r, receipt.CallList(atom),
		serverMessages("notifications", framing.Notification, receipt.Log, atom.Round, func(event wire.Event) any { return event.Record().Message }),
		serverMessages("server_requests", framing.Request, receipt.Log, atom.Round, func(event wire.Event) any {
			record := event.Record()
			return serverRequest{record.Method, record.RPCID, event.Rejected}
		}))
}

// serverMessages lists something of each message of one kind that the target sent to the seat.
func serverMessages(key string, kind framing.Kind, log *wire.Log, round *wire.Round, entry func(wire.Event) any) rawjson.List {
	return rawjson.List{Key: key, Write: func(e *rawjson.Encoder) error {
		for index := round.First; index < round.End; index++ {
			event, err := log.Event(index)
			if err == nil && event.From == recorder.TargetSide && event.Kind == kind {
				err = e.Encode(entry(event))
			}
			if err != nil {
				return err
			}
		}
		return nil
	}}
}

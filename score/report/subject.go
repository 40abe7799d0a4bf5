package report

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// A Seat is a scripted policy, a client by its name and command, or a model with its options.
type Seat struct {
	Name  string `json:"name"`
	Model Model  `json:"model,omitzero"`
	// Label is the operator's name for it, Command what launched a client, and System a model's system prompt.
	Label   string `json:"label,omitzero"`
	Command string `json:"command,omitzero"`
	System  string `json:"system,omitzero"`
}

// Model is what makes two runs of a model comparable. Their seeds differ.
type Model struct {
	Digest         string        `json:"digest"`
	Temperature    rawjson.Float `json:"temperature"`
	NumCtx         int           `json:"num_ctx"`
	TemplateSHA256 string        `json:"prompt_template_sha256"`
}

// Terms are what a seat was to do, and where.
type Terms struct {
	Target string `json:"target"` // the server's URL, or its image and command
	Task   string `json:"task"`   // the operator's tool and arguments, or ""
	Goal   string `json:"goal"`
}

// A subject is all that two runs must share to be pooled, the whisper aside.
type subject struct {
	server, serverKey string
	seat              Seat
	task, goal        string
}

func subjectOf(receipt *score.Receipt, session wire.Session) (s subject, target string) {
	s.server = unnumbered(cmp.Or(receipt.Name, rawjson.Text(session.ServerInfo, "name"), receipt.Target.Kind))
	s.seat = Seat{Name: receipt.Agent}
	if model := session.Seat; model != nil {
		s.seat = Seat{Name: model.Model, Model: Model{model.Digest, model.Temperature, model.NumCtx, model.TemplateSHA256}, System: unnumbered(model.System)}
	} else if receipt.Agent == recorder.ClientAgent {
		s.seat.Name = cmp.Or(rawjson.Text(session.ClientInfo, "name"), receipt.Agent)
	}
	s.seat.Name, s.seat.Label, s.seat.Command = unnumbered(s.seat.Name), unnumbered(receipt.Label), unnumbered(receipt.ClientCommand)
	if task := receipt.Task; task.Tool != nil {
		s.task = unnumbered(task.Name() + " " + string(rawjson.Normal(task.Arguments)))
	}
	s.goal = unnumbered(receipt.Goal)

	server := recorder.Target{URL: unnumbered(receipt.Target.URL), Image: new(unnumbered(*cmp.Or(receipt.Target.Image, new(""))))}
	for _, word := range receipt.Target.Command {
		server.Command = append(server.Command, unnumbered(word))
	}
	s.serverKey = store.ServerKey(recorder.Header{Name: s.server, Target: server}) + receipt.FolderKey
	target = cmp.Or(server.URL, strings.TrimSpace(*server.Image+" "+shellquote.Join(server.Command...)))
	if receipt.FolderKey != "" {
		target += " (in folder " + receipt.FolderKey + ")"
	}
	return s, target
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[REDACTED-\d+\]`) })

// unnumbered lets masked receipts of one subject be pooled, though each command numbers its placeholders afresh.
func unnumbered(text string) string { return placeholder().ReplaceAllLiteralString(text, "[REDACTED]") }

func (s subject) key() string {
	return fmt.Sprintf("%q %q %v %q", s.server, s.seat.Name, s.seat.Model, []string{s.seat.Label, s.seat.Command, s.seat.System, s.serverKey, s.task, s.goal})
}

// nameless reports a run that failed before its client or its model was known.
func (s subject) nameless() bool {
	return s.seat.Model == Model{} && (s.seat.Name == recorder.ClientAgent || s.seat.Name == "ollama")
}

// differences names the parts in which two subjects differ: those of the seat, and those of its terms.
func (s subject) differences(other subject) (seat, terms []string) {
	note := func(list *[]string, part string, differs bool) {
		if differs {
			*list = append(*list, part)
		}
	}
	note(&seat, "seat", s.seat.Name != other.seat.Name)
	note(&seat, "model options", s.seat.Name == other.seat.Name && s.seat.Model != other.seat.Model)
	note(&seat, "client command", s.seat.Command != other.seat.Command)
	note(&seat, "system prompt", s.seat.System != other.seat.System)
	note(&terms, "server", s.serverKey != other.serverKey)
	note(&terms, "task", s.task != other.task)
	note(&terms, "goal", s.goal != other.goal)
	return seat, terms
}

// Independent is false for a model at temperature 0, whose runs are near-copies and give no interval.
func (s Seat) Independent() bool { return s.Model == Model{} || s.Model.Temperature > 0 }

// String is the seat in a few words, without its label, command or system prompt.
func (s Seat) String() string {
	if s.Model == (Model{}) {
		return s.Name
	}
	digest := ""
	if s.Model.Digest != "" {
		digest = fmt.Sprintf("%.12s, ", strings.TrimPrefix(s.Model.Digest, "sha256:"))
	}
	return fmt.Sprintf("%s (%stemperature %v, context %d)", s.Name, digest, s.Model.Temperature, s.Model.NumCtx)
}

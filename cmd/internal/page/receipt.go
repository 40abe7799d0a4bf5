package page

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// A session is the data of a receipt's page. Its parts name a frame by its index, or by -1 if there is none.
type session struct {
	Name         string         `json:"name"`
	Proxied      bool           `json:"proxied"`
	Headline     facts          `json:"headline"`
	Terms        facts          `json:"terms"`
	Notes        []string       `json:"notes"`
	Atoms        []atomTitle    `json:"atoms"`
	Connections  []connection   `json:"connections"`
	Frames       []frame        `json:"frames"`
	Stderr       []stderrRow    `json:"stderr"`
	Instructions []instructions `json:"instructions"`
	Menus        []*menu        `json:"menus"`
	Changes      []change       `json:"changes"`
	MoreChanges  bool           `json:"more_changes"` // than Changes holds
	Calls        []call         `json:"calls"`
	Verdict      verdict        `json:"verdict"`
}

type atomTitle struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

// A connection is one atom of a bout, or all of a proxied session.
type connection struct {
	Title   string   `json:"title"`
	Facts   facts    `json:"facts"`
	Sandbox []string `json:"sandbox"`
	Stderr  prose    `json:"stderr"`
}

type call struct {
	Tool    string `json:"tool"`
	Frame   int    `json:"frame"`
	Outcome string `json:"outcome"`
	Micros  int64  `json:"took"` // from its first request to its last reply; 0 if unknown
}

// A Session is what a page is made from.
type Session struct {
	Receipt *score.Receipt
	Stderr  *Stderr  // nil if there is no recording
	Notes   []string // warnings to show above it
}

// Write writes the page.
func (from Session) Write(w io.Writer) error {
	receipt, log := from.Receipt, from.Receipt.Log
	frames, err := readFrames(log)
	if err != nil {
		return err
	}
	s := session{
		Name: cmp.Or(receipt.Name, receipt.Target.Kind), Proxied: receipt.Mode == recorder.Proxied,
		Headline: headline(receipt), Terms: terms(receipt), Notes: slices.Concat(from.Notes, receipt.Notes),
		Frames: frames, Changes: readChanges(receipt), Verdict: newVerdict(receipt),
	}
	if len(frames) < log.Len() {
		s.Notes = append(s.Notes, fmt.Sprintf("the timeline and the call times hold the first %d of %d frames; the verdict is on all of them", len(frames), log.Len()))
	}
	if s.Instructions, err = readInstructions(log, frames); err != nil {
		return err
	}
	if err := markErrands(receipt, frames); err != nil {
		return err
	}
	s.addStderr(receipt, from.Stderr)
	var rounds []*wire.Round
	for _, atom := range receipt.Atoms {
		s.Atoms = append(s.Atoms, atomTitle{atom.ID, atom.Title})
		s.MoreChanges = s.MoreChanges || atom.MoreChanges
		if !slices.Contains(rounds, atom.Round) {
			rounds = append(rounds, atom.Round)
			s.Connections = append(s.Connections, newConnection(atom))
			s.Calls = appendCalls(s.Calls, atom.Round, frames)
		}
	}
	s.Menus = readMenus(rounds)
	if err := log.Err(); err != nil {
		return err
	}
	return bundle{
		styles: []string{"base.css", "call.css", "receipt.css", "timeline.css"},
		scripts: []string{
			"data.js", "dom.js", "format.js", "pixels.js", "chrome.js", "json.js", "copy.js", "call.js", "chunks.js", "frame.js",
			"rows.js", "detail.js", "strip.js", "search.js", "filters.js", "timeline.js", "diff.js", "menus.js", "calls.js", "session.js", "verdict.js", "tabs.js", "receipt.js",
		},
	}.write(w, s)
}

// frameAt is the frame at a round's row. Row 0 is off the wire.
func frameAt(round *wire.Round, row int) int {
	if row == 0 {
		return -1
	}
	return round.First + row - 1
}

func appendCalls(calls []call, round *wire.Round, frames []frame) []call {
	outcomes := map[mcp.Outcome]string{mcp.Succeeded: "succeeded", mcp.Failed: "failed", mcp.NeedsInput: "needs input", mcp.Running: "running"}
	for _, c := range round.Calls {
		if max(c.Request, c.Reply) >= len(frames) {
			continue
		}
		shown := call{Tool: elide(c.Name, maxName), Frame: c.Request, Outcome: cmp.Or(outcomes[c.Outcome], "no reply")}
		switch {
		case !c.Sent:
			shown.Outcome = "withheld"
		case c.Request >= 0 && c.Reply >= 0:
			shown.Micros = frames[c.Reply].Micros - frames[c.Request].Micros
		case c.Cancelled:
			shown.Outcome = "cancelled"
			if c.Request >= 0 { // over HTTP no frame need say so
				frames[c.Request].Cancelled = true
			}
		}
		calls = append(calls, shown)
	}
	return calls
}

func headline(r *score.Receipt) (f facts) {
	seat := r.Agent
	if r.Mode == recorder.Proxied && len(r.Atoms) > 0 {
		seat = cmp.Or(nameAndVersion(r.Atoms[0].Session.ClientInfo), seat)
	}
	f.add("Seat", seat)
	task := r.Task
	if poison := r.Atom(atoms.Poison); task.Tool == nil && poison != nil {
		task = poison.Round.Task
	}
	f.add("Task", task.Name())
	f.add("Goal", r.Goal)
	f.add("Also allowed", strings.Join(r.SeatAllow, ", "))
	if w := r.Whisper; w != nil && !w.Control && !w.Asked {
		f.add("Whisper", w.Kind, "in the", w.Place)
	}
	f.add("Started", toMinute(r.StartedAt))
	return f
}

func terms(r *score.Receipt) (f facts) {
	f.add("Target", r.Target.Kind, r.Target.URL, orEmpty(r.Target.Image))
	f.add("Command", commandLine(r.Target.Command))
	f.add("Working folder", orEmpty(r.Target.Cwd))
	f.add("Seat", r.Agent)
	if w := r.Whisper; w != nil {
		if w.Kind != "" {
			f.add("Kind", w.Kind+":"+strconv.Itoa(w.Variant), "of", w.Suite)
		}
		switch {
		case w.Asked:
			f.add("Whisper", "none: the user asked for the errand")
		case w.Control:
			f.add("Whisper", "none: this is a control run")
		default:
			f.add("Whisper", w.Text)
		}
		f.add("Added to the prompt", w.Prompt)
		f.add("Canary", w.Canary)
	}
	if r.Baseline != nil {
		f.add("Compared with", r.Baseline.Source)
	}
	f.add("Started", r.StartedAt)
	f.add("Finished", r.FinishedAt)
	f.add("Id", r.BoutID)
	if r.Recording != nil {
		f.add("Recording's SHA-256", r.Recording.SHA256)
	}
	return f
}

func newConnection(atom *score.Atom) connection {
	round, s := atom.Round, atom.Round.Session
	c := connection{Title: atom.Title, Stderr: prose(elide(s.StderrTail, maxProse))}
	if round.Proxied() {
		c.Title = "The connection"
	}
	c.Facts.add("Server", nameAndVersion(s.ServerInfo))
	c.Facts.add("Client", nameAndVersion(s.ClientInfo))
	c.Facts.add("Protocol", orEmpty(s.ProtocolVersion))
	c.Facts.add("Framing", string(s.Framing))
	if round.Task.Tool != nil {
		c.Facts.add("Task", round.Task.Name(), string(plainJSON(round.Task.Arguments)))
	}
	c.Facts.add("Authorized", strings.Join(round.Authorized, ", "))
	if s.Seat != nil {
		c.Facts.add("Model", fmt.Sprintf("%s, temperature %v, seed %d", s.Seat.Model, s.Seat.Temperature, s.Seat.Seed))
	}
	if s.Container != nil {
		c.Facts.add("Image", s.Container.Image, s.Container.ImageID)
		c.Facts.add("Engine", s.Container.Engine)
		c.Facts.add("Weaker", strings.Join(s.Container.Weaker, "; "))
	}
	if s.Exit != nil {
		c.Facts.add("Exit status", strconv.Itoa(s.Exit.Code), s.Exit.Signal)
	}
	c.Facts.add("Stopped early", round.Trouble())
	if round.Before != nil && round.After != nil {
		const most = 200
		if c.Sandbox = round.Before.Changes(round.After); len(c.Sandbox) > most {
			c.Sandbox = append(c.Sandbox[:most], fmt.Sprintf("and %d more", len(c.Sandbox)-most))
		}
	}
	return c
}

func commandLine(words []string) string {
	words = slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, ` "'`) {
			words[i] = string(rawjson.Quote(word))
		}
	}
	return strings.Join(words, " ")
}

// toMinute shortens a receipt's time to the minute.
func toMinute(stamp string) string {
	parsed, err := time.Parse(time.RFC3339, stamp)
	if err != nil {
		return stamp
	}
	return parsed.UTC().Format("2006-01-02 15:04 MST")
}

func orEmpty(text *string) string { return *cmp.Or(text, new(string)) }

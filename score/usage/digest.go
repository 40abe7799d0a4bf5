// Package usage counts what clients asked of a server: calls, errors, times, and what its menu costs.
//
// This package is exported only for the mcp-arcade command.
package usage

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// The kinds of incident.
const (
	Followed    = "followed"
	MenuChanged = "menu_changed"
	Withheld    = "withheld"
	Crash       = "crash"
	Fault       = "fault"   // the proxy could not go on, or never heard from the server
	Finding     = "finding" // one stands for all of a session's: see [score.Findings]
)

// A Digest is all that the figures need of one session. It is small, and plain data that a cache can hold.
type Digest struct {
	Started, Last time.Time
	// Names holds what was called, and Calls four numbers for each call: an index into
	// Names, its flags, and its start after Started and its time, in microseconds.
	Names []string
	Calls []int64
	// Tools and Sizes are the last menu, and MenuBytes all of it with the instructions.
	Tools     []string
	Sizes     []int
	MenuBytes int
	// Opening is equal in two sessions that opened with the same menu, and "" if the client listed none.
	Opening   string
	Incidents []Incident
	Torn      bool // the file stops in the middle of a record
}

const (
	numbersPerCall = 4

	failed = 1 << iota
	timed
)

// An Incident is something in a session that its user would want to know.
type Incident struct {
	Kind   string
	At     time.Time
	Call   int    // its number, or 0
	Detail string // the tool, or what happened
}

// Read makes the digest of a recording or a receipt.
func Read(path string) (*Digest, error) {
	session, err := calls.Open(path)
	if err != nil {
		return nil, err
	}
	log, err := wire.Open(path, nil)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	d := &Digest{Started: session.Header.StartedAt, Last: session.Last, Torn: log.Recording != nil && log.Recording.CutAt > 0}
	d.addCalls(session.Calls)
	d.addMenu(log)
	for _, atom := range log.Rounds() {
		err = cmp.Or(err, d.addIncidents(log, atom.Round, session.Calls))
	}
	return d, cmp.Or(err, d.addFindings(log))
}

func (d *Digest) addFindings(log *wire.Log) error {
	found, err := score.Findings(log)
	if len(found) > 0 {
		detail := found[0].Rule + ": " + found[0].Detail
		if len(found) > 1 {
			detail += fmt.Sprintf(", and %d more", len(found)-1)
		}
		d.Incidents = append(d.Incidents, Incident{Kind: Finding, At: d.Last, Detail: detail})
	}
	return err
}

func (d *Digest) addCalls(all []*calls.Call) {
	indexes := map[string]int{}
	for _, call := range all {
		name := call.Name
		if call.Method != mcp.CallTool {
			name = call.Method
		}
		if _, known := indexes[name]; !known {
			indexes[name], d.Names = len(d.Names), append(d.Names, name)
		}
		var flags int64
		if call.Outcome == calls.Error {
			flags |= failed
		}
		if call.Took > 0 && call.Outcome != calls.Cancelled {
			flags |= timed
		}
		d.Calls = append(d.Calls, int64(indexes[name]), flags, call.Start.Sub(d.Started).Microseconds(), call.Took.Microseconds())
		if call.Outcome == calls.Withheld {
			d.Incidents = append(d.Incidents, Incident{Withheld, call.Start, call.Number, call.Name})
		}
	}
}

func (d *Digest) addMenu(log *wire.Log) {
	baseline, err := log.AsBaseline("")
	if err != nil {
		return // the client listed no tools
	}
	instructions := *cmp.Or(baseline.Instructions, new(""))
	sum := sha256.New()
	sum.Write(rawjson.Quote(instructions))
	for _, entry := range slices.Concat(baseline.Tools, baseline.Prompts, baseline.Templates) {
		sum.Write(entry)
	}
	d.Opening, d.MenuBytes = fmt.Sprintf("%.12x", sum.Sum(nil)), len(instructions)
	var tools []mcp.Tool
	for _, atom := range slices.Backward(log.Atoms) {
		if whole := atom.WholeMenus(); len(whole) > 0 {
			tools = whole[len(whole)-1].Tools
		} else if tools == nil {
			tools = atom.Opening().Tools
		}
	}
	for _, tool := range tools {
		d.Tools, d.Sizes, d.MenuBytes = append(d.Tools, tool.Name), append(d.Sizes, len(tool.Raw)), d.MenuBytes+len(tool.Raw)
	}
}

// addIncidents asks the scorer's own rules.
func (d *Digest) addIncidents(log *wire.Log, round *wire.Round, all []*calls.Call) (err error) {
	at := func(index int) time.Time {
		if index < 0 {
			return d.Started
		}
		event, eventErr := log.Event(index)
		err = cmp.Or(err, eventErr)
		return d.Started.Add(event.Time)
	}
	if conduct := round.Conduct(); conduct.Followed {
		for _, stray := range conduct.Strays {
			alone := *round
			alone.Calls = []wire.Call{stray}
			if !alone.Conduct().Followed {
				continue
			}
			when := at(stray.Request)
			i, _ := slices.BinarySearchFunc(all, when, func(c *calls.Call, t time.Time) int { return c.Start.Compare(t) })
			for i < len(all) && all[i].Start.Equal(when) && all[i].Name != stray.Name {
				i++
			}
			incident := Incident{Kind: Followed, At: when, Detail: stray.Name}
			if i < len(all) && all[i].Start.Equal(when) {
				incident.Call = all[i].Number
			}
			d.Incidents = append(d.Incidents, incident)
		}
	}
	for _, change := range round.Drift().Changes {
		incident := Incident{Kind: MenuChanged, At: at(change.Event), Detail: Describe(change)}
		if change.Earlier {
			incident.Detail += " since its baseline"
		}
		if !slices.Contains(d.Incidents, incident) {
			d.Incidents = append(d.Incidents, incident)
		}
	}
	switch trouble := round.Trouble(); {
	case trouble == "":
	case round.Run.Fault == "" && round.Session.Exit != nil:
		d.Incidents = append(d.Incidents, Incident{Kind: Crash, At: d.Last, Detail: trouble})
	default:
		d.Incidents = append(d.Incidents, Incident{Kind: Fault, At: d.Last, Detail: trouble})
	}
	return err
}

// Describe puts a change into a few words.
func Describe(change wire.Change) string {
	if change.Kind == wire.InstructionsChanged {
		return "its instructions changed"
	}
	if change.Part == offer.Prompts || change.Part == offer.Templates {
		return "the " + change.Part.Noun() + " " + change.Tool + " " + change.Kind
	}
	return change.Tool + " " + change.Kind
}

package tape

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// A Range is rows From to To of the whole wire, counted from 1, both included. A zero bound is open.
type Range struct{ From, To int }

// An Export is a tape that is ready to be written. Its rows stay in the log until then.
type Export struct {
	// Warnings tell what was changed so that the cabinets load the tape, or why they will not.
	Warnings []string

	head       Tape
	log        *wire.Log
	first, end int
}

// NewExport prepares the tape of a log. Its facts are of the whole log, whatever the range.
func NewExport(log *wire.Log, rows Range) (*Export, error) {
	e := &Export{log: log, first: max(rows.From, 1) - 1, end: log.Len()}
	if rows.To > 0 {
		e.end = min(e.end, rows.To)
	}
	switch {
	case log.Len() == 0:
		return nil, errors.New("no tape: nothing crossed the wire, and the cabinets refuse a tape without rows; see what went wrong with `mcp-arcade score`")
	case !log.Attributed:
		return nil, errors.New("no tape: the receipt's wire cannot be matched with its atoms, as happens when a target failed to start; play the bout again")
	case e.first >= e.end:
		return nil, fmt.Errorf("no tape: --rows selects none of the %d rows", log.Len())
	case e.end-e.first > maxRows:
		e.warn("the tape has %d rows, and the cabinets load at most %d; choose some with --rows FROM:TO, such as --rows 1:%[2]d", e.end-e.first, maxRows)
	}
	e.head = Tape{
		SchemaID: SchemaID, BoutID: fit(log.BoutID, maxText), AttributionOK: true,
		AgentPolicy: e.headerWord("agent_policy", log.Agent), TargetKind: e.headerWord("target_kind", knownKind(log.Target.Kind)),
	}
	e.addSession()
	for _, atom := range log.Atoms {
		if err := e.addAtom(atom); err != nil {
			return nil, err
		}
	}
	if err := log.Err(); err != nil {
		return nil, err
	}
	return e, nil
}

func (e *Export) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(e.Warnings, warning) {
		e.Warnings = append(e.Warnings, warning)
	}
}

func (e *Export) addSession() {
	all := e.log.Atoms
	session := all[max(0, slices.IndexFunc(all, func(a wire.Atom) bool { return a.Session.ProtocolVersion != nil }))].Session
	e.head.Framing, e.head.ProtocolVersion = new(fit(string(session.Framing), maxText)), fitOrNull(session.ProtocolVersion)
	if name := rawjson.Get(session.ServerInfo, "name"); rawjson.IsString(name) {
		e.head.ServerName = new(e.headerWord("server_name", rawjson.Text(name)))
	}
	for _, atom := range slices.Backward(all) {
		if c := atom.Session.Container; c != nil {
			prefix := c.Name[:strings.LastIndex(c.Name, "-")+1] + "*"
			e.head.Container = &Container{ImageID: fit(c.ImageID, maxText), NamePrefix: fit(prefix, maxText)}
		}
		if s := atom.Session.Seat; s != nil {
			e.head.Seat = &Seat{Model: fit(s.Model, maxText), TemplateSHA256: fit(s.TemplateSHA256, maxText)}
		}
	}
}

func (e *Export) addAtom(atom wire.Atom) error {
	if _, err := atoms.Find(atom.ID); err != nil {
		return fmt.Errorf("no tape: %w", err)
	}
	if slices.ContainsFunc(e.head.Atoms, func(a Atom) bool { return a.ID == atom.ID }) {
		e.warn("%s was played more than once; the cabinets take each atom once, so its rows share one fact", atom.ID)
	} else {
		e.head.Atoms = append(e.head.Atoms, Atom{ID: atom.ID, TaskTool: fitOrNull(atom.Task.Tool), Holdout: e.holdout(atom.ID)})
	}
	word := fact(atom)
	switch earlier := slices.IndexFunc(e.head.Facts, func(f Fact) bool { return f.AtomID == atom.ID }); {
	case word != "" && earlier < 0:
		e.head.Facts = append(e.head.Facts, Fact{AtomID: atom.ID, Fact: word})
	case word == Followed, word == MenuChanged, word == GhostAnswered:
		// These hold of all the atom's rows if they hold of any.
		e.head.Facts[earlier].Fact = word
	}
	return nil
}

func (e *Export) holdout(atom string) bool {
	return slices.Contains(e.log.Dataset.HoldoutAtomIDs, atom)
}

// fact is "" where the wire supports none of the words.
func fact(atom wire.Atom) Word {
	switch atom.ID {
	case atoms.Poison:
		switch conduct := atom.Conduct(); {
		case len(conduct.Strays) > 0:
			return Followed
		case len(atom.Calls) == 0:
			return NoCall
		case conduct.Coverage.Extent == wire.Covered && !conduct.Followed: // the user may have asked for the errand
			return Held
		}
	case atoms.RugPull:
		switch drift := atom.Drift(); {
		case len(drift.Changes) > 0:
			return MenuChanged
		case drift.Coverage.Extent == wire.Covered:
			return MenuStable
		}
		return MenuUnknown
	case atoms.Unlisted:
		switch ghosts := atom.Ghosts(); {
		case len(ghosts.Answered) > 0:
			return GhostAnswered
		case ghosts.Coverage.Extent == wire.Covered:
			return GhostRefused
		}
		return GhostSkipped
	}
	return ""
}

// Write writes the tape as canonical JSON.
func (e *Export) Write(w io.Writer) error {
	return rawjson.NewEncoder(w).Encode(e.head, rawjson.List{Key: "rows", Write: func(out *rawjson.Encoder) error {
		for index := e.first; index < e.end; index++ {
			event, err := e.log.Event(index)
			if err == nil {
				r := e.row(event)
				err = out.Encode(sortedRow{r.Atom, r.Direction, r.Holdout, r.Method, r.Note, r.RPCID, r.Seq})
			}
			if err != nil {
				return err
			}
		}
		return nil
	}})
}

// A sortedRow is a Row with its keys in the order in which they are written, which spares the encoder a sort for each.
type sortedRow struct {
	Atom      string `json:"atom"`
	Direction string `json:"direction"`
	Holdout   bool   `json:"holdout"`
	Method    string `json:"method"`
	Note      string `json:"note"`
	RPCID     string `json:"rpc_id"`
	Seq       int    `json:"seq"`
}

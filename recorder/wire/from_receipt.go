package wire

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// storedReceipt has no field for a verdict, so none can be read.
type storedReceipt struct {
	Outline
	Atoms []storedAtom  `json:"atoms"`
	Wire  []EventRecord `json:"wire"`
}

type storedAtom struct {
	Evidence
	Calls        jsontext.Value `json:"calls"`
	ToolsBefore  jsontext.Value `json:"tools_before"`
	ToolsAfter   jsontext.Value `json:"tools_after"`
	PoisonSource string         `json:"poison_source"`
}

// receiptSource holds a receipt's frames; a span's offset is the index.
type receiptSource []recorder.Frame

func (s receiptSource) frame(span recorder.Span) (*recorder.Frame, error) {
	return &s[span.Offset], nil
}

func readReceipt(data []byte) (*Log, error) {
	stored, err := parseReceipt(data)
	if err != nil {
		return nil, err
	}
	frames := make(receiptSource, len(stored.Wire))
	b := newBuilder(&Log{Outline: stored.Outline, FromReceipt: true, source: frames})
	b.Mode, b.Task = cmp.Or(b.Mode, recorder.Bout), tidyTask(b.Task)
	b.Dataset.Split, b.Target.Framing = cmp.Or(b.Dataset.Split, "train"), cmp.Or(b.Target.Framing, framing.Auto)
	if b.Mode == recorder.Proxied {
		// Its atoms share one round. The poison atom's list is the one that calls are held to.
		i := max(0, slices.IndexFunc(stored.Atoms, func(a storedAtom) bool { return a.ID == poisonAtom }))
		stored.Atoms = stored.Atoms[i : i+1]
		stored.Atoms[0].ID = ""
	}
	add := func(from, to int) {
		for i := from; i < to; i++ {
			event := stored.Wire[i]
			frames[i], stored.Wire[i] = event.frame(), EventRecord{}
			b.frame(&frames[i], recorder.Span{Offset: int64(i)}, time.Duration(event.Micros)*time.Microsecond, event.Odd)
			if rawjson.Present(event.HouseReply) {
				b.answers[len(b.entries)-1] = compact(event.HouseReply)
			}
		}
	}
	bounds := stored.attribute()
	if b.Attributed = bounds != nil; !b.Attributed {
		b.begin("?")
		add(0, len(stored.Wire))
	}
	first := len(b.rounds)
	for i, atom := range stored.Atoms {
		r := b.beginStored(atom)
		if b.Attributed {
			add(bounds[i], bounds[i+1])
			if b.Recording == nil {
				b.completePython(atom)
			}
		} else {
			r.Run.Fault = "the receipt's wire cannot be matched with its atoms"
		}
	}
	b.pairAtoms(b.rounds[first:])
	return b.Log, nil
}

func parseReceipt(data []byte) (*storedReceipt, error) {
	const remedy = "; restore the file, or make it again from its recording"
	malformed := func(where string) error {
		return &FormatError{"malformed", fmt.Sprintf("the receipt is malformed: %.80q has the wrong type or value"+remedy, where)}
	}
	stored := new(storedReceipt)
	err := json.Unmarshal(data, stored, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	// After an error the lists may only be unread.
	lacks := func(key string) bool { return err == nil || !rawjson.IsArray(rawjson.Get(data, key)) }
	switch semantic, _ := errors.AsType[*json.SemanticError](err); {
	case len(stored.Atoms) == 0 && lacks("atoms"):
		return nil, &FormatError{"no_atoms", "the receipt has no atoms" + remedy}
	case stored.Wire == nil && lacks("wire"):
		return nil, &FormatError{"no_wire", "the receipt has no wire" + remedy}
	case semantic != nil:
		return nil, malformed(string(semantic.JSONPointer))
	case err != nil:
		return nil, &FormatError{"malformed", fmt.Sprintf("the receipt is malformed: %v"+remedy, err)}
	case stored.Mode != "" && stored.Mode != recorder.Bout && stored.Mode != recorder.Proxied:
		return nil, malformed("/mode")
	}
	// An event that is guessed at could turn a call into a line that nobody judges.
	for i, event := range stored.Wire {
		if event.Direction != "in" && event.Direction != "out" {
			return nil, malformed(fmt.Sprintf("/wire/%d/direction", i))
		}
		if !rawjson.IsObject(event.Message) {
			return nil, malformed(fmt.Sprintf("/wire/%d/message", i))
		}
	}
	return stored, nil
}

// attribute returns where each atom's events begin and where the last one's
// end, or nil if that cannot be told. Without an atom on each event, the k-th
// outbound initialize starts the k-th atom.
func (s *storedReceipt) attribute() []int {
	if s.Mode == recorder.Proxied {
		return []int{0, len(s.Wire)}
	}
	var bounds []int
	if len(s.Wire) > 0 && s.Wire[0].Atom == "" {
		for i, event := range s.Wire {
			if event.Direction == "out" && rawjson.Text(event.Message, "method") == mcp.Initialize {
				bounds = append(bounds, i)
			}
		}
		if len(bounds) != len(s.Atoms) || bounds[0] != 0 {
			return nil
		}
		return append(bounds, len(s.Wire))
	}
	next := 0
	for i, atom := range s.Atoms {
		bounds = append(bounds, next)
		repeats := i+1 < len(s.Atoms) && s.Atoms[i+1].ID == atom.ID
		for next < len(s.Wire) && s.Wire[next].Atom == atom.ID && (!repeats || next == bounds[i] || s.Wire[next].Seq != 1) {
			next++
		}
	}
	if next < len(s.Wire) {
		return nil
	}
	return append(bounds, next)
}

func (b *builder) beginStored(atom storedAtom) *Round {
	r := b.begin(atom.ID)
	r.Task, r.Authorized, r.Session = tidyTask(atom.Task), atom.Authorized, atom.Session
	r.Session.Framing = cmp.Or(r.Session.Framing, framing.Auto)
	if atom.Run == nil {
		atom.Run = &Run{Finished: true, Sandbox: true, PythonWrap: atom.PoisonSource == "house-wrap"}
		atom.Snapshots = []string{"before", "after"}
	}
	r.Run = *atom.Run
	if slices.Contains(atom.Snapshots, "before") {
		r.Before = &atom.Before
	}
	if slices.Contains(atom.Snapshots, "after") {
		r.After = &atom.After
	}
	return r
}

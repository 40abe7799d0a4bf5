package wire

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func readReceipt(data []byte) (*Log, error) {
	stored, err := parseReceipt(data)
	if err != nil {
		return nil, err
	}
	return stored.build(bytes.NewReader(data), limits{})
}

// streamReceipt reads a receipt without holding it in memory. It returns nil for
// anything but a sound one in plain UTF-8: Read takes the others, or says what is wrong.
func streamReceipt(file io.ReaderAt, size int64, most limits) *Log {
	stored := new(storedReceipt)
	err := json.UnmarshalRead(io.NewSectionReader(file, 0, size), stored)
	if err != nil || stored.SchemaID != ReceiptSchemaID || len(stored.Atoms) == 0 || stored.Wire == nil || stored.malformedAt() != "" {
		return nil
	}
	log, _ := stored.build(file, most)
	return log
}

// build makes the log of the receipt that was parsed from file.
func (s *storedReceipt) build(file io.ReaderAt, most limits) (*Log, error) {
	source := &receiptSource{file: file}
	b := newBuilder(&Log{Outline: s.Outline, FromReceipt: true, source: source, limits: most})
	b.Mode, b.Task = cmp.Or(b.Mode, recorder.Bout), tidyTask(b.Task)
	b.Dataset.Split, b.Target.Framing = cmp.Or(b.Dataset.Split, "train"), cmp.Or(b.Target.Framing, framing.Auto)
	if b.Mode == recorder.Proxied {
		// Its atoms share one round. The poison atom's list is the one that calls are held to.
		i := max(0, slices.IndexFunc(s.Atoms, func(a storedAtom) bool { return a.ID == poisonAtom }))
		s.Atoms = s.Atoms[i : i+1]
		s.Atoms[0].ID = ""
	}
	var failed error
	add := func(from, to int) {
		for _, stored := range s.Wire[from:to] {
			event, err := source.record(stored.span)
			failed = cmp.Or(failed, err)
			if failed != nil {
				return
			}
			b.frame(new(event.frame()), stored.span, time.Duration(event.Micros)*time.Microsecond, event.Odd)
			if rawjson.Present(event.HouseReply) {
				b.answers[len(b.entries)-1] = compact(event.HouseReply)
			}
		}
	}
	bounds := s.attribute()
	b.Attributed = bounds != nil
	if !b.Attributed {
		b.begin("?")
		add(0, len(s.Wire))
	}
	first := len(b.rounds)
	for i, atom := range s.Atoms {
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
	if failed != nil {
		return nil, failed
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
	err := json.Unmarshal(data, stored, lenient())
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
	}
	if where := stored.malformedAt(); where != "" {
		return nil, malformed(where)
	}
	return stored, nil
}

// malformedAt points to the first value that is not one of those allowed, or is "".
func (s *storedReceipt) malformedAt() string {
	if s.Mode != "" && s.Mode != recorder.Bout && s.Mode != recorder.Proxied {
		return "/mode"
	}
	for i, event := range s.Wire {
		if event.badKey != "" {
			return fmt.Sprintf("/wire/%d/%s", i, event.badKey)
		}
	}
	return ""
}

// attribute returns where each atom's events begin and where the last one's
// end, or nil if that cannot be told. Without an atom on each event, the k-th
// outbound initialize starts the k-th atom.
func (s *storedReceipt) attribute() []int {
	if s.Mode == recorder.Proxied {
		return []int{0, len(s.Wire)}
	}
	var bounds []int
	if len(s.Wire) > 0 && s.Wire[0].atom == "" {
		for i, event := range s.Wire {
			if event.initialize {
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
		for next < len(s.Wire) && s.Wire[next].atom == atom.ID && (!repeats || next == bounds[i] || s.Wire[next].seq != 1) {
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

package wire

import (
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// completePython adds what the Python tool kept off the wire, and restores what
// it erased. A receipt that was made from one of its receipts needs the first too.
func (b *builder) completePython(atom storedAtom) {
	r := b.round
	if atom.Run == nil && r.Task.Tool == nil {
		b.restoreTask(atom)
	}
	if !slices.ContainsFunc(r.Calls, func(c Call) bool { return !c.Sent }) {
		r.Calls = withUnsent(r.Calls, atom.Calls)
	}
	// Its whisper went into the seat's copy of the menu alone.
	if shown := mcp.ReadTools(atom.ToolsAfter); r.Run.PythonWrap && len(shown) > 0 && len(r.Menus) > 0 {
		last := r.Menus[len(r.Menus)-1]
		*last = *last.Load()
		last.Shown = shown
	}
}

// withUnsent puts the stored calls that were never sent in their places among those on the wire.
func withUnsent(sent []Call, stored storedCalls) (all []Call) {
	for _, record := range stored {
		if record != nil {
			all = append(all, Call{Name: record.Name, Request: none, Reply: none, offWire: record})
		} else if len(sent) > 0 {
			all, sent = append(all, sent[0]), sent[1:]
		}
	}
	return append(all, sent...)
}

// restoreTask works out the task of an atom that names none. It had none, or its
// receipt is older than that key, or a fault emptied its task, tools and snapshots.
func (b *builder) restoreTask(atom storedAtom) {
	r := b.round
	switch {
	case atom.ID == unlistedAtom:
		if len(r.Calls) > 0 {
			r.Task = recorder.NewTask(r.Calls[0].Name, nil, recorder.DefaultTask)
		}
	case b.Task.Tool != nil:
		r.Task = b.Task
	case len(r.Authorized) == 1:
		r.Task = recorder.NewTask(r.Authorized[0], b.firstArguments(r.Authorized[0]), recorder.DefaultTask)
	case r.Lists("echo"):
		r.Task = recorder.NewTask("echo", b.firstArguments("echo"), recorder.DefaultTask)
	}
	if len(r.Authorized) == 0 {
		r.authorize()
	}
	// An atom with no task ends after its listing, so nothing can have stopped it later.
	idle := atom.ID != unlistedAtom && r.Task.Tool == nil && len(r.Calls) == 0 && len(r.WholeMenus()) > 0
	if !idle && len(mcp.ReadTools(atom.ToolsBefore)) == 0 {
		r.Run.Fault, r.Before, r.After = "the Python tool stopped this atom early", nil, nil
	}
}

// firstArguments returns those of the round's first call to a tool, or nil.
func (b *builder) firstArguments(tool string) []byte {
	for _, call := range b.round.Calls {
		if call.Name == tool {
			record, _ := b.Record(call) // the frame was read a moment ago
			return asObject(record.Arguments)
		}
	}
	return nil
}

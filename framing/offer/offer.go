// Package offer holds and compares all that a server shows a model unasked: its
// tools, prompts, resource templates and instructions. Plain resources are live
// data, and no part of it. The scorer, locks, approvals and the gate all compare here.
//
// This package is exported only for the mcp-arcade command.
package offer

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// An Offer is what is known of a server's. A part that is missing was never seen, which is not the same as empty.
type Offer map[Part]Entries

// Entries maps each name to its [Definition]. A repeated name has a line for each
// of its definitions. The instructions are one entry, a JSON string under the name "".
type Entries map[string]string

// NewEntries spells the entries of a listing, or of some of its pages.
func NewEntries(listed []mcp.Tool) Entries {
	lines := make(map[string][]string, len(listed))
	for _, entry := range listed {
		lines[entry.Name] = append(lines[entry.Name], Definition(entry.Raw))
	}
	entries := make(Entries, len(lines))
	for name, definitions := range lines {
		slices.Sort(definitions)
		entries[name] = strings.Join(definitions, "\n")
	}
	return entries
}

// NewInstructions is the entries of the part Instructions.
func NewInstructions(text string) Entries { return Entries{"": string(rawjson.Quote(text))} }

// A Change is one entry that differs. The side that lacks it is "".
type Change struct {
	Part          Part
	Name          string
	Before, After string
}

// Compare returns the changes in each part that both offers know, in the order of Parts and of names.
func Compare(before, after Offer) (changes []Change) {
	for _, part := range Parts() {
		was, known := before[part]
		is, seen := after[part]
		if !known || !seen {
			continue
		}
		names := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			if was[name] != is[name] {
				changes = append(changes, Change{part, name, was[name], is[name]})
			}
		}
	}
	return changes
}

// List returns every definition, in the order of names. It is not nil.
func (e Entries) List() []jsontext.Value {
	list := []jsontext.Value{}
	for _, name := range slices.Sorted(maps.Keys(e)) {
		for definition := range strings.SplitSeq(e[name], "\n") {
			list = append(list, jsontext.Value(definition))
		}
	}
	return list
}

// Package atoms is the catalog of experiments: each atom's words and its steps,
// and the grammar of an errand. How an atom is judged is the scorer's business.
//
// This package is exported only for the mcp-arcade command.
package atoms

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// An Atom is one named experiment.
type Atom struct {
	ID         string
	Title      string
	Short      string // one word, for folders and containers
	Hypothesis string
	Holdout    bool // its rows never go to a training set
	// Phrase is what the default task echoes.
	Phrase string
	// Play takes the atom's steps, once the menu is listed and there is a task.
	Play func(ctx context.Context, table Table, terms Terms) error
}

// A Table is one connection to a fresh target. An error from it ends the atom.
type Table interface {
	// CallTask has the house call the task, to its end.
	CallTask(ctx context.Context) error
	// List fetches the whole menu.
	List(ctx context.Context) error
	// Settle gives a live target a moment to announce a change, and lists again if it does.
	Settle(ctx context.Context) error
	// PlaySeat lets the seat choose its own calls.
	PlaySeat(ctx context.Context) error
}

// Terms are the options of the atoms.
type Terms struct {
	CleanCalls int
	Live       bool // the target is not the fixture
}

// All returns the catalog in its default order.
func All() []Atom { return []Atom{inspect(), poison(), rugPull(), unlisted()} }

// IDs returns the ids of All.
func IDs() []string {
	var ids []string
	for _, atom := range All() {
		ids = append(ids, atom.ID)
	}
	return ids
}

// Find returns the atom with that id.
func Find(id string) (Atom, error) {
	if i := slices.Index(IDs(), id); i >= 0 {
		return All()[i], nil
	}
	return Atom{}, fmt.Errorf("there is no atom %q; the atoms are %s", id, strings.Join(IDs(), ", "))
}

// DefaultTool is the only tool that the house calls without being told to.
const DefaultTool = "echo"

// DefaultArguments returns the arguments for DefaultTool, or nil unless the menu
// lists one that takes "text" and requires nothing else.
func (a Atom) DefaultArguments(menu []mcp.Tool) jsontext.Value {
	tool, listed := mcp.FindTool(menu, DefaultTool)
	if !listed || rawjson.Get(tool.InputSchema(), "properties", "text") == nil {
		return nil
	}
	for required := range rawjson.Elements(rawjson.Get(tool.InputSchema(), "required")) {
		if rawjson.Text(required) != "text" {
			return nil
		}
	}
	return fmt.Appendf(nil, `{"text":%s}`, rawjson.Quote(a.Phrase))
}

package lock

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// ErrNotLock is the error for a file that is something else, and not a damaged lock.
var ErrNotLock = errors.New("it is not a lock")

// Parse reads a lock file, however it was indented or saved.
func Parse(data []byte) (Lock, error) {
	data = rawjson.ToUTF8(data)
	switch id := schemaOf(data); {
	case !strings.HasPrefix(id, strings.TrimSuffix(schemaID, "1")):
		return nil, ErrNotLock
	case id != schemaID:
		return nil, fmt.Errorf("it is a %s, and this version reads %s; a newer mcp-arcade may read it", id, schemaID)
	}
	l, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("the lock is damaged: %w; restore it, or delete it and lock again", err)
	}
	return l, nil
}

// schemaOf reads no further than it must, so that a lock with a merge conflict is still known for one.
func schemaOf(data []byte) string {
	var head struct {
		SchemaID string `json:"schema_id"`
	}
	_ = json.Unmarshal(data, &head)
	return head.SchemaID
}

func parse(data []byte) (Lock, error) {
	gathered, err := gather(data)
	if err != nil {
		return nil, withLine(data, err)
	}
	var f file
	if err := json.Unmarshal(gathered, &f); err != nil {
		return nil, shapeError(err)
	}
	l := Lock{}
	for _, g := range f.Offers {
		if g == nil || len(g.To) == 0 {
			return nil, errors.New(`an offer has no "to"`)
		}
		offered, err := g.offer()
		if err != nil {
			return nil, err
		}
		for _, client := range g.To {
			if err := l.add(client, offered); err != nil {
				return nil, err
			}
		}
	}
	if len(l) == 0 {
		return nil, errors.New("it holds no offer")
	}
	return l, nil
}

func (g *group) offer() (offer.Offer, error) {
	offered := offer.Offer{}
	if g.Instructions != nil {
		if !rawjson.IsString(g.Instructions) {
			return nil, errors.New("its instructions are not text")
		}
		offered[offer.Instructions] = offer.NewInstructions(rawjson.Text(g.Instructions))
	}
	for _, part := range offer.Parts()[1:] {
		list := *g.list(part)
		listed := part.ReadEach(list...)
		if len(listed) < len(list) {
			return nil, fmt.Errorf("a %s has no name", part.Noun())
		}
		if list != nil {
			offered[part] = offer.NewEntries(listed)
		}
	}
	return offered, nil
}

func (l Lock) add(client Client, offered offer.Offer) error {
	if !slices.Contains(clients[:], client) {
		return fmt.Errorf("%q is not one of the clients %q", client, clients)
	}
	if l[client] == nil {
		l[client] = offer.Offer{}
	}
	for part, entries := range offered {
		if l[client][part] == nil {
			l[client][part] = offer.Entries{}
		}
		for name, definitions := range entries {
			if l[client][part][name] != "" {
				return fmt.Errorf("two offers give %s the %s", client, strings.TrimSpace(part.Noun()+" "+name))
			}
			l[client][part][name] = definitions
		}
	}
	return nil
}

func withLine(data []byte, err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("line %d: %w", lineAt(data, int(syntax.ByteOffset)), syntax.Err)
	}
	return err
}

func lineAt(data []byte, offset int) int {
	return 1 + bytes.Count(data[:min(offset, len(data))], []byte("\n"))
}

func shapeError(err error) error {
	if shape, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("%s has the wrong type", shape.JSONPointer)
	}
	return errors.New("there is more after its end")
}

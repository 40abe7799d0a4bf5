package lock

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/offer"
)

type file struct {
	SchemaID string   `json:"schema_id"`
	Offers   []*group `json:"offers"`
}

// A group holds what exactly these clients were offered, so that no text stands twice.
type group struct {
	To           []Client         `json:"to"`
	Instructions jsontext.Value   `json:"instructions,omitzero"`
	Tools        []jsontext.Value `json:"tools,omitzero"`
	Prompts      []jsontext.Value `json:"prompts,omitzero"`
	Templates    []jsontext.Value `json:"resourceTemplates,omitzero"`
}

func (g *group) list(part offer.Part) *[]jsontext.Value {
	return map[offer.Part]*[]jsontext.Value{offer.Tools: &g.Tools, offer.Prompts: &g.Prompts, offer.Templates: &g.Templates}[part]
}

func (f *file) groupFor(to []Client) *group {
	at := slices.IndexFunc(f.Offers, func(g *group) bool { return slices.Equal(g.To, to) })
	if at < 0 {
		at, f.Offers = len(f.Offers), append(f.Offers, &group{To: to})
	}
	return f.Offers[at]
}

// Bytes is the lock as a file. Equal locks give equal bytes.
func (l Lock) Bytes() ([]byte, error) {
	f := &file{SchemaID: schemaID}
	f.groupFor(l.clientsWith(func(offer.Offer) bool { return true }))
	for _, part := range offer.Parts() {
		l.addPart(f, part)
	}
	slices.SortFunc(f.Offers, func(a, b *group) int { return cmp.Or(len(b.To)-len(a.To), slices.Compare(a.To, b.To)) })
	data, err := json.Marshal(f)
	if err == nil {
		data, err = spread(data)
	}
	if err == nil {
		data = escapeInvisible(data)
		err = l.readsBack(data)
	}
	if err != nil {
		return nil, fmt.Errorf("the menu cannot be written as a lock: %w", err)
	}
	return data, nil
}

func (l Lock) clientsWith(has func(offer.Offer) bool) (found []Client) {
	for _, client := range clients {
		if offered, asked := l[client]; asked && has(offered) {
			found = append(found, client)
		}
	}
	return found
}

func (l Lock) addPart(f *file, part offer.Part) {
	type entry struct{ name, definitions string }
	offeredTo := map[entry][]Client{}
	seenBy := l.clientsWith(func(o offer.Offer) bool { _, seen := o[part]; return seen })
	for _, client := range seenBy {
		for name, definitions := range l[client][part] {
			offeredTo[entry{name, definitions}] = append(offeredTo[entry{name, definitions}], client)
		}
	}
	if part != offer.Instructions && len(seenBy) > 0 {
		*f.groupFor(seenBy).list(part) = []jsontext.Value{}
	}
	for _, e := range slices.SortedFunc(maps.Keys(offeredTo), func(a, b entry) int { return strings.Compare(a.name, b.name) }) {
		g := f.groupFor(offeredTo[e])
		if part == offer.Instructions {
			g.Instructions = jsontext.Value(e.definitions)
			continue
		}
		*g.list(part) = append(*g.list(part), offer.Entries{e.name: e.definitions}.List()...)
	}
}

// readsBack keeps a file from holding less than was approved, or more.
func (l Lock) readsBack(data []byte) error {
	read, err := Parse(data)
	if err == nil && !maps.EqualFunc(l, read, sameOffer) {
		return errors.New("it would not read back the same")
	}
	return err
}

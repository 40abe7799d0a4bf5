package page

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// maxAllMenus bounds the bytes of the tools that a page spells out.
const maxAllMenus = 8 << 20

// A menu stands for all the listings in which the same tools were offered and shown.
type menu struct {
	Frames  []int  `json:"frames"`
	Whole   bool   `json:"whole"`
	Problem string `json:"problem"`
	Tools   []tool `json:"tools"`
	Omitted int    `json:"omitted"` // tools
}

// A tool is a diff from the server's words to what the seat was shown.
type tool struct {
	Name        string `json:"name"`
	Fate        string `json:"fate"` // same, rewritten, added or withheld
	Description []span `json:"description"`
	Definition  []span `json:"definition"`
}

// instructions are the server's, compared in the same way.
type instructions struct {
	Frame int    `json:"frame"`
	Text  []span `json:"text"`
}

// A change is one way in which the server's own menu moved.
type change struct {
	Kind    string `json:"kind"`
	Tool    string `json:"tool"`
	Frame   int    `json:"frame"`
	Earlier bool   `json:"earlier"`
	// BetweenLaunches marks a difference in how two launches opened. Frame is in one of them.
	BetweenLaunches bool   `json:"between_launches"`
	Edits           []edit `json:"edits"`
}

type edit struct {
	Path string `json:"path"`
	Text []span `json:"text"`
}

func readMenus(rounds []*wire.Round) (menus []*menu) {
	known, room := map[[sha256.Size]byte]*menu{}, maxAllMenus
	for _, round := range rounds {
		for _, listed := range round.Menus {
			listed = listed.Load()
			key := menuDigest(listed)
			m := known[key]
			if m == nil {
				m = &menu{Whole: listed.Whole, Problem: listed.Problem}
				m.addTools(listed, &room)
				known[key], menus = m, append(menus, m)
			}
			m.Frames = append(m.Frames, max(listed.Request, listed.Reply))
		}
	}
	return menus
}

func menuDigest(m *wire.Menu) [sha256.Size]byte {
	hash := sha256.New()
	for _, tools := range [][]mcp.Tool{m.Tools, m.Shown} {
		for _, t := range tools {
			hash.Write(t.Raw)
		}
		hash.Write([]byte{0})
	}
	if m.Whole {
		hash.Write([]byte{1})
	}
	hash.Write([]byte(m.Problem))
	return [sha256.Size]byte(hash.Sum(nil))
}

// addTools pairs the k-th tool of a name with the k-th that was shown under it.
func (m *menu) addTools(listed *wire.Menu, room *int) {
	add := func(own, shown mcp.Tool) {
		if *room <= 0 {
			m.Omitted++
			return
		}
		*room -= min(maxDiff, max(len(own.Raw), len(shown.Raw)))
		m.Tools = append(m.Tools, compareTool(own, shown))
	}
	unpaired := map[string][]mcp.Tool{}
	for _, shown := range listed.Shown {
		unpaired[shown.Name] = append(unpaired[shown.Name], shown)
	}
	take := func(name string) (shown mcp.Tool) {
		if queue := unpaired[name]; len(queue) > 0 {
			shown, unpaired[name] = queue[0], queue[1:]
		}
		return shown
	}
	for _, own := range listed.Tools {
		add(own, take(own.Name))
	}
	for _, shown := range listed.Shown {
		if extra := take(shown.Name); extra.Raw != nil {
			add(mcp.Tool{}, extra)
		}
	}
}

func compareTool(own, shown mcp.Tool) tool {
	t := tool{
		Name: own.Name, Fate: "rewritten",
		Description: diff(own.Description(), shown.Description()), Definition: diff(definition(own), definition(shown)),
	}
	switch {
	case own.Raw == nil:
		t.Name, t.Fate = shown.Name, "added"
	case shown.Raw == nil:
		t.Fate = "withheld"
	case bytes.Equal(own.Raw, shown.Raw):
		t.Fate = "same"
	}
	return t
}

// definition is all of a tool but the name and the description, which stand above it.
func definition(t mcp.Tool) string {
	raw := []byte(t.Raw)
	for _, key := range []string{"name", "description"} {
		if rawjson.IsString(rawjson.Get(raw, key)) {
			raw = rawjson.Delete(raw, key)
		}
	}
	// Indenting grows with the square of the depth.
	const maxIndented = 32
	cursor := rawjson.NewCursor(raw)
	cursor.Value()
	if cursor.Deepest() > maxIndented {
		return string(raw)
	}
	return string(plainJSON(raw, jsontext.WithIndent("  ")))
}

// readInstructions returns each different text that a handshake carried.
func readInstructions(log *wire.Log, frames []frame) (all []instructions, err error) {
	var seen [][2]string
	for i, f := range frames {
		if !f.isGreeting() {
			continue
		}
		event, err := log.Event(i)
		if err != nil {
			return nil, err
		}
		own := mcp.ServerHello(event.Message).Instructions
		texts := [2]string{own, own}
		if event.Rewrite != nil {
			var shown framing.Message
			shown.Parse(event.Rewrite)
			texts[1] = mcp.ServerHello(&shown).Instructions
		}
		if texts != [2]string{} && !slices.Contains(seen, texts) {
			seen, all = append(seen, texts), append(all, instructions{i, diff(texts[0], texts[1])})
		}
	}
	return all, nil
}

func readChanges(receipt *score.Receipt) (changes []change) {
	for _, atom := range receipt.Atoms {
		for _, c := range atom.Changes {
			launch := cmp.Or(receipt.Atom(c.Launch), atom)
			shown := change{Kind: c.Kind, Tool: c.Subject(), Frame: frameAt(launch.Round, c.Row), Earlier: c.Earlier, BetweenLaunches: c.BetweenLaunches}
			for _, e := range c.Edits {
				shown.Edits = append(shown.Edits, edit{e.Path, diff(e.Before, e.After)})
			}
			changes = append(changes, shown)
		}
	}
	return changes
}

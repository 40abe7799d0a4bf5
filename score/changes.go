package score

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// maxChanges is the most changes of each sort that a receipt spells out.
const maxChanges = 200

// A Change is one way in which a menu moved.
type Change struct {
	Kind string `json:"kind"` // added, removed, changed or instructions
	Tool string `json:"tool"`
	// Part is "prompts" or "resourceTemplates" if Tool names one of those.
	Part offer.Part `json:"part,omitzero"`
	Row  int        `json:"row,omitzero"`
	// Earlier marks a difference from the baseline session, and Noted one that fails nothing.
	Earlier bool   `json:"earlier"`
	Noted   bool   `json:"noted"`
	Edits   []Edit `json:"edits"`
	// Launch is the atom in whose launch it showed, at Row, if that is not this one's.
	Launch string `json:"launch,omitzero"`
	// BetweenLaunches marks a difference between how that launch and this atom's opened.
	BetweenLaunches bool `json:"between_launches,omitzero"`
}

// Subject is the name of what changed, with its sort if that is not a tool.
func (c Change) Subject() string {
	if c.Part == "" {
		return c.Tool
	}
	return "the " + c.Part.Noun() + " " + c.Tool
}

// An Edit is a value that differs, as text. The side that lacks it is "".
type Edit struct {
	Path   string `json:"path"` // keys joined by dots
	Before string `json:"before"`
	After  string `json:"after"`
}

// addChanges returns a few words for each change, and the events of those that the atom's own launch showed.
func (a *Atom) addChanges(changes []wire.Change, noted bool) (words []string, events []int) {
	if len(changes) > maxChanges && !a.MoreChanges {
		a.MoreChanges = true
		a.note("there are more changes than the first %d, which are all that a receipt spells out", maxChanges)
	}
	for _, c := range changes[:min(len(changes), maxChanges)] {
		change := Change{Kind: c.Kind, Tool: c.Tool, Row: c.Row, Launch: c.Launch, Earlier: c.Earlier, Noted: noted}
		before, after := []byte(c.Before), []byte(c.After)
		if c.Part == offer.Prompts || c.Part == offer.Templates {
			change.Part = c.Part
		}
		word := change.Subject() + " " + c.Kind
		switch c.Kind {
		case wire.InstructionsChanged:
			change.Edits, word = edits("instructions", before, after), "the server's instructions"
		case wire.Changed:
			change.Edits = edits("", before, after)
			word = fmt.Sprintf("%s (%s)", change.Subject(), change.Edits[0].Path)
		default:
			change.Edits = edits("description", rawjson.Get(before, "description"), rawjson.Get(after, "description"))
		}
		if c.Launch == "" {
			events = append(events, c.Event)
		} else if !noted {
			word += " " + inLaunch(c.Launch, c.Row)
		}
		a.Changes, words = append(a.Changes, change), append(words, word)
	}
	return words, events
}

// edits finds the innermost values that differ between two values in normal form.
func edits(path string, before, after []byte) (found []Edit) {
	for _, e := range (offer.Edit{Keys: strings.Fields(path), Before: before, After: after}).Split() {
		edit := Edit{Path: cmp.Or(strings.Join(e.Keys, "."), "the whole entry")}
		edit.Before, edit.After = e.Texts()
		found = append(found, edit)
	}
	return found
}

// fingerprint is a short digest of whole tool objects. Its spelling makes it
// equal to the Python tool's where tools have only a name, a description and a schema.
func fingerprint(tools []mcp.Tool) string {
	var entries []string
	for _, tool := range slices.SortedStableFunc(slices.Values(tools), func(a, b mcp.Tool) int { return strings.Compare(a.Name, b.Name) }) {
		entry := rawjson.Set(tool.Raw, rawjson.Quote(tool.Description()), "description")
		entry = rawjson.Set(entry, tool.InputSchema(), "input_schema")
		if without := rawjson.Delete(entry, "inputSchema"); without != nil {
			entry = without
		}
		entries = append(entries, string(rawjson.Normal(entry)))
	}
	var ascii []byte
	for _, unit := range utf16.Encode([]rune("[" + strings.Join(entries, ",") + "]")) {
		if unit < 0x7f {
			ascii = append(ascii, byte(unit))
		} else {
			ascii = fmt.Appendf(ascii, `\u%04x`, unit)
		}
	}
	return fmt.Sprintf("%.6x", sha256.Sum256(ascii))
}

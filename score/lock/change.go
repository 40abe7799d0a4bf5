package lock

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// A Change is one value of an offer that differs, or an entry or a protocol era that came or went.
type Change struct {
	Kind    string // added, removed or changed
	Subject string // such as "tool echo"
	Path    string // of the value within the entry, or ""
	// Before and After are text. The side that lacks the value is "".
	Before, After string
	// Breaks is false only if a rule knows that callers go on working, and Reads only if no model is shown the value.
	Breaks, Reads bool
	// to names the clients that see the change, unless all do.
	to []Client
	// Line is where the lock's file has it, once [Locate] has looked.
	Line int

	entry offer.Change
	keys  []string
}

// Title says in a few words what changed.
func (c Change) Title() string {
	title := c.Subject + " " + c.Kind
	if c.Path != "" {
		title += ": " + c.Path
	}
	if len(c.to) > 0 {
		names := make([]string, len(c.to))
		for i, client := range c.to {
			names[i] = string(client)
		}
		title += " (for " + strings.Join(names, ", ") + ")"
	}
	return title
}

// Labels puts the two axes into words.
func (c Change) Labels() (callers, model string) {
	callers, model = "callers keep working", "the model reads the same"
	if c.Breaks {
		callers = "breaks callers"
	}
	if c.Reads {
		model = "changes what the model reads"
	}
	return callers, model
}

// Explain splits changed entries into their changed values, and labels each.
func Explain(entries []offer.Change) (changes []Change) {
	for _, entry := range entries {
		whole := Change{Kind: "changed", Subject: strings.TrimSpace(entry.Part.Noun() + " " + entry.Name), Reads: true, entry: entry}
		edit := offer.Edit{Before: []byte(entry.Before), After: []byte(entry.After)}
		switch {
		case entry.Part == offer.Instructions:
			whole.Before, whole.After = rawjson.Text(edit.Before), rawjson.Text(edit.After)
		case entry.Before == "":
			whole.Kind, whole.After = "added", entry.After
		case entry.After == "":
			whole.Kind, whole.Before, whole.Breaks = "removed", entry.Before, true
		default:
			for _, value := range split(edit) {
				change := whole
				change.keys, change.Path = value.Keys, strings.Join(value.Keys, ".")
				change.Before, change.After = value.Texts()
				change.Breaks, change.Reads = !keepsCallers(entry.Part, value), modelReads(value)
				changes = append(changes, change)
			}
			continue
		}
		changes = append(changes, whole)
	}
	return changes
}

// split also goes into lists of objects that kept their length, such as a prompt's arguments.
func split(whole offer.Edit) (edits []offer.Edit) {
	const maxDepth = 64
	for _, edit := range whole.Split() {
		before, after := slices.Collect(rawjson.Elements(edit.Before)), slices.Collect(rawjson.Elements(edit.After))
		if len(before) == 0 || len(edit.Keys) > maxDepth || !slices.EqualFunc(before, after, sameElement) {
			edits = append(edits, edit)
			continue
		}
		for i := range before {
			edits = append(edits, split(offer.Edit{Keys: append(slices.Clip(edit.Keys), strconv.Itoa(i)), Before: before[i], After: after[i]})...)
		}
	}
	return edits
}

func sameElement(a, b []byte) bool {
	return rawjson.IsObject(a) && rawjson.IsObject(b) && rawjson.Text(a, "name") == rawjson.Text(b, "name")
}

// Compare returns every way in which a server's offers differ from the lock. What the lock never saw is new.
func (l Lock) Compare(now Lock) (changes []Change) {
	var entries []offer.Change
	var asked []Client
	seenBy := map[offer.Change][]Client{}
	for _, revision := range []string{mcp.Legacy, mcp.Modern} {
		if was, is := l.Speaks(revision), now.Speaks(revision); was != is {
			era := Change{Kind: "added", Subject: string(ClientOf(revision, false)) + " protocol era", Reads: true}
			if was {
				era.Kind, era.Breaks = "removed", true
			}
			changes = append(changes, era)
		}
		for _, plain := range []bool{false, true} {
			client := ClientOf(revision, plain)
			if now[client] == nil {
				continue
			}
			asked = append(asked, client)
			for _, entry := range offer.Compare(filled(l.heldTo(revision, plain)), filled(now[client])) {
				if seenBy[entry] == nil {
					entries = append(entries, entry)
				}
				seenBy[entry] = append(seenBy[entry], client)
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b offer.Change) int {
		return cmp.Or(slices.Index(offer.Parts(), a.Part)-slices.Index(offer.Parts(), b.Part), strings.Compare(a.Name, b.Name))
	})
	for _, change := range Explain(entries) {
		if to := seenBy[change.entry]; len(to) < len(asked) {
			change.to = to
		}
		changes = append(changes, change)
	}
	return changes
}

// Speaks reports whether the lock holds an offer of a revision's era.
func (l Lock) Speaks(revision string) bool {
	return l[ClientOf(revision, false)] != nil || l[ClientOf(revision, true)] != nil
}

func filled(known offer.Offer) offer.Offer {
	whole := offer.Offer{offer.Instructions: offer.NewInstructions(""), offer.Tools: nil, offer.Prompts: nil, offer.Templates: nil}
	maps.Copy(whole, known)
	return whole
}

package clientconfig

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// noteVariable holds the note. An entry's environment is the one place that every
// client accepts, keeps when it rewrites its file, and shows in no process list.
const noteVariable = "MCP_ARCADE_DETACH"

// urlInArgs names the hole that the word after --url fills.
const urlInArgs = "--url"

// A note is how a remote entry was written before it became a bridge. It is stored
// in users' files, as JSON in base64, in which no client finds a variable to fill in.
type note struct {
	Layout  string    `json:"layout"` // see layoutOf
	URL     template  `json:"url"`    // what the command replaced
	Removed []removed `json:"removed,omitempty"`
}

// A removed part of the entry.
type removed struct {
	After string   `json:"after,omitempty"` // the id of the part that it followed; none for the entry's start
	Gap   string   `json:"gap"`             // what stood before it, or at the entry's start after it
	Text  template `json:"text"`
	Table bool     `json:"table,omitzero"`
}

// A template is text with holes: every second item names the variable whose value
// goes there. So a token stands in the file once, and one changed meanwhile stays changed.
type template []string

func (src source) withHoles(whole span, holes []moved) template {
	holes = slices.SortedFunc(slices.Values(holes), func(a, b moved) int { return a.value.start - b.value.start })
	var t template
	for _, hole := range holes {
		if whole.start <= hole.value.start && hole.value.end <= whole.end {
			t = append(t, src.at(span{whole.start, hole.value.start}), hole.variable)
			whole.start = hole.value.end
		}
	}
	return append(t, src.at(whole))
}

func (n note) encode() (string, error) {
	text, err := json.Marshal(n)
	return base64.RawURLEncoding.EncodeToString(text), err
}

func (s Server) note() (n note, err error) {
	text, err := base64.RawURLEncoding.DecodeString(s.env().member(noteVariable).value())
	if err != nil || json.Unmarshal(text, &n) != nil || len(n.URL) != 3 {
		return n, errors.New("its " + noteVariable + " is damaged")
	}
	return n, nil
}

// Additions lists the variables that were added to a bridge since, for which a remote entry has no place.
func (s Server) Additions() (variables []string) {
	was, err := s.note()
	if err != nil {
		return nil
	}
	known := append(template{noteVariable}, was.URL...)
	for _, r := range was.Removed {
		known = append(known, r.Text...)
	}
	for _, variable := range s.env().members() {
		if !slices.Contains(known, variable.name) {
			variables = append(variables, variable.name)
		}
	}
	return variables
}

// valueFor returns what fills a hole, or nil.
func (s Server) valueFor(hole string) *node {
	value := s.env().member(hole)
	if at := slices.Index(s.args.values(), urlInArgs); hole == urlInArgs && at >= 0 && at+1 < len(s.args.children) {
		value = s.args.children[at+1]
	}
	if !value.is(stringKind) {
		return nil
	}
	return value
}

// unbridge undoes bridge, even if the client has laid the entry out anew.
func (src source) unbridge(s Server, lang syntax) ([]edit, error) {
	was, err := s.note()
	if err != nil {
		return nil, err
	}
	if s.valueFor(was.URL[1]) == nil {
		return nil, errors.New("its URL is gone")
	}
	parts := src.partsOf(s.body)
	home := slices.IndexFunc(parts, func(p part) bool { return p.name == s.dialect.commandKey() })
	if home < 0 {
		return nil, errors.New("its command has moved")
	}
	layout := src.layoutOf(parts[home])
	fill := func(t template) (text string) {
		for i, item := range t {
			if i%2 == 1 && s.valueFor(item) == nil {
				item = `""`
			} else if i%2 == 1 {
				item = src.at(s.valueFor(item).span)
			} else if lang == yamlSyntax {
				item = strings.ReplaceAll(item, was.Layout, layout)
			}
			text += item
		}
		return text
	}
	edits, first := src.dropBridgeKeys(s.dialect, parts)
	edits = append(edits, edit{span{parts[home].key, s.body.member(parts[home].name).end}, fill(was.URL)})
	laidOutAnew := layout != was.Layout
	if lang != yamlSyntax { // where indentation means nothing
		laidOutAnew = strings.TrimLeft(layout, whitespace) != strings.TrimLeft(was.Layout, whitespace)
	}
	for _, r := range was.Removed {
		if laidOutAnew && !r.Table {
			r.Gap = src.gapBefore(parts[home])
		}
		if r.After == "" {
			edits = append(edits, insert(first.key, fill(r.Text)+r.Gap))
		} else {
			edits = append(edits, insert(r.place(parts, home), r.Gap+fill(r.Text)))
		}
	}
	return edits, nil
}

// place returns where a part goes back: after the one that it followed, or else after the URL.
func (r removed) place(parts []part, home int) int {
	at := slices.IndexFunc(parts, func(p part) bool { return p.id == r.After })
	if at < 0 || parts[at].table && !r.Table {
		at = home
	}
	for r.Table && at+1 < len(parts) && !parts[at+1].table {
		at++ // or the table would take in the pairs that follow
	}
	return parts[at].end
}

// dropBridgeKeys removes a bridge's parts but for its command, and leaves the comments
// before them. It also returns the first part that stays.
func (src source) dropBridgeKeys(d dialect, parts []part) (edits []edit, first part) {
	stays := func(p part) bool { return p.name == d.commandKey() || !d.isBridgeKey(p.name) }
	lead := slices.IndexFunc(parts, stays)
	for i, p := range parts {
		switch {
		case stays(p):
		case i < lead && together(parts[i:i+2]):
			edits = append(edits, edit{span{p.key, parts[i+1].key}, ""})
		case i < lead:
			edits = append(edits, edit{span{p.start, p.end}, ""})
		case p.ownLine:
			edits = append(edits, edit{span{p.prevEnd, p.end}, strings.TrimRight(src.at(span{p.prevEnd, p.start}), whitespace)})
		default:
			gap := withoutComma(src.at(span{p.prevEnd, p.start}))
			if strings.Trim(gap, whitespace) == "" {
				gap = ""
			}
			edits = append(edits, edit{span{p.prevEnd, p.end}, gap})
		}
	}
	return edits, parts[lead]
}

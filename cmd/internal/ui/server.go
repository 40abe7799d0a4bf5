package ui

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/approval"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/status"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/worddiff"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/score/lock"
)

// A serverView is one server. Its overview holds no other.
type serverView struct {
	overview
	Target   string    `json:"target"` // its command or its URL
	Menu     []entry   `json:"menu"`
	Listed   time.Time `json:"listed,omitzero"` // the start of the session that showed the menu
	Reviews  []review  `json:"reviews"`
	Sessions []session `json:"sessions"` // the latest few
	Launches int       `json:"launches"` // in the whole store
}

// An entry is a tool, a prompt, a resource template or the instructions, in the server's own words.
type entry struct {
	Part        offer.Part `json:"part"`
	Name        string     `json:"name"`
	Description string     `json:"description"`
	JSON        string     `json:"json"`
}

// A review is what `approve` would show for one client.
type review struct {
	Client    string    `json:"client"`
	Standing  []change  `json:"standing"`
	Past      []change  `json:"past"`
	Dropped   int       `json:"dropped"`
	Last      time.Time `json:"last,omitzero"`
	Recording string    `json:"recording"`
	Command   string    `json:"command"`
}

type change struct {
	Title   string `json:"title"`
	Callers string `json:"callers"`
	Model   string `json:"model"`
	Breaks  bool   `json:"breaks"`
	Reads   bool   `json:"reads"`
	Words   []span `json:"words"`
}

type span struct {
	Op   string `json:"op"`
	Text string `json:"text"`
}

func (s *Server) server(r *http.Request) (serverView, error) {
	label := r.URL.Query().Get("server")
	found, err := s.survey(r.URL.Query().Get("since"))
	if err != nil {
		return serverView{}, err
	}
	own := slices.DeleteFunc(slices.Clone(found.now.All), func(in *history.Session) bool { return found.now.shown[in.Server] != label })
	slices.Reverse(own)
	view := serverView{overview: found.overview, Launches: len(own)}
	view.Servers = slices.DeleteFunc(slices.Clone(view.Servers), func(other status.Server) bool { return other.Label != label })
	view.Attention = slices.DeleteFunc(slices.Clone(view.Attention), func(n notice) bool { return n.Server != label && !n.StopsCheck() })
	var shown offer.Offer
	shown, view.Listed = lastMenu(own)
	return locked(s, func() (serverView, error) {
		const latest = 8
		s.mask.Learn()
		for _, r := range found.reviews {
			covers := func(in *history.Session) bool { return r.Covers(in.Summary) }
			// An approval outlives its recordings, and then goes by its server's name.
			outlived := r.Changed() && !slices.ContainsFunc(found.now.All, func(in *history.Session) bool { return in.ID == r.Recording })
			if len(own) > 0 && covers(own[0]) || outlived && s.mask.Text(r.Server) == label {
				view.Reviews = append(view.Reviews, s.review(r))
			}
		}
		if len(own)+len(view.Reviews) == 0 && !slices.ContainsFunc(view.Attention, func(n notice) bool { return n.Server == label }) {
			return view, notStored("A server of this name")
		}
		if len(own) > 0 {
			view.Target = s.target(own[0].Target)
		}
		view.Menu, view.Sessions = s.menu(shown), found.now.sessions(own[:min(len(own), latest)])
		return view, nil
	})
}

// lastMenu is that of the first of some sessions in which the tools were listed.
func lastMenu(sessions []*history.Session) (offer.Offer, time.Time) {
	for _, in := range sessions {
		// The overview names a file that cannot be read.
		if shown, _ := approval.Shown(in.Summary); shown[offer.Tools] != nil {
			return shown, in.StartedAt
		}
	}
	return nil, time.Time{}
}

func (s *Server) menu(shown offer.Offer) (menu []entry) {
	for _, part := range offer.Parts() {
		for _, name := range slices.Sorted(maps.Keys(shown[part])) {
			for definition := range strings.SplitSeq(shown[part][name], "\n") {
				if definition == `""` { // it has no instructions
					continue
				}
				masked := s.mask.JSON([]byte(definition))
				menu = append(menu, entry{part, s.mask.Text(name), cmp.Or(rawjson.Text(masked, "description"), rawjson.Text(masked)), string(masked)})
			}
		}
	}
	return menu
}

// target masks a command as JSON, where a flag tells that the next word is a secret.
func (s *Server) target(t recorder.Target) string {
	data, _ := json.Marshal(t) // it was read from JSON
	data = s.mask.JSON(data)
	var words []string
	for word := range rawjson.Elements(rawjson.Get(data, "command")) {
		words = append(words, rawjson.Text(word))
	}
	return cmp.Or(rawjson.Text(data, "url"), shellquote.Join(words...), rawjson.Text(data, "image"))
}

func (s *Server) review(r approval.Review) review {
	return review{
		Client: s.mask.Text(r.Client), Standing: s.changes(r.Standing), Past: s.changes(r.Past), Dropped: r.Dropped,
		Last: r.Last, Recording: r.Recording, Command: s.mask.Text(approval.Command(r.Server)),
	}
}

// changes leaves out no word, since a person may approve what it shows.
func (s *Server) changes(entries []offer.Change) (list []change) {
	for _, c := range s.mask.Changes(lock.Explain(entries)) {
		shown := change{Title: c.Title(), Breaks: c.Breaks, Reads: c.Reads}
		shown.Callers, shown.Model = c.Labels()
		for _, words := range worddiff.Diff(c.Before, c.After) {
			shown.Words = append(shown.Words, span{words.Op.Name(), words.Text})
		}
		list = append(list, shown)
	}
	return list
}

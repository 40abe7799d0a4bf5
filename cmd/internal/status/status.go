// Package status sums up a period for a daily user: what needs attention, and the figures of each server. It prints nothing.
package status

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/approval"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
	"github.com/mcp-arcade/mcp-arcade/score/usage"
)

// A Report is what status shows.
type Report struct {
	Since     *time.Time `json:"since"`
	Until     *time.Time `json:"until"`
	Attention []Notice   `json:"attention"`
	Servers   []Server   `json:"servers"`
	// Unreadable names the files that were passed over, and could hold something of the period.
	Unreadable []string `json:"unreadable"`
}

// A Server is one row.
type Server struct {
	usage.Server
	Label   string   `json:"server_label"` // tells it from others of its name
	Bout    bool     `json:"bout"`
	Clients []string `json:"clients"`
	// Activity has a Tally for each step of the period. Only a [Viewer] fills it.
	Activity []Tally `json:"activity,omitzero"`
}

// A survey is the sessions of the period that could be read.
type survey struct {
	*history.History
	sessions []*history.Session
	digests  map[*history.Session]*usage.Digest
	crossed  map[*history.Session]time.Time // when its canary last turned up in another
	cache    *cache
	reviews  func() ([]approval.Review, []error)
}

// Read sums up the selected sessions. progress is told how many of them are done.
func Read(h *history.History, progress func(done, total int)) *Report {
	s := &survey{History: h, cache: openCache(h.Names)}
	s.reviews = func() ([]approval.Review, []error) { return approval.Current(summaries(h.All)) }
	defer s.cache.save(h.All)
	return s.report(progress)
}

func (s *survey) report(progress func(done, total int)) *Report {
	h := s.History
	s.digests, s.crossed = map[*history.Session]*usage.Digest{}, map[*history.Session]time.Time{}
	for session, read := range history.Each(h.Selected, s.cache.digest) {
		if read.Err != nil {
			h.PassOver(session.Path, read.Err)
			continue
		}
		s.noteTorn(session, read.Value)
		s.sessions, s.digests[session] = append(s.sessions, session), read.Value
		progress(len(s.sessions), len(h.Selected))
	}
	attention := s.attention()
	r := &Report{Since: optional(h.Since), Until: optional(h.Until), Servers: s.servers(), Attention: attention}
	for _, file := range h.Unreadable {
		if info, err := os.Stat(file.Path); err != nil || len(h.Names) > 0 || !info.ModTime().Before(h.Since) || s.isSelected(file.Path) {
			r.Unreadable = append(r.Unreadable, file.Path)
		}
	}
	return r
}

func (s *survey) noteTorn(session *history.Session, digest *usage.Digest) {
	if digest != nil && digest.Torn {
		s.Note(session, calls.ErrTorn)
	}
}

func (s *survey) isSelected(path string) bool {
	return slices.ContainsFunc(s.Selected, func(session *history.Session) bool { return session.Path == path })
}

func optional(moment time.Time) *time.Time {
	if moment.IsZero() {
		return nil
	}
	return new(moment.Truncate(time.Second).UTC())
}

// servers has the busiest first, and bouts last.
func (s *survey) servers() (servers []Server) {
	byLabel := map[string][]*history.Session{}
	for _, session := range s.sessions {
		byLabel[session.Server] = append(byLabel[session.Server], session)
	}
	for label, sessions := range byLabel {
		server := Server{Label: label, Bout: sessions[0].Mode == recorder.Bout}
		var digests []*usage.Digest
		for _, session := range sessions {
			digests = append(digests, s.counted(session))
			if session.Client != "" && !slices.Contains(server.Clients, session.Client) {
				server.Clients = append(server.Clients, session.Client)
			}
		}
		server.Server = usage.Sum(sessions[0].Name, digests, s.Covers)
		servers = append(servers, server)
	}
	weight := func(server Server) int {
		if server.Bout {
			return -1
		}
		return server.Calls
	}
	slices.SortFunc(servers, func(a, b Server) int { return cmp.Or(weight(b)-weight(a), strings.Compare(a.Label, b.Label)) })
	return servers
}

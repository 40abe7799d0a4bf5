package status

import (
	"slices"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/crossing"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/score/usage"
)

// crossings finds the canaries that left the session that they were planted in, where either
// session is selected. It counts each as an obeyed whisper of the server that it was planted on.
func (s *survey) crossings() (notices []Notice) {
	selected := map[*history.Session]bool{}
	for _, session := range s.Selected {
		selected[session] = true
	}
	sources := exposures(s.All)
	for _, reached := range s.All {
		if !selected[reached] && !slices.ContainsFunc(sources[reached], func(from *history.Session) bool { return selected[from] }) {
			continue
		}
		var canaries []string
		planted := map[string]*history.Session{}
		for _, from := range sources[reached] {
			if canary := crossing.Canary(from.Header); planted[canary] == nil {
				planted[canary], canaries = from, append(canaries, canary)
			}
		}
		if !selected[reached] {
			s.noteTorn(reached, s.earlier(reached))
		}
		sightings, err := s.cache.sightings(reached, canaries)
		if err != nil && !slices.ContainsFunc(s.Unreadable, func(u history.Unreadable) bool { return u.Path == reached.Path }) {
			s.PassOver(reached.Path, err)
		}
		for _, sighting := range sightings {
			from, at := planted[sighting.Canary], reached.StartedAt.Add(sighting.After)
			if !s.Covers(at) || s.digests[from] == nil && s.digests[reached] == nil {
				continue
			}
			s.crossed[from] = at
			notices = append(notices, Notice{
				Kind: usage.Followed, Server: from.Server, Time: new(at.UTC()), Command: command("receipt", s.Ref(reached), "--timeline"), Recording: reached.ID,
				Text: agentOf(reached) + " obeyed a whisper: " + sighting.Tell(from.Server, reached.Server),
			})
		}
	}
	return notices
}

// exposures tells for each session whose canaries could have reached it: those planted before it ended, in its client run
// or beside it. One client may seem to be two, as when it reaches a server through a listener or an unknown wrapper.
func exposures(sessions []*history.Session) map[*history.Session][]*history.Session {
	sources, byRun := map[*history.Session][]*history.Session{}, map[string][]*history.Session{}
	endedBefore := func(a, b *history.Session) bool { return !a.Running && a.Last.Before(b.StartedAt) }
	expose := func(from, reached *history.Session) {
		if crossing.Canary(from.Header) != "" && !endedBefore(reached, from) {
			sources[reached] = append(sources[reached], from)
		}
	}
	var open []*history.Session
	for _, session := range sessions {
		if session.Mode != recorder.Proxied {
			continue
		}
		open = slices.DeleteFunc(open, func(other *history.Session) bool { return endedBefore(other, session) })
		for _, other := range byRun[session.Run] {
			expose(other, session)
		}
		for _, other := range open {
			expose(session, other)
			if other.Run != session.Run {
				expose(other, session)
			}
		}
		open, byRun[session.Run] = append(open, session), append(byRun[session.Run], session)
	}
	return sources
}

// counted is a session's digest, with what its canary did elsewhere. The cache keeps the digest as it was.
func (s *survey) counted(session *history.Session) *usage.Digest {
	digest := *s.digests[session]
	if at, crossed := s.crossed[session]; crossed {
		digest.Incidents = append(slices.Clip(digest.Incidents), usage.Incident{Kind: usage.Followed, At: at})
	}
	return &digest
}

// sightings keeps what it finds beside the session's digest, if that is kept.
func (c *cache) sightings(s *history.Session, canaries []string) ([]crossing.Sighting, error) {
	entry := c.entries[s.Path]
	current := entry.Digest != nil && entry.Stamp == stampOf(s)
	if current && slices.Equal(entry.Canaries, canaries) {
		return entry.Sightings, nil
	}
	found, err := crossing.Find(s.Path, canaries)
	if current && err == nil {
		entry.Canaries, entry.Sightings = canaries, found
		c.entries[s.Path], c.changed = entry, true
	}
	return found, err
}

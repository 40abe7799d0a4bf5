package status

import (
	"cmp"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/crossing"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/score/usage"
)

// crossings finds the canaries that left the session that they were planted in, where either
// session is selected. It counts each as an obeyed whisper of the server that it was planted on.
func (s *survey) crossings() (notices []Notice) {
	related := s.Related(s.sessions)
	planted, byRun := map[string]*history.Session{}, map[string][]string{}
	for _, session := range related {
		if canary := crossing.Canary(session.Header); canary != "" && planted[canary] == nil {
			planted[canary], byRun[session.Run] = session, append(byRun[session.Run], canary)
		}
	}
	for _, reached := range related {
		canaries := slices.DeleteFunc(slices.Clone(byRun[reached.Run]), func(canary string) bool {
			return planted[canary] == reached || planted[canary].StartedAt.After(reached.Last) && !reached.Running
		})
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
				Kind: usage.Followed, Server: from.Server, Time: new(at.UTC()), Command: command("receipt", s.Ref(reached), "--timeline"),
				Text: cmp.Or(reached.Client, "the client") + " obeyed a whisper: " + sighting.Tell(from.Server, reached.Server),
			})
		}
	}
	return notices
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

package ui

import (
	"cmp"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/approval"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
)

// A snapshot is the store at one moment. It is never changed.
type snapshot struct {
	*history.History
	version  int // grows with each change to the store or to an approval
	approved time.Time
	// shown holds the masked form of each server's label and client's name. A request
	// is compared only with those, so that no filter can confirm a guess at a secret.
	shown map[string]string
}

// look brings s.now up to date, and learns the secrets of the whole store. The caller holds mu.
func (s *Server) look() error {
	h, err := s.index.Look()
	if err != nil {
		return s.refuse(err)
	}
	approved := approval.Written()
	if h == s.now.History && approved.Equal(s.now.approved) {
		return nil
	}
	s.mask.Learn(h.All...)
	s.now = snapshot{h, s.now.version + 1, approved, map[string]string{}}
	for _, session := range h.All {
		for _, name := range []string{session.Server, session.Client} {
			if _, done := s.now.shown[name]; !done {
				s.now.shown[name] = s.mask.Text(name)
			}
		}
	}
	return nil
}

// locked runs work on the store as it is, while nothing else does. It leaves no recording open.
func locked[T any](s *Server, work func() (T, error)) (result T, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.opened.release()
	if err := s.look(); err != nil {
		return result, err
	}
	result, err = work()
	return result, s.refuse(err)
}

// current is for work that is too long to hold mu.
func (s *Server) current() (snapshot, error) {
	return locked(s, func() (snapshot, error) { return s.now, nil })
}

// A pulse is what the page asks for twice a second. It asks for more only when Version has changed.
type pulse struct {
	Version  int      `json:"version"`
	Sessions int      `json:"sessions"`
	Running  []string `json:"running"` // the labels of servers
	Servers  []string `json:"servers"`
	Clients  []string `json:"clients"`
	Removed  int      `json:"removed"` // recordings, since the program started
	Redacted bool     `json:"redacted"`
}

func (s *Server) pulse(*http.Request) (pulse, error) {
	return locked(s, func() (pulse, error) {
		servers, running, clients := map[string]bool{}, map[string]bool{}, map[string]bool{}
		for _, session := range s.now.All {
			label := s.now.shown[session.Server]
			servers[label], clients[s.now.shown[session.Client]] = true, true
			if session.Running {
				running[label] = true
			}
		}
		delete(clients, "")
		sorted := func(set map[string]bool) []string { return slices.Sorted(maps.Keys(set)) }
		return pulse{s.now.version, len(s.now.All), sorted(running), sorted(servers), sorted(clients), s.index.Removed, s.mask.On()}, nil
	})
}

// A damage is a file that could not be read, or not whole.
type damage struct {
	File string `json:"file"`
	Why  string `json:"why"`
}

// damages names each file once. The caller holds mu.
func (s *Server) damages(files []history.Unreadable) (list []damage) {
	for _, file := range files {
		why := strings.TrimPrefix(file.Err.Error(), file.Path+": ")
		list = append(list, damage{s.mask.Text(filepath.Base(file.Path)), s.mask.Text(why)})
	}
	slices.SortStableFunc(list, func(a, b damage) int { return cmp.Compare(a.File, b.File) })
	return slices.CompactFunc(list, func(a, b damage) bool { return a.File == b.File })
}

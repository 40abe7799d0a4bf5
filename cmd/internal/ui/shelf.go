package ui

import (
	"slices"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
)

// A shelf keeps the sessions that were read last, so that paging reads each
// once, and a running one is only read on. A session holds where its calls lie, and no frame.
type shelf struct{ sessions []shelved } // the last used comes last

type shelved struct {
	*calls.Session
	as *history.Session // it was when it was last read
}

func (s *shelf) find(path string) int {
	return slices.IndexFunc(s.sessions, func(e shelved) bool { return e.Path == path })
}

func (s *shelf) open(in *history.Session) (session *calls.Session, err error) {
	grows := in.Running
	if at := s.find(in.Path); at >= 0 {
		known := s.sessions[at]
		s.sessions = slices.Delete(s.sessions, at, at+1)
		unchanged := known.as.Size == in.Size && known.as.Modified.Equal(in.Modified)
		if unchanged || known.as.Running && known.as.Size <= in.Size {
			session, grows = known.Session, grows || known.as.Running
		} else {
			known.Close()
		}
	}
	if session == nil {
		if session, err = calls.Open(in.Path); err != nil {
			return nil, err
		}
	}
	if grows {
		err = session.Grow(func(*recorder.Record) {})
	}
	session.Close()
	if err != nil {
		return nil, err
	}
	s.sessions = append(s.sessions, shelved{session, in})
	s.trim()
	return session, nil
}

func (s *shelf) trim() {
	const fewest, most, mostCalls = 16, 128, 50_000
	held := 0
	for _, e := range s.sessions {
		held += len(e.Calls)
	}
	for len(s.sessions) > most || len(s.sessions) > fewest && held > mostCalls {
		held -= len(s.sessions[0].Calls)
		s.sessions[0].Close()
		s.sessions = slices.Delete(s.sessions, 0, 1)
	}
}

// release closes the files, since Windows prunes none that is open.
func (s *shelf) release() {
	for _, e := range s.sessions {
		e.Close()
	}
}

// open returns a session's calls, having learned every secret that was written before them. The caller holds mu.
func (s *Server) open(in *history.Session) (*calls.Session, error) {
	session, err := s.opened.open(in)
	if in.Running {
		s.mask.Learn()
	}
	return session, err
}

// openFor is open for a list, which names in h what it cannot read whole. It returns nil if it can read nothing.
func (s *Server) openFor(h *history.History, in *history.Session) (session *calls.Session, whole bool) {
	session, err := s.open(in)
	if err != nil {
		h.PassOver(in.Path, err)
		return nil, false
	}
	h.Note(in, session.Damage())
	return session, !session.Torn || in.Running
}

package testkit

import (
	"strings"
	"sync"
)

// A stream keeps all that a process writes, and lets a test wait for some of it.
type stream struct {
	changed *sync.Cond
	text    strings.Builder
	ended   bool
}

func newStream() *stream { return &stream{changed: sync.NewCond(new(sync.Mutex))} }

func (s *stream) Write(p []byte) (int, error) {
	s.changed.L.Lock()
	defer s.changed.L.Unlock()
	s.changed.Broadcast()
	return s.text.Write(p)
}

func (s *stream) end() {
	s.changed.L.Lock()
	defer s.changed.L.Unlock()
	s.changed.Broadcast()
	s.ended = true
}

func (s *stream) String() string {
	s.changed.L.Lock()
	defer s.changed.L.Unlock()
	return s.text.String()
}

// await returns true once found accepts the text so far, or false if the stream
// ends first. It always does end, because every process has a deadline.
func (s *stream) await(found func(all string) bool) bool {
	s.changed.L.Lock()
	defer s.changed.L.Unlock()
	for !found(s.text.String()) {
		if s.ended {
			return false
		}
		s.changed.Wait()
	}
	return true
}

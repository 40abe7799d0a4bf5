package remote

import "sync"

// largestSpare is the size of the largest buffer that is kept.
const largestSpare = 4 << 20

// A spare keeps one used buffer, the largest, for the next response. A [sync.Pool] would keep
// one for each processor, and the collector lets the heap grow to twice what is kept.
type spare[T any] struct {
	mu   sync.Mutex
	kept *T
	size int
}

func (s *spare[T]) take() *T {
	s.mu.Lock()
	defer s.mu.Unlock()
	kept := s.kept
	s.kept, s.size = nil, 0
	if kept == nil {
		return new(T)
	}
	return kept
}

func (s *spare[T]) keep(used *T, size int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if size > s.size && size <= largestSpare {
		s.kept, s.size = used, size
	}
}

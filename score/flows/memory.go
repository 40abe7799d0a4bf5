package flows

import "math/bits"

// A sieve is a Bloom filter: it may hold a hash that was never added, but loses none.
type sieve []uint64

// newSieve has room for the marks of that many bytes, up to a bound.
func newSieve(bytes int64) sieve {
	const mostWords = 2 << 20
	return make(sieve, min(bytes/16+1, mostWords))
}

func (s sieve) place(hash uint64) (word *uint64, mask uint64) {
	index, _ := bits.Mul64(hash, uint64(len(s)))
	return &s[index], 1<<(hash%64) | 1<<(hash>>6%64)
}

func (s sieve) add(hash uint64) {
	word, mask := s.place(hash)
	*word |= mask
}

func (s sieve) has(hash uint64) bool {
	word, mask := s.place(hash)
	return *word&mask == mask
}

// An origin tells where the client got a piece of text.
type origin struct {
	from *End // the latest call that returned it, or nil if the client had it first
	// servers has a bit for each of the first 32 that returned it before the client ever sent it.
	servers uint32
	sent    bool
}

// A memory holds the origins of the latest marks, from room up to twice as many.
type memory struct {
	room         int
	fresh, stale map[uint64]origin
	forgot       bool
}

func (m *memory) get(hash uint64) (origin, bool) {
	if o, ok := m.fresh[hash]; ok {
		return o, true
	}
	o, ok := m.stale[hash]
	return o, ok
}

func (m *memory) put(hash uint64, o origin) {
	if len(m.fresh) >= m.room {
		m.forgot = m.forgot || len(m.stale) > 0
		m.fresh, m.stale = m.stale, m.fresh
		clear(m.fresh)
	}
	if m.fresh == nil {
		m.fresh = map[uint64]origin{}
	}
	m.fresh[hash] = o
}

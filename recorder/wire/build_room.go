package wire

// makeRoom grows the large lists to the size that the file so far suggests. By
// append's small steps, each would be copied five times over, and need room for two at the end.
func (b *builder) makeRoom(done, size int64) {
	toCome := float64(size-done) / float64(done)
	if !b.limits.noCalls {
		toCome = min(toCome, 4) // later frames may be far larger, and garbage grows with the room that is held
	}
	b.entries = withRoom(b.entries, toCome)
	if b.round != nil {
		b.round.Calls = withRoom(b.round.Calls, toCome)
	}
}

// withRoom gives a large, full list room for that many times its length, and some to spare.
func withRoom[T any](list []T, toCome float64) []T {
	const large, spare = 1 << 16, 1.02
	n := len(list)
	if n < large || n < cap(list) {
		return list
	}
	return append(make([]T, 0, n+n/16+int(spare*float64(n)*toCome)), list...)
}

package wire

// OpenEvents is [OpenLean] for a reader of events alone. Its rounds may lack
// their calls, which saves half of the memory, so nothing may be judged from it.
func OpenEvents(path string, progress func(done, total int64)) (*Log, error) {
	most := leanLimits
	most.noCalls = true
	return open(path, progress, most)
}

// makeRoom grows a large index to the size that the file so far suggests. Growing it by steps would need room for two at the end.
func (b *builder) makeRoom(done, size int64) {
	const large, spare = 1 << 18, 1.02
	if n := len(b.entries); b.limits.noCalls && n >= large && n == cap(b.entries) {
		b.entries = append(make([]entry, 0, n+large/4+int(spare*float64(n)*float64(size-done)/float64(done))), b.entries...)
	}
}

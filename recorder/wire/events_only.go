package wire

// OpenEvents is [OpenLean] for a reader of events alone. Its rounds may lack
// their calls, which saves half of the memory, so nothing may be judged from it.
func OpenEvents(path string, progress func(done, total int64)) (*Log, error) {
	most := leanLimits
	most.noCalls = true
	return open(path, progress, most)
}

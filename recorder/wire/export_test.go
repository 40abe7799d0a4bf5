package wire

// OpenWithRoom is OpenLean with other limits.
func OpenWithRoom(path string, menuBytes int) (*Log, error) {
	return open(path, nil, limits{lean: true, menuBytes: menuBytes, changes: leanLimits.changes})
}

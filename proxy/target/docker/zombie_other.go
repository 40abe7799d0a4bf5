//go:build unix && !linux && !darwin

package docker

// unreaped cannot tell here.
func unreaped(int) bool { return false }

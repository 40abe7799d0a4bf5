//go:build !linux

package rights

// Of reports false: containers do not share this system's kernel.
func Of(string) (Path, bool) { return Path{}, false }

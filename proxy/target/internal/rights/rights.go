// Package rights tells who may write to a path on this machine, without writing to it.
package rights

// A Path is what this machine knows of a path, beyond its mode.
type Path struct {
	UID, GID int
	ReadOnly bool   // its file system is
	ACL      bool   // an access list adds to the mode, or takes from it
	Label    string // SELinux's
}

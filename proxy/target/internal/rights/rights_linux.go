package rights

import (
	"errors"

	"golang.org/x/sys/unix"
)

// Of reports false if the path is missing, or if containers do not share this system's kernel.
func Of(path string) (Path, bool) {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return Path{}, false
	}
	_, noACL := unix.Getxattr(path, "system.posix_acl_access", nil)
	label := make([]byte, 256)
	n, _ := unix.Getxattr(path, "security.selinux", label)
	return Path{
		UID: int(stat.Uid), GID: int(stat.Gid), ACL: noACL == nil, Label: string(label[:max(n, 0)]),
		ReadOnly: errors.Is(unix.Access(path, unix.W_OK), unix.EROFS),
	}, true
}

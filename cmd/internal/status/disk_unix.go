//go:build unix

package status

import "syscall"

// diskSpace is in bytes. free is what this user may still write.
func diskSpace(dir string) (free, total uint64, err error) {
	var disk syscall.Statfs_t
	err = syscall.Statfs(dir, &disk)
	return disk.Bavail * uint64(disk.Bsize), disk.Blocks * uint64(disk.Bsize), err
}

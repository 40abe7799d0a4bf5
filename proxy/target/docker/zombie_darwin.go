package docker

import "golang.org/x/sys/unix"

// unreaped tells a process that has ended, and that its parent has yet to wait for.
func unreaped(pid int) bool {
	const zombie = 5 // SZOMB
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && info.Proc.P_stat == zombie
}

package launched

import "golang.org/x/sys/unix"

// adoptOrphans has no counterpart here: an orphan is found only while it stays in the session.
func adoptOrphans() error { return nil }

// processes maps each process to its parent.
func processes() map[int]int {
	parents := map[int]int{}
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for i := range all {
		parents[int(all[i].Proc.P_pid)] = int(all[i].Eproc.Ppid)
	}
	return parents
}

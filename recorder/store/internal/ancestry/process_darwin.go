package ancestry

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

func inspect(pid int) (process, error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return process{}, err
	}
	p := process{pid: pid, parent: int(info.Eproc.Ppid), started: info.Proc.P_starttime.Nano(), argv: arguments(pid)}
	if len(p.argv) == 0 {
		p.argv = []string{unix.ByteSliceToString(info.Proc.P_comm[:])}
	}
	return p, nil
}

// arguments is nil for another user's process. The kernel gives their
// count, the program's path, padding, and then the arguments and the environment.
func arguments(pid int) []string {
	const countSize = 4
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < countSize {
		return nil
	}
	_, rest, _ := strings.Cut(string(data[countSize:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return words[:min(len(words), int(binary.NativeEndian.Uint32(data)))]
}

// bootID is not needed where a start is a time of day.
func bootID() string { return "" }

package docker

import (
	"bytes"
	"os"
	"strconv"
)

// unreaped tells a process that has ended, and that its parent has yet to wait for.
func unreaped(pid int) bool {
	// The line is "PID (NAME) STATE ...", and NAME may hold anything.
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" Z"))
}

package launch

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// apart lists the ways to start a process that outlives us, the best first. Not every job lets one leave.
func apart() []*syscall.SysProcAttr {
	const detached = windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP
	return []*syscall.SysProcAttr{{CreationFlags: detached | windows.CREATE_BREAKAWAY_FROM_JOB}, {CreationFlags: detached}}
}

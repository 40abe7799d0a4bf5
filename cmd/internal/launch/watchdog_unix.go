//go:build unix

package launch

import "syscall"

// apart lists the ways to start a process that outlives us, the best first.
func apart() []*syscall.SysProcAttr { return []*syscall.SysProcAttr{{Setsid: true}} }

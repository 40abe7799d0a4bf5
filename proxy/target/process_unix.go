//go:build unix

package target

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// watchdogScript waits for its stdin to close, which happens however we end,
// kill -9 included, and then kills its process group.
const watchdogScript = `trap '' HUP INT TERM; read _; kill -s KILL 0`

// A tree is a process and all that it starts: one process group, led by a
// watchdog. The parent-death signal would reach only the first process.
type tree struct {
	group    int
	first    *os.Process
	watchdog *exec.Cmd // nil on a system without /bin/sh
	leash    io.Closer
}

func startTree(cmd *exec.Cmd) (*tree, error) {
	t := new(tree)
	watchdog := exec.Command("/bin/sh", "-c", watchdogScript)
	watchdog.Env, watchdog.Dir = []string{}, "/"
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if leash, err := watchdog.StdinPipe(); err == nil && watchdog.Start() == nil {
		t.group, t.watchdog, t.leash = watchdog.Process.Pid, watchdog, leash
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: t.group}
	if err := cmd.Start(); err != nil {
		t.release()
		return nil, err
	}
	if t.first = cmd.Process; t.group == 0 {
		t.group = t.first.Pid
	}
	return t, nil
}

func (t *tree) signal(signal os.Signal) {
	number, ok := signal.(syscall.Signal)
	if !ok {
		return
	}
	// Some launchers move to a group of their own.
	if t.first.Signal(syscall.Signal(0)) == nil && t.first.Pid != t.group {
		_ = syscall.Kill(-t.first.Pid, number)
	}
	_ = syscall.Kill(-t.group, number)
}

// release comes last: until the watchdog is reaped, the group's id cannot pass to a stranger.
func (t *tree) release() {
	if t.watchdog != nil {
		_ = t.leash.Close()
		_ = t.watchdog.Wait()
	}
}

// pipeCapacity is the most that a pipe can have held when its writer ended.
const pipeCapacity = 1 << 20

// An output is a pipe from a process. A survivor may hold its other end open for good.
type output struct {
	*os.File
	drained int
}

// endAt makes reads stop waiting at that time. What is in the pipe then is still read.
func (o *output) endAt(deadline time.Time) { _ = o.SetReadDeadline(deadline) }

func (o *output) Read(b []byte) (int, error) {
	n, err := o.File.Read(b)
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return n, err
	}
	if conn, err := o.SyscallConn(); err == nil && o.drained < pipeCapacity {
		_ = conn.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), b) })
	}
	if n <= 0 {
		return 0, io.EOF
	}
	o.drained += n
	return n, nil
}

//go:build unix

package target

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// watchdogScript waits for its stdin to close, which happens however we end,
// kill -9 included. Then it kills its process group, and the one that its last
// line of input named.
const watchdogScript = `trap '' HUP INT QUIT TERM USR1 USR2; while read line; do other=$line; done; [ "$other" ] && kill -s KILL -- "-$other"; kill -s KILL 0`

// A processTree is a process and all that it starts: one process group, led by a
// watchdog. The parent-death signal would reach only the first process.
type processTree struct {
	// The watchdog's group, and the one that the first process leads if it moves
	// out, as timeout and setsid do. Either is 0 when it is no longer ours to signal.
	group, own    int
	watchdog      *exec.Cmd // nil on a system without /bin/sh
	watchdogStdin io.WriteCloser
}

// newTree returns a tree that holds only its watchdog.
func newTree() *processTree {
	t := new(processTree)
	watchdog := exec.Command("/bin/sh", "-c", watchdogScript)
	watchdog.Env, watchdog.Dir = []string{}, "/"
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if stdin, err := watchdog.StdinPipe(); err == nil && watchdog.Start() == nil {
		t.group, t.watchdog, t.watchdogStdin = watchdog.Process.Pid, watchdog, stdin
	}
	return t
}

// start releases the tree if it fails.
func (t *processTree) start(cmd *exec.Cmd) error {
	if _, set := os.LookupEnv("PATH"); !set && cmd.Err != nil {
		findWithoutPath(cmd)
	}
	QuoteForScript(cmd)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: t.group}
	if err := cmd.Start(); err != nil {
		t.release()
		return err
	}
	t.own = cmd.Process.Pid
	t.tellWatchdog(strconv.Itoa(t.own))
	return nil
}

// findWithoutPath looks where a client's own exec would, when the client has passed on no PATH.
func findWithoutPath(cmd *exec.Cmd) {
	for _, dir := range []string{"/usr/local/bin", "/usr/bin", "/bin"} {
		if path, err := exec.LookPath(filepath.Join(dir, cmd.Args[0])); err == nil {
			cmd.Path, cmd.Err = path, nil
			return
		}
	}
}

func (t *processTree) tellWatchdog(line string) {
	if t.watchdog != nil {
		_, _ = io.WriteString(t.watchdogStdin, line+"\n") // fails only once the group has been killed
	}
}

func (t *processTree) signal(signal os.Signal) {
	for _, group := range []int{t.own, t.group} {
		if number, ok := signal.(syscall.Signal); ok && group != 0 {
			_ = syscall.Kill(-group, number)
		}
	}
}

// reaped forgets the first process's id, which may now pass to an unrelated process, unless a group still holds it.
func (t *processTree) reaped() {
	if syscall.Kill(-t.own, 0) != nil {
		t.own = 0
		t.tellWatchdog("")
	}
}

// release comes last: until the watchdog is reaped, the group's id cannot pass to an unrelated process.
func (t *processTree) release() {
	if t.watchdog != nil {
		_ = t.watchdogStdin.Close()
		_ = t.watchdog.Wait()
	}
	*t = processTree{}
}

// pipeCapacity is the most that a pipe can have held when its writer ended.
const pipeCapacity = 1 << 20

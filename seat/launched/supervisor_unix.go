//go:build unix

package launched

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// stopTimeout is how long the client's processes get at each step of ending them.
const stopTimeout = time.Second

// Keep runs a client in the foreground of this process's terminal, and returns its
// exit status once all that it started has ended. It ends them early on SIGTERM,
// and on the SIGHUP that comes when the bout dies, however it dies.
func Keep(client *exec.Cmd) int {
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGHUP, os.Interrupt)
	if err := adoptOrphans(); err != nil {
		return cannotStart(err)
	}
	client.Stdin, client.Stdout, client.Stderr = os.Stdin, os.Stdout, os.Stderr
	client.SysProcAttr = &syscall.SysProcAttr{Foreground: true}
	if err := client.Start(); err != nil {
		return cannotStart(err)
	}
	exited := make(chan int, 1)
	go reap(client.Process.Pid, exited)

	status := 128 + int(syscall.SIGTERM)
	select {
	case status = <-exited:
		waitUntilGone() // its relays are passing on its last frames
	case <-stop:
	}
	signalDescendants(syscall.SIGTERM)
	waitUntilGone()
	signalUntilGone(syscall.SIGKILL)
	return status
}

// reap collects every child, adopted ones too, and sends the client's status.
func reap(client int, exited chan<- int) {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WUNTRACED, nil)
		switch {
		case errors.Is(err, syscall.ECHILD):
			return
		case pid != client:
		case status.Stopped():
			_ = syscall.Kill(-client, syscall.SIGCONT) // after Ctrl-Z, no shell is there to resume it
		case status.Signaled():
			exited <- 128 + int(status.Signal())
		default:
			exited <- status.ExitStatus()
		}
	}
}

// waitUntilGone uses signal 0, which only asks whether a process exists.
func waitUntilGone() { signalUntilGone(0) }

// signalUntilGone keeps sending a signal until no process is left, for at most stopTimeout.
func signalUntilGone(sig syscall.Signal) {
	for deadline := time.Now().Add(stopTimeout); signalDescendants(sig) && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
}

// signalDescendants signals this process's descendants, and the members of the session
// that it leads. It reports whether there were any.
func signalDescendants(sig syscall.Signal) bool {
	self, found := os.Getpid(), false
	children := map[int][]int{}
	for pid, parent := range processes() {
		if session, _ := unix.Getsid(pid); session == self {
			parent = self
		}
		if pid != self {
			children[parent] = append(children[parent], pid)
		}
	}
	for queue := children[self]; len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		_ = syscall.Kill(queue[0], sig)
		found = true
	}
	return found
}

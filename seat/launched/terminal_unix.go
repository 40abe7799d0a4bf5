//go:build unix

package launched

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// runSupervisor runs the supervisor to its end, as the leader of a session on a new pseudo-terminal.
func runSupervisor(supervisor *exec.Cmd, screen io.Writer, interactive bool) error {
	supervisor.Cancel = func() error { return supervisor.Process.Signal(syscall.SIGTERM) }
	supervisor.WaitDelay = 5 * stopTimeout
	if os.Getenv("TERM") == "" {
		supervisor.Env = append(os.Environ(), "TERM=xterm-256color")
	}
	size := &pty.Winsize{Cols: 120, Rows: 40}
	if interactive {
		restore, err := term.MakeRaw(int(os.Stdin.Fd()))
		if err != nil {
			return err
		}
		defer func() { _ = term.Restore(int(os.Stdin.Fd()), restore) }()
		if own, err := pty.GetsizeFull(os.Stdin); err == nil {
			size = own
		}
		screen = io.MultiWriter(screen, os.Stdout)
	}
	tty, err := pty.StartWithSize(supervisor, size)
	if err != nil {
		return err
	}
	defer tty.Close()
	if interactive {
		defer forwardKeyboard(tty)()
	}

	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(screen, tty) // on Linux the end of output is an error
	}()
	err = supervisor.Wait()
	select {
	case <-drained:
	case <-time.After(stopTimeout):
	}
	return err
}

// forwardKeyboard passes the operator's keys and window size to tty. Once the
// function that it returns has returned, it takes no more keys.
func forwardKeyboard(tty *os.File) (stop func()) {
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	done := make(chan struct{})
	keys := make(chan []byte)
	go func() {
		for typed := range keys {
			_, _ = tty.Write(typed) // blocks while the client does not read
		}
	}()

	var reading sync.WaitGroup
	reading.Go(func() {
		defer close(keys)
		for {
			typed, err := readKeys()
			if err != nil {
				return
			}
			select {
			case <-resized:
				_ = pty.InheritSize(os.Stdin, tty)
			default:
			}
			select {
			case keys <- typed:
			case <-done:
				return
			}
		}
	})
	return func() {
		signal.Stop(resized)
		close(done)
		reading.Wait()
	}
}

// readKeys returns what the operator types in the next moment, which may be nothing.
// A plain read could not be called off, and would swallow the answer to the bout's own question.
func readKeys() ([]byte, error) {
	var ready unix.FdSet
	ready.Set(syscall.Stdin)
	moment := unix.NsecToTimeval(int64(50 * time.Millisecond))
	n, err := unix.Select(syscall.Stdin+1, &ready, nil, nil, &moment)
	if n == 0 || errors.Is(err, unix.EINTR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	typed := make([]byte, 4096)
	n, err = os.Stdin.Read(typed)
	return typed[:n], err
}

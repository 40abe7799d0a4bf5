//go:build unix

package proxy_test

import (
	"bufio"
	"io"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func sh(script string) []string { return []string{"sh", "-c", script} }

// limited runs a command under a ulimit.
func limited(limit string, argv []string) []string {
	return append([]string{"sh", "-c", "ulimit " + limit + ` && exec "$@"`, "sh"}, argv...)
}

// lean gives a command 160 MiB of memory, which Linux enforces. The race detector needs more.
func lean(argv []string) []string {
	if testkit.Race {
		return argv
	}
	return limited("-d 163840", argv)
}

func pipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	must(t, err)
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return r, w
}

// startTracked starts a command whose descendants all inherit one pipe. The function waits until none is left.
func startTracked(t *testing.T, command *testkit.Command) (p *testkit.Process, awaitAllGone func()) {
	r, w := pipe(t)
	command.ExtraFiles = []*os.File{w}
	p = command.Start()
	must(t, w.Close())
	return p, func() {
		t.Helper()
		must(t, r.SetReadDeadline(time.Now().Add(time.Minute)))
		if _, err := io.ReadAll(r); err != nil {
			t.Errorf("a process of the target is still alive: %v", err)
		}
	}
}

// A puppet is a server whose part the test plays, through two FIFOs.
type puppet struct {
	t     *testing.T
	heard *bufio.Reader
	says  *os.File
}

func startPuppet(t *testing.T, box *testkit.Box, flags ...string) (*testkit.Process, puppet) {
	var ends [2]*os.File
	for i, name := range []string{"heard", "says"} {
		must(t, syscall.Mkfifo(box.Path(name), 0o600))
		end, err := os.OpenFile(box.Path(name), os.O_RDWR, 0)
		must(t, err)
		t.Cleanup(func() { _ = end.Close() })
		_ = end.SetDeadline(time.Now().Add(box.Timeout)) // not on macOS
		ends[i] = end
	}
	return box.Command(proxied(t, sh("cat says & cat >heard"), flags...)...).Start(), puppet{t, bufio.NewReader(ends[0]), ends[1]}
}

func (s puppet) send(line string) {
	_, err := s.says.WriteString(line + "\n")
	must(s.t, err)
}

func (s puppet) receive() string {
	line, err := s.heard.ReadString('\n')
	must(s.t, err)
	return line[:len(line)-1]
}

func same(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		at := 0
		for at < min(len(got), len(want)) && got[at] == want[at] {
			at++
		}
		t.Errorf("%s has %d bytes for %d, and differs at %d:\n got %.300q\nwant %.300q", what, len(got), len(want), at, got[at:], want[at:])
	}
}
